package turn

import (
	"context"
	"slices"
	"strings"

	"ganglion/internal/host"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// In a Telegram group a command carries the bot's name.
var slashForm = words.NewPattern(`(?s)^/(\w+)(?:@\w+)?(?:[\s\pZ:：]+(.*))?$`)

func (t *Turns) slash(ctx context.Context, caller sdk.Caller, message sdk.Message) sdk.Verdict {
	typed := slashForm().FindStringSubmatch(strings.TrimSpace(message.Text))
	if typed == nil || message.Late {
		return sdk.Verdict{}
	}
	commands := t.host.SlashCommands()
	at := slices.IndexFunc(commands, func(c host.SlashCommand) bool { return strings.EqualFold(c.Name, typed[1]) })
	if at < 0 {
		return sdk.Verdict{}
	}
	command := commands[at]
	operation := command.Operation
	verdict := sdk.Verdict{Handled: true, Intent: strings.ReplaceAll(command.Op, ".", "_"), Text: typed[2]}
	reply := command.Summary
	switch {
	case typed[2] == "" && slices.Contains(operation.Input.Required, operation.Arg):
		reply = lang.Lines(reply, lang.T("Say /%s and then the words.", "请在 /%s 后面写上内容。", command.Name))
	case !message.DryRun:
		reply = t.rendered(ctx, caller, operation, "", typed[2])
	}
	verdict.Reply = reply.In(caller.Lang)
	return verdict
}
