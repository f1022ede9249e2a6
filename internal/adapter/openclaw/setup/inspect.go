package setup

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"ganglion/kit/config"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The keys of OpenClaw's config that matter to us.
const (
	entryPath      = "plugins.entries.ganglion"
	enabledPath    = entryPath + ".enabled"
	accessPath     = entryPath + ".hooks.allowConversationAccess"
	injectionPath  = entryPath + ".hooks.allowPromptInjection"
	ownerPath      = "commands.ownerAllowFrom"
	scopePath      = "session.dmScope"
	groupScopePath = "session.groupScope"
	separateScope  = "per-channel-peer"
)

type pluginPolicy struct {
	Enabled *bool    `json:"enabled"`
	Allow   []string `json:"allow"`
	Deny    []string `json:"deny"`
	Slots   struct {
		Memory string `json:"memory"`
	} `json:"slots"`
	Entries map[string]struct {
		Enabled *bool `json:"enabled"`
		Config  struct {
			AutoCapture   *bool `json:"autoCapture"`
			MemoryEnabled *bool `json:"memoryEnabled"`
		} `json:"config"`
	} `json:"entries"`
}

func policyOf(c config.OpenClaw) (policy pluginPolicy) {
	_ = json.Unmarshal(c.At("plugins"), &policy) // Another plugin's keys may have other types.
	return policy
}

func isOff(setting *bool) bool { return setting != nil && !*setting }

func (p pluginPolicy) loads(id string) bool {
	return !isOff(p.Enabled) && !slices.Contains(p.Deny, id) && (len(p.Allow) == 0 || slices.Contains(p.Allow, id))
}

func (p pluginPolicy) mayCapture(id string) bool {
	entry := p.Entries[id]
	return p.loads(id) && !isOff(entry.Enabled) && !isOff(entry.Config.AutoCapture) && !isOff(entry.Config.MemoryEnabled)
}

type inspection struct {
	config.OpenClaw
	language lang.Code
	found    sdk.Findings
}

func (i *inspection) add(check string, severity sdk.Severity, message, hint lang.Text) {
	i.found.Add(i.language, check, severity, message, hint)
}

func configSetHint(key, value string) lang.Text {
	return lang.T("Run: openclaw config set %s %s", "请运行：openclaw config set %s %s", key, value)
}

// Inspect finds what in OpenClaw's config would make Ganglion fail in silence.
func Inspect(c config.OpenClaw, language lang.Code) sdk.Findings {
	i := &inspection{OpenClaw: c, language: language}
	i.access()
	i.files()
	i.owner()
	i.tools()
	i.otherMemoryPlugins()
	_, _, err := readLedger(c)
	i.found.AddFailure(language, "setup_ledger", sdk.Warning, err)
	return i.found
}

func (i *inspection) access() {
	switch entry := i.Plugins.Entries.Ganglion; {
	case entry == nil:
		i.add("installed", sdk.Warning,
			lang.T(
				"Ganglion is not installed in %s, so only the CLI, MCP and the dashboard work",
				"%s 中没有安装 Ganglion，因此只能使用命令行、MCP 和仪表盘",
				i.File),
			lang.T(
				"Run `setup` through the skill's launcher, or scripts/install in a clone.",
				"请通过技能的启动脚本运行 `setup`，或在源码目录运行 scripts/install。"))
	case isOff(entry.Enabled):
		i.add("installed", sdk.Broken,
			lang.T("Ganglion is turned off in OpenClaw", "Ganglion 在 OpenClaw 中已关闭"),
			configSetHint(enabledPath, "true"))
	case !policyOf(i.OpenClaw).loads("ganglion"):
		i.add("installed", sdk.Broken,
			lang.T(
				"OpenClaw's plugins.enabled, plugins.allow or plugins.deny keeps Ganglion from loading",
				"OpenClaw 的 plugins.enabled、plugins.allow 或 plugins.deny 阻止了 Ganglion 加载"),
			lang.T("Let \"ganglion\" through there.", "请在那里放行 \"ganglion\"。"))
	case !entry.Hooks.AllowConversationAccess:
		orSetup := lang.T(" (or `ganglion setup`, if the plugin is not installed yet)", "（如果还没有安装插件，请运行 `ganglion setup`）")
		i.add("conversation_access", sdk.Broken,
			lang.T("Ganglion may not see messages, so phrases and recall do nothing", "Ganglion 无权读取消息，触发语和自动回忆都不会生效"),
			configSetHint(accessPath, "true").Then(orSetup))
	case isOff(entry.Hooks.AllowPromptInjection):
		i.add("conversation_access", sdk.Broken,
			lang.T("Ganglion may not add to prompts, so memories do not reach the model", "Ganglion 无权补充提示词，记忆无法送达模型"),
			configSetHint(injectionPath, "true"))
	default:
		i.add("conversation_access", sdk.Fine,
			lang.T("Ganglion is in OpenClaw's config, with conversation access", "Ganglion 已写入 OpenClaw 配置，并可读取对话"),
			lang.Text{})
	}
}

