package host

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The operations through which OpenClaw's entry reports events. Each hook has its own timeout.
var (
	messageOp    = sdk.Op[Turn, sdk.Verdict]{Name: "event.message"}
	promptOp     = sdk.Op[Turn, sdk.Attachment]{Name: "event.prompt"}
	toolResultOp = sdk.Op[sdk.ToolResult, sdk.Attachment]{Name: "event.tool_result"}
	sessionEndOp = sdk.Op[sdk.SessionEnd, sdk.None]{Name: "event.session_end"}
	lookupOp     = sdk.Op[sdk.Lookup, sdk.Passages]{Name: "event.search"}
	toolUseOp    = sdk.Op[sdk.ToolUse, sdk.None]{Name: "event.tool_use"}
	commandOp    = sdk.Op[sdk.Command, sdk.Question]{Name: "event.command"}
	replyOp      = sdk.Op[sdk.None, sdk.Attachment]{Name: "event.reply"}
	pollOp       = sdk.Op[sdk.Poll, sdk.Verdict]{Name: "event.poll"}
	tickOp       = sdk.Op[sdk.None, sdk.None]{Name: "event.tick", OwnerOnly: true}
)

var (
	sayOp = sdk.Op[sayInput, sayResult]{
		Name: "say", Summary: "Send one chat message through the hooks, with no OpenClaw", Surfaces: sdk.CLI, Arg: "text",
		Examples: []string{`say "记住 我对花生过敏"`, `say "我对什么过敏？"`, `say "记住 周五交房租" --quoted "房租涨了两百"`, `say --from telegram:222 --group -100500 "Remember: lunch is at noon"`},
	}
	pluginsOp = sdk.Op[sdk.None, pluginList]{Name: "plugins.list", Summary: "List the plugins, and whether each is on", Surfaces: sdk.CLI, Examples: []string{"plugins list --json"}}
)

// core holds the host's own operations, defined like a plugin's but run in this process.
func (h *Host) core(ctx context.Context) *member {
	plugin := sdk.Define(sdk.Definition[sdk.None, *Host]{
		ID:     "host",
		Groups: map[string]string{"plugins": "The plugins that do the work", "event": "What OpenClaw reports", "model": "The agent's model", "owner": "Word to the owner"},
		Start:  func(sdk.Env, sdk.None, sdk.Host) (*Host, error) { return h, nil },
		Slash:  []sdk.Slash{{Name: "ganglion", Op: doctorOp.Name, Summary: lang.T("Check Ganglion's health", "检查 Ganglion 的状态")}},
		Handlers: []sdk.Handler[*Host]{
			sdk.Handle(sayOp, (*Host).say),
			sdk.Handle(doctorOp, (*Host).doctor),
			sdk.Handle(pluginsOp, (*Host).listPlugins),
			sdk.Handle(enableOp, switchTo(true)),
			sdk.Handle(disableOp, switchTo(false)),
			sdk.Handle(setupOp, (*Host).setup),
			sdk.Handle(importOp, (*Host).importOld),
			sdk.Handle(backupOp, (*Host).backup),
			sdk.Handle(restoreOp, (*Host).restore),
			sdk.Handle(catchUpOp, (*Host).catchUp),
			sdk.Handle(messageOp, (*Host).message),
			sdk.Handle(promptOp, (*Host).prompt),
			sdk.Handle(sdk.Offers, (*Host).offers),
			sdk.Handle(commandOp, (*Host).command),
			sdk.Handle(toolResultOp, (*Host).toolResult),
			sdk.Handle(replyOp, gather(sdk.OnReply)),
			sdk.Handle(sessionEndOp, broadcast(sdk.OnSessionEnd)),
			sdk.Handle(lookupOp, (*Host).lookup),
			sdk.Handle(toolUseOp, (*Host).toolUse),
			sdk.Handle(sdk.Erase, (*Host).erase),
			sdk.Handle(pollOp, (*Host).poll),
			sdk.Handle(sdk.ExecLimit, (*Host).nameExecLimit),
			sdk.Handle(tickOp, (*Host).tick),
			sdk.Handle(sdk.Notify, (*Host).notify),
			sdk.Handle(sdk.Remind, (*Host).remind),
			sdk.Handle(sdk.Progress, (*Host).progress),
			sdk.Handle(sdk.Confirm, (*Host).confirm),
			sdk.Handle(sdk.Reach, (*Host).reach),
			sdk.Handle(sdk.Complete, (*Host).complete),
			sdk.Handle(sdk.RunAgent, (*Host).runAgent),
			sdk.Handle(sdk.Embed, (*Host).embed),
		},
	})
	err := plugin.Start(ctx, sdk.Env{Config: json.RawMessage("{}")}, h)
	return &member{descriptor: plugin.Describe(), enabled: true, callee: plugin, problem: err}
}

