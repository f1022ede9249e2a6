package setup

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ganglion/internal/adapter/openclaw"
	"ganglion/kit/config"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Choices are what setup would otherwise ask.
type Choices struct {
	Owner            []string `json:"owner,omitempty" jsonschema:"maxItems=20" jsonschema_description:"You in a chat channel, as CHANNEL:ID. May be repeated."`
	SeparateSessions *bool    `json:"separate_sessions,omitempty" jsonschema_description:"Give each person and each group an OpenClaw session of their own. That is the default where others can write to the agent; false leaves it."`
	Accept           []string `json:"accept,omitempty" jsonschema:"maxItems=50" jsonschema_description:"Features to turn on, by name and with commas, or all. --dry-run names them."`
}

// Request is one run of setup.
type Request struct {
	Choices
	Config config.OpenClaw
	// Package is the folder of the release that we were launched from, if we were.
	Package string
	// Features and Expenses have their keys from the top of Ganglion's config.
	Features []sdk.Feature
	Expenses []sdk.Expense
	// Ask is nil when setup runs unattended.
	Ask func(question lang.Text) string
}

// Plan is what setup will change.
type Plan struct {
	Install  string          `json:"install,omitempty"`  // The version.
	Replaces string          `json:"replaces,omitempty"` // The version that is there.
	Changes  []config.Change `json:"changes"`
	Left     []string        `json:"left_off"` // Features that stay off.

	request   Request
	installed bool
}

// IsEmpty reports whether all is as it should be already.
func (p Plan) IsEmpty() bool { return p.Install == "" && len(p.Changes) == 0 }

func installFolder(c config.OpenClaw) string { return filepath.Join(c.Root, "extensions", "ganglion") }

func installedRelease(c config.OpenClaw) Release { return releaseIn(installFolder(c)) }

// mayBeInstalled looks in the places where OpenClaw's routes put a plugin.
func mayBeInstalled(c config.OpenClaw) bool {
	folders := []string{installFolder(c), filepath.Join(c.Root, "git"), filepath.Join(c.Root, "npm")}
	return c.At("plugins.load.paths") != nil || slices.ContainsFunc(folders, func(folder string) bool {
		_, err := os.Stat(folder)
		return err == nil
	})
}

// isInstalled asks OpenClaw only about what its config leaves open, such as an install from source.
func isInstalled(ctx context.Context, c config.OpenClaw) bool {
	if installedRelease(c).Version != "" {
		return true
	}
	if c.Plugins.Entries.Ganglion == nil || !mayBeInstalled(c) {
		return false
	}
	_, err := openclaw.Run(ctx, "", "plugins", "inspect", "ganglion", "--json")
	return err == nil
}

// repairs reports whether the package in a folder is whole, and the installed one is not.
func repairs(folder string, c config.OpenClaw) bool {
	return releaseIn(folder).Version != "" && damageIn(installFolder(c)) != "" && damageIn(folder) == ""
}

// NewPlan asks what the request leaves open, and changes nothing.
func NewPlan(ctx context.Context, request Request) (Plan, error) {
	c := request.Config
	p := Plan{Changes: []config.Change{}, Left: []string{}, request: request, installed: isInstalled(ctx, c)}
	offered := releaseIn(request.Package)
	installed := installedRelease(c)
	if offered.replaces(installed) || repairs(request.Package, c) {
		p.Install = offered.Version
		p.Replaces = installed.Version
	} else if !p.installed {
		return p, sdk.Fail(sdk.NotFound,
			lang.T(
				"Ganglion is not installed in OpenClaw, and this command came with no package to install",
				"OpenClaw 中还没有安装 Ganglion，而当前命令不带可安装的包"),
			lang.T(
				"Run `node ganglion.mjs setup` in the skill's folder, or scripts/install in a clone.",
				"请在技能目录运行 `node ganglion.mjs setup`，或在源码目录运行 scripts/install。"))
	}
	for _, path := range []string{enabledPath, accessPath, injectionPath} {
		value := string(c.At(path))
		isOn := value == "true" || value == "" && path == injectionPath // Only that one is on by default.
		if !isOn {
			p.Changes = append(p.Changes, openclaw.Set(path, true))
		}
	}
	standby, err := c.Standby()
	if err != nil {
		return p, err
	}
	if standby != nil && c.At(config.SectionPath) == nil {
		p.Changes = append(p.Changes, config.Change{Path: config.SectionPath, Value: standby})
	}
	if err := p.settleOwner(); err != nil {
		return p, err
	}
	p.allowNamedModels()
	p.letIntoSandbox()
	return p, p.offerFeatures()
}