func (i *inspection) files() {
	mend := lang.T(
		"Run `setup` through the skill's launcher or scripts/install, or install the plugin again.",
		"请通过技能的启动脚本或 scripts/install 运行 `setup`，或重新安装插件。")
	if file := damageIn(installFolder(i.OpenClaw)); file != "" {
		i.add("plugin_files", sdk.Broken, lang.T("%s is missing or was changed", "%s 缺失或被改动过", file), mend)
	} else if i.Plugins.Entries.Ganglion != nil && !mayBeInstalled(i.OpenClaw) {
		i.add("plugin_files", sdk.Warning,
			lang.T("OpenClaw's config names Ganglion, but the plugin is not installed", "OpenClaw 的配置中有 Ganglion，但插件并未安装"),
			mend)
	}
}

func (i *inspection) tools() {
	for _, limit := range i.ToolLimits() {
		mend := lang.T("Add \"ganglion\" to %s.", "请把 \"ganglion\" 加入 %s。", limit.Key)
		if limit.Denies {
			mend = lang.T("Take what matches them out of %s.", "请从 %s 中去掉与它们匹配的条目。", limit.Key)
		}
		message := lang.T("The agent %s is not given Ganglion's tools, so only phrases and recall work",
			"智能体 %s 拿不到 Ganglion 的工具，只有触发语和自动回忆可用", limit.Agent)
		if limit.Provider != "" {
			message = message.Then(lang.T(" when it uses %s", "（使用 %s 时）", limit.Provider))
		}
		i.add("tools", sdk.Warning, message, mend)
	}
}

func (i *inspection) owner() {
	names := slices.Sorted(maps.Keys(channels(i.OpenClaw)))
	if len(names) == 0 {
		return
	}
	mend := lang.T(
		"Run `ganglion setup --owner %s:YOUR_ID`. /whoami in the chat gives your id.",
		"请运行 `ganglion setup --owner %s:你的ID`。在聊天中发送 /whoami 可以查看你的 ID。",
		names[0])
	if !hasOwner(i.OpenClaw) {
		i.add("owner", sdk.Warning,
			lang.T(
				"No owner is set, so in chat channels you count as a stranger, with memories apart from your terminal's",
				"尚未设置主人，你在聊天渠道中会被当作陌生人，记忆与终端中的互不相通"),
			mend)
	} else if !hasOwnerRoute(i.OpenClaw) {
		i.add("owner_route", sdk.Warning,
			lang.T(
				"No owner is on a channel that is turned on (%s), so reports and alerts cannot be sent",
				"没有哪位主人位于已开启的渠道（%s），汇报和提醒无法送达",
				strings.Join(names, ", ")),
			mend)
	}
	if sharesSession(i.OpenClaw) {
		i.add("shared_session", sdk.Warning,
			lang.T(
				"All direct chats share one OpenClaw session, so the model sees your chat history when anyone else writes",
				"所有私聊共用一个 OpenClaw 会话，其他人发消息时模型也能看到你的聊天记录"),
			configSetHint(scopePath, separateScope).Then(lang.T(" (if others can message the agent)", "（如果还有别人能给它发消息）")))
	}
	if i.Session.GroupScope == "main" {
		i.add("shared_session", sdk.Warning,
			lang.T(
				"Groups share your own OpenClaw session, so the model sees your chat history when anyone in a group writes",
				"群聊与你共用一个 OpenClaw 会话，群里有人发消息时模型也能看到你的聊天记录"),
			configSetHint(groupScopePath, "per-group"))
	}
}

var memoryPlugin = words.NewPattern(`memor|mem0|memos|recall|hindsight|honcho|cognee|agent-bootstrap`)

// capturesNothing are an empty memory slot, Ganglion itself, and OpenClaw's own memory plugins, which capture no phrases.
var capturesNothing = []string{"", "none", "ganglion", "memory-core", "memory-wiki", "active-memory"}

// otherMemoryPlugins knows them by their switch for capturing, by holding OpenClaw's memory slot, or by their name.
func (i *inspection) otherMemoryPlugins() {
	policy := policyOf(i.OpenClaw)
	if string(i.Setting("memory-system.enabled")) == "false" {
		return
	}
	ids := append(slices.Collect(maps.Keys(policy.Entries)), policy.Slots.Memory)
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		if slices.Contains(capturesNothing, id) || !policy.mayCapture(id) {
			continue
		}
		entry := policy.Entries[id]
		mend := lang.T(
			"Run `ganglion import`, and then: openclaw plugins disable %s",
			"请先运行 `ganglion import`，然后运行：openclaw plugins disable %s",
			id)
		if entry.Config.AutoCapture != nil {
			mend = configSetHint("plugins.entries."+id+".config.autoCapture", "false")
		} else if id != "agent-bootstrap" {
			mend = lang.T(
				"Turn off its capturing, or run: openclaw plugins disable %s",
				"请关闭它的自动捕获，或运行：openclaw plugins disable %s",
				id)
		}
		if entry.Config.AutoCapture != nil || id == policy.Slots.Memory || memoryPlugin.In(strings.ToLower(id)) {
			i.add("other_memory", sdk.Warning,
				lang.T(
					"The plugin %s may capture the same phrases, and what you tell Ganglion to forget stays in it",
					"插件 %s 可能会捕获同样的话，而且你让 Ganglion 忘记的内容仍会留在它那里",
					id),
				mend)
		}
	}
}