type sayInput struct {
	Text   string `json:"text" jsonschema_description:"The message."`
	Quoted string `json:"quoted,omitempty" jsonschema_description:"What the message replies to or forwards. It never counts as the sender's own words."`
	DryRun bool   `json:"dry_run,omitempty" jsonschema_description:"Show what would happen, and change nothing."`
	From   string `json:"from,omitempty" jsonschema_description:"Speak as this sender, ID or CHANNEL:ID, and not as the owner."`
	Group  string `json:"group,omitempty" jsonschema_description:"Speak in this group, ID or CHANNEL:ID."`
}

type sayResult struct {
	sdk.Verdict
	Context string `json:"context"`
}

func (r sayResult) Render(language lang.Code) string {
	switch {
	case r.Handled:
		return r.Reply
	case r.Context == "":
		return lang.T("This goes to the model, with nothing attached.", "这条消息会交给模型，不附加任何内容。").In(language)
	}
	return lang.T("This goes to the model, with:\n%s", "这条消息会交给模型，并附上：\n%s", r.Context).In(language)
}

func (h *Host) say(ctx context.Context, caller sdk.Caller, in sayInput) (result sayResult, err error) {
	if caller, err = h.speaker(caller, in); err != nil {
		return result, err
	}
	turn := Turn{Text: in.Text, Quoted: in.Quoted, DryRun: in.DryRun}
	if result.Verdict, err = h.message(ctx, caller, turn); err != nil || result.Handled {
		return result, err
	}
	attachment, err := h.prompt(ctx, caller, turn)
	result.Context = attachment.Context
	return result, err
}

func (h *Host) speaker(caller sdk.Caller, in sayInput) (sdk.Caller, error) {
	if caller.Via != sdk.ViaExec {
		caller.Via = sdk.ViaChat
	}
	if in.From == "" && in.Group == "" {
		return caller, nil
	}
	if !caller.OwnerInPrivate() {
		return caller, sdk.Fail(sdk.Denied, lang.T("only the owner can speak as someone else", "只有主人可以模拟他人发言"), lang.T("Leave out --from and --group.", "请去掉 --from 和 --group。"))
	}
	senderChannel, sender := splitAddress(in.From)
	groupChannel, group := splitAddress(in.Group)
	caller.Channel, caller.Sender, caller.Chat = cmp.Or(senderChannel, groupChannel), sender, cmp.Or(group, sender)
	caller.Owner = sender == "" || h.options.OpenClaw.IsOwner(caller.Channel, sender)
	if group != "" {
		caller.Audience = sdk.Group
	}
	return caller, nil
}

func splitAddress(address string) (channel, id string) {
	if channel, id, ok := strings.Cut(address, ":"); ok && id != "" {
		return strings.ToLower(channel), id
	}
	return "", address
}

type pluginList struct {
	Plugins []pluginStatus `json:"plugins"`
	Note    string         `json:"note,omitempty"`
}

type pluginStatus struct {
	ID       string     `json:"id"`
	Enabled  bool       `json:"enabled"`
	Version  string     `json:"version,omitempty"`
	External bool       `json:"external,omitempty"`
	PID      int        `json:"pid,omitempty"` // In this host, if it has started the plugin.
	Error    *sdk.Error `json:"error,omitempty"`
}

func (l pluginList) Render(language lang.Code) string {
	lines := make([]string, len(l.Plugins))
	for i, status := range l.Plugins {
		state := lang.T("on", "已开启").In(language)
		if !status.Enabled {
			state = lang.T("off", "已关闭").In(language)
		} else if status.Error != nil {
			state = status.Error.Message + "\n  " + status.Error.Hint
		}
		lines[i] = fmt.Sprintf("%-20s %-8s %s", status.ID, status.Version, state)
	}
	return strings.TrimSpace(strings.Join(append(lines, l.Note), "\n"))
}

func (h *Host) listPlugins(_ context.Context, caller sdk.Caller, _ sdk.None) (pluginList, error) {
	var list pluginList
	for _, m := range h.plugins[1:] {
		status := pluginStatus{ID: m.descriptor.ID, Enabled: m.enabled, Version: m.skill.Version, External: m.outside}
		if m.problem != nil {
			status.Error = sdk.Explain(m.problem, caller.Lang)
		} else if m.supervisor != nil {
			status.PID = m.supervisor.pid()
		}
		list.Plugins = append(list.Plugins, status)
	}
	return list, nil
}

func (h *Host) offers(_ context.Context, _ sdk.Caller, op sdk.Named) (sdk.Offer, error) {
	target := h.routes[op.Name]
	return sdk.Offer{Offered: target != nil && target.plugin.enabled && target.plugin.problem == nil}, nil
}