// letIntoSandbox adds to OpenClaw's own list of tools for a sandbox. A list that the user has written is left for doctor to name.
func (p *Plan) letIntoSandbox() {
	c := p.request.Config
	if !slices.ContainsFunc(c.ToolLimits(), func(limit config.ToolLimit) bool { return limit.Key == config.SandboxToolsPath }) {
		return
	}
	var others []string
	_ = json.Unmarshal(c.At(config.SandboxToolsPath), &others) // There may be none.
	p.Changes = append(p.Changes, openclaw.Set(config.SandboxToolsPath, append(others, "ganglion")))
}

// allowNamedModels has OpenClaw let Ganglion ask for a model that the user has named in Ganglion's config.
func (p *Plan) allowNamedModels() {
	c := p.request.Config
	isNamed := func(expense sdk.Expense) bool { return expense.ModelKey != "" && c.Setting(expense.ModelKey) != nil }
	if !slices.ContainsFunc(p.request.Expenses, isNamed) {
		return
	}
	for _, path := range []string{"plugins.entries.ganglion.llm.allowModelOverride", "plugins.entries.ganglion.subagent.allowModelOverride"} {
		if string(c.At(path)) != "true" {
			p.Changes = append(p.Changes, openclaw.Set(path, true))
		}
	}
}

// asks only on the first run, so that an upgrade does not ask again what was declined.
func (p *Plan) asks(question lang.Text) bool {
	entry := p.request.Config.Plugins.Entries.Ganglion
	isFirst := entry == nil || !entry.Hooks.AllowConversationAccess
	return p.request.Ask != nil && isFirst && words.IsYes(p.request.Ask(question.Then(lang.Plain(" [y/N] "))))
}

func (p *Plan) settleOwner() error {
	c := p.request.Config
	named := p.request.Owner
	if len(named) == 0 && !hasOwner(c) && len(channels(c)) > 0 && p.request.Ask != nil {
		named = p.askOwner()
	}
	owners := c.Owners()
	for _, typed := range named {
		owner, err := ownerEntry(c, typed)
		if err != nil {
			return err
		}
		if channel, id, _ := strings.Cut(owner, ":"); !c.IsOwner(channel, id) && !slices.Contains(owners, owner) {
			owners = append(owners, owner)
		}
	}
	if len(owners) > len(c.Owners()) {
		p.Changes = append(p.Changes, openclaw.Set(ownerPath, owners))
	}
	c, err := c.With(p.Changes)
	p.settleSessions(c)
	return err
}

// settleSessions keeps the model from seeing one person's messages in another's turn.
func (p *Plan) settleSessions(c config.OpenClaw) {
	chosen := p.request.SeparateSessions
	if chosen != nil && !*chosen {
		return
	}
	if sharesSession(c) || chosen != nil && hasOneSession(c) {
		p.Changes = append(p.Changes, openclaw.Set(scopePath, separateScope))
	}
	if c.Session.GroupScope == "main" {
		p.Changes = append(p.Changes, openclaw.Set(groupScopePath, "per-group"))
	}
}

func (p *Plan) askOwner() []string {
	listed := listedSenders(p.request.Config)
	question := lang.T(
		"Who are you in the chat? Only the owner's memories join your terminal's, and only the owner can start commands.",
		"你在聊天中是谁？只有主人的记忆与终端互通，也只有主人能启动命令。")
	for i, sender := range listed {
		question = lang.Lines(question, lang.T("  %d. %s", "  %d. %s", i+1, sender))
	}
	howToAnswer := lang.T(
		"Give a number from the list or CHANNEL:ID (/whoami in the chat shows it), or nothing to skip: ",
		"请输入列表中的序号或 渠道:ID（在聊天中发送 /whoami 可查看），直接回车则跳过：")
	answer := p.request.Ask(lang.Lines(question, howToAnswer))
	if number, err := strconv.Atoi(words.Fold(answer)); err == nil && number >= 1 && number <= len(listed) {
		return listed[number-1 : number]
	}
	return strings.Fields(answer)
}

var ownerForm = words.NewPattern(`^(?:([A-Za-z][\w-]*)\s*[:：]\s*)?([^\s*,]+)$`)

