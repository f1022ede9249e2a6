package host

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const recentFaults = 24 * time.Hour

var doctorOp = sdk.Op[sdk.None, diagnosis]{
	Name: "doctor", Summary: "Check the set-up, start each plugin, and list recent faults", Surfaces: sdk.CLI, OwnerOnly: true, Examples: []string{"doctor"},
}

type diagnosis struct {
	OK       bool          `json:"ok"`
	Findings []sdk.Finding `json:"findings"`
	language lang.Code
}

func (d diagnosis) Succeeded() bool { return d.OK }

func (d diagnosis) Render(lang.Code) string {
	marks := map[sdk.Severity]string{sdk.Fine: "✓", sdk.Warning: "!", sdk.Broken: "✗"}
	var lines []string
	for _, finding := range d.Findings {
		lines = append(lines, marks[finding.Severity]+" "+finding.Message)
		if finding.Hint != "" {
			lines = append(lines, "  "+finding.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

func (d *diagnosis) add(check string, severity sdk.Severity, message, hint lang.Text) {
	d.Findings = append(d.Findings, sdk.NewFinding(d.language, check, severity, message, hint))
}

func (d *diagnosis) addError(check string, err error) {
	failure := sdk.Explain(err, d.language)
	d.add(check, sdk.Broken, lang.Plain(failure.Message), lang.Plain(failure.Hint))
}

func (h *Host) doctor(ctx context.Context, caller sdk.Caller, none sdk.None) (diagnosis, error) {
	d := diagnosis{language: caller.Lang}
	if h.configError != nil {
		d.addError("config", h.configError)
	} else {
		h.checkOpenClaw(&d)
		h.checkPlugins(ctx, &d)
		for found := range emit(ctx, h, sdk.OnCheckup, caller, &none) {
			d.Findings = append(d.Findings, found.Findings...)
		}
		h.checkFaults(&d)
	}
	d.OK = !slices.ContainsFunc(d.Findings, func(f sdk.Finding) bool { return f.Severity == sdk.Broken })
	return d, ctx.Err()
}

func (h *Host) checkOpenClaw(d *diagnosis) {
	openclaw := h.options.OpenClaw
	entry := openclaw.Plugins.Entries.Ganglion
	set := func(key, value string) lang.Text {
		return lang.T("Run: openclaw config set %s %s", "请运行：openclaw config set %s %s", key, value)
	}
	switch {
	case entry == nil:
		d.add("installed", sdk.Warning, lang.T("Ganglion is not in %s, so only the CLI and MCP work", "%s 中没有 Ganglion，因此只能使用命令行和 MCP", openclaw.File), lang.T("Run scripts/install.", "请运行 scripts/install。"))
		return
	case entry.Enabled != nil && !*entry.Enabled:
		d.add("installed", sdk.Broken, lang.T("Ganglion is turned off in OpenClaw", "Ganglion 在 OpenClaw 中已关闭"), set("plugins.entries.ganglion.enabled", "true"))
	case !entry.Hooks.AllowConversationAccess:
		d.add("conversation_access", sdk.Broken, lang.T("Ganglion may not see messages, so phrases and recall do nothing", "Ganglion 无权读取消息，触发语和自动回忆都不会生效"), set("plugins.entries.ganglion.hooks.allowConversationAccess", "true"))
	case entry.Hooks.AllowPromptInjection != nil && !*entry.Hooks.AllowPromptInjection:
		d.add("conversation_access", sdk.Broken, lang.T("Ganglion may not add to prompts, so memories do not reach the model", "Ganglion 无权补充提示词，记忆无法送达模型"), set("plugins.entries.ganglion.hooks.allowPromptInjection", "true"))
	default:
		d.add("conversation_access", sdk.Fine, lang.T("Ganglion is in OpenClaw's config, with conversation access", "Ganglion 已写入 OpenClaw 配置，并可读取对话"), lang.Text{})
	}
	if len(openclaw.Channels) == 0 {
		return
	}
	if len(openclaw.Commands.OwnerAllowFrom) == 0 {
		d.add("owner", sdk.Warning, lang.T("No owner is set, so in chat channels you count as a stranger, with memories apart from your terminal's", "尚未设置主人，你在聊天渠道中会被当作陌生人，记忆与终端中的互不相通"), set("commands.ownerAllowFrom", `'["telegram:YOUR_ID"]'`))
	}
	if scope := openclaw.Session.DMScope; scope == "" || scope == "main" {
		d.add("shared_session", sdk.Warning, lang.T("All direct chats share one OpenClaw session, so the model sees your chat history when anyone else writes", "所有私聊共用一个 OpenClaw 会话，其他人发消息时模型也能看到你的聊天记录"),
			set("session.dmScope", "per-channel-peer").Then(lang.T(" (if others can message the agent)", "（如果还有别人能给它发消息）")))
	}
}

func (h *Host) checkPlugins(ctx context.Context, d *diagnosis) {
	for _, m := range h.plugins[1:] {
		id, err := m.descriptor.ID, m.problem
		if !m.enabled {
			d.add(id, sdk.Fine, lang.T("%s is turned off", "%s 已关闭", id), lang.Text{})
			continue
		}
		if err == nil {
			_, err = m.supervisor.ensure(ctx)
		}
		if err != nil {
			d.addError(id, err)
			continue
		}
		d.add(id, sdk.Fine, lang.T("%s %s starts", "%s %s 可以启动", id, m.skill.Version), lang.Text{})
	}
}

func (h *Host) checkFaults(d *diagnosis) {
	faults, err := h.faults.read()
	if err != nil {
		d.addError("faults", err)
	}
	faults = slices.DeleteFunc(faults, func(f fault) bool { return time.Since(f.Time) > recentFaults })
	if len(faults) > 0 {
		last := faults[len(faults)-1]
		d.add("faults", sdk.Warning, lang.T("Faults in the last day: %d. The latest, at %s: %s %s", "过去一天有 %d 次故障。最近一次在 %s：%s %s", len(faults), last.Time.Format(time.RFC3339), last.Plugin, last.Message),
			lang.T("All are in %s.", "完整记录见 %s。", h.faults.path))
	}
}
