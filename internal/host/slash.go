package host

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// In a Telegram group a command carries the bot's name.
var slashForm = words.NewPattern(`(?s)^/(\w+)(?:@\w+)?(?:[\s\pZ:：]+(.*))?$`)

// SlashCommand is a chat command, for a channel's menu.
type SlashCommand struct {
	sdk.Slash
	Plugin string `json:"plugin"`
}

// SlashCommands lists those of the plugins that are on.
func (h *Host) SlashCommands() (commands []SlashCommand) {
	for _, m := range h.plugins {
		for _, slash := range m.descriptor.Slash {
			if m.enabled && m.problem == nil {
				commands = append(commands, SlashCommand{slash, m.descriptor.ID})
			}
		}
	}
	return commands
}

func (h *Host) slash(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	typed := slashForm().FindStringSubmatch(strings.TrimSpace(message.Text))
	if typed == nil || message.Late {
		return sdk.Verdict{}
	}
	commands := h.SlashCommands()
	at := slices.IndexFunc(commands, func(c SlashCommand) bool { return strings.EqualFold(c.Name, typed[1]) })
	if at < 0 {
		return sdk.Verdict{}
	}
	command, operation := commands[at], h.routes[commands[at].Op].operation
	verdict := sdk.Verdict{Handled: true, Intent: strings.ReplaceAll(command.Op, ".", "_"), Text: typed[2]}
	reply := command.Summary
	switch {
	case typed[2] == "" && slices.Contains(operation.Input.Required, operation.Arg):
		reply = lang.Lines(reply, lang.T("Say /%s and then the words.", "请在 /%s 后面写上内容。", command.Name))
	case !message.DryRun:
		reply = h.rendered(ctx, caller, operation, typed[2])
	}
	verdict.Reply = reply.In(caller.Lang)
	return verdict
}

func (h *Host) rendered(ctx context.Context, caller sdk.Caller, operation sdk.Operation, arg string) lang.Text {
	fields := map[string]string{}
	if operation.Arg != "" && arg != "" {
		fields[operation.Arg] = arg
	}
	input, _ := json.Marshal(fields) // Strings always encode.
	response, err := h.Call(ctx, sdk.Request{Op: operation.Name, Caller: caller, Input: input, Render: true})
	if err != nil {
		return sdk.Wording(err, caller.Lang)
	}
	if response.Text == "" {
		return lang.Plain(string(response.Data))
	}
	return lang.Plain(response.Text)
}