// ownerEntry lets a bare id stand where there is one channel for it to be on.
func ownerEntry(c config.OpenClaw, typed string) (string, error) {
	match := ownerForm().FindStringSubmatch(strings.TrimSpace(typed))
	names := slices.Collect(maps.Keys(channels(c)))
	switch {
	case match != nil && match[1] != "":
		return strings.ToLower(match[1]) + ":" + match[2], nil
	case match != nil && len(names) == 1 && !strings.ContainsAny(match[2], ":："):
		return names[0] + ":" + match[2], nil
	}
	return "", sdk.Fail(sdk.InvalidInput,
		lang.T("%q does not name one person on one channel", "%q 没有指明某个渠道中的某一个人", typed),
		lang.T("Write it like telegram:123456.", "请写成 telegram:123456 的形式。"))
}

// featureNames reads the values of --accept, in either case and with either kind of comma.
func featureNames(typed []string) []string {
	list := strings.ToLower(strings.Join(typed, ","))
	list = strings.ReplaceAll(list, "_", "-")
	return strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(", ，", r) })
}

func (p *Plan) offerFeatures() error {
	accepted := featureNames(p.request.Accept)
	names := []string{"all"}
	for _, feature := range p.request.Features {
		names = append(names, feature.Name)
		value := p.request.Config.Setting(feature.Key)
		if slices.Equal(value, json.RawMessage("true")) {
			continue
		}
		wanted := slices.Contains(accepted, feature.Name) || slices.Contains(accepted, "all")
		if value == nil && len(accepted) == 0 {
			wanted = p.asks(feature.Question)
		}
		if wanted {
			p.Changes = append(p.Changes, openclaw.Set(config.SectionPath+"."+feature.Key, true))
		} else {
			p.Left = append(p.Left, feature.Name)
		}
	}
	for _, name := range accepted {
		if !slices.Contains(names, name) {
			return sdk.Fail(sdk.InvalidInput,
				lang.T("there is no feature %q among the plugins that are on", "已开启的插件中没有 %q 这项功能", name),
				lang.T("Use any of: %s.", "可选：%s。", strings.Join(names, ", ")))
		}
	}
	return nil
}

func (p Plan) sets(path string) bool {
	return slices.ContainsFunc(p.Changes, func(change config.Change) bool { return change.Path == path })
}

// Describe says what will change, and what conversation access means if that is to be granted.
func (p Plan) Describe() lang.Text {
	var lines []lang.Text
	if p.sets(accessPath) {
		lines = append(lines, lang.T(
			"With conversation access Ganglion reads every message sent to your agent, answers some itself (\"remember that …\"), "+
				"watches the commands that the agent runs, and adds memories and past fixes to what the model sees. "+
				"It stores them under OpenClaw's state folder.\n",
			"获得读取对话的权限后，Ganglion 会读到发给智能体的每条消息，自己回答其中一些（如“记住 …”），"+
				"观察智能体运行的命令，并把记忆和以往的修复办法附给模型。这些内容保存在 OpenClaw 的状态目录下。\n"))
	}
	for _, expense := range p.request.Expenses {
		lines = append(lines, expense.Notice.Then(lang.Plain("\n")))
	}
	if p.sets(scopePath) || p.sets(groupScopePath) {
		lines = append(lines, lang.T(
			"Each person gets a session of their own, so that nobody's history shows in another's turn. "+
				"Every chat, yours too, starts with an empty history once; memories stay. --separate-sessions=false keeps the shared session.\n",
			"每个人将使用独立的会话，这样谁的聊天历史都不会出现在别人的对话里。"+
				"所有聊天（包括你的）的上下文会清空一次，记忆不受影响。加 --separate-sessions=false 可继续共用会话。\n"))
	}
	if p.Replaces != "" {
		lines = append(lines,
			lang.T("• Replace the plugin %s with %s; your data stays", "• 把插件 %s 替换为 %s，数据保持不变", p.Replaces, p.Install))
	} else if p.Install != "" {
		lines = append(lines, lang.T("• Install the plugin %s", "• 安装插件 %s", p.Install))
	}
	return lang.Lines(append(lines, describe(p.Changes))...)
}

func describe(changes []config.Change) (text lang.Text) {
	for _, change := range changes {
		if change.Value == nil {
			text = lang.Lines(text, lang.T("• Remove %s", "• 删除 %s", change.Path))
		} else {
			text = lang.Lines(text, lang.T("• Set %s to %s", "• 把 %s 设为 %s", change.Path, lang.Clip(string(change.Value), 200)))
		}
	}
	return text
}
