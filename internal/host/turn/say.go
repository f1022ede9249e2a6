package turn

import (
	"cmp"
	"context"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// SayOp is the command that takes a turn with no OpenClaw.
var SayOp = sdk.Op[sayInput, sayResult]{
	Name: "say", Summary: "Send one chat message through the hooks, with no OpenClaw", Surfaces: sdk.CLI, Arg: "text",
	Examples: []string{
		`say "记住 我对花生过敏"`,
		`say "我对什么过敏？"`,
		`say "记住 周五交房租" --quoted "房租涨了两百"`,
		`say --from telegram:222 --group -100500 "Remember: lunch is at noon"`,
	},
}

// Simulator does what OpenClaw's entry does in a turn.
type Simulator struct {
	Turns   *Turns
	IsOwner func(channel, sender string) bool
}

type sayInput struct {
	Text   string `json:"text" jsonschema_description:"The message."`
	Quoted string `json:"quoted,omitempty" jsonschema_description:"What the message replies to or forwards. It never counts as the sender's own words."`
	Answer string `json:"answer,omitempty" jsonschema_description:"What the model then replied, if the message goes to it."`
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

// Say implements SayOp.
func (s Simulator) Say(ctx context.Context, caller sdk.Caller, in sayInput) (result sayResult, err error) {
	if caller, err = s.speaker(caller, in); err != nil {
		return result, err
	}
	turn := Turn{Text: in.Text, Quoted: in.Quoted, DryRun: in.DryRun, fromSay: true}
	if result.Verdict, err = s.Turns.Message(ctx, caller, turn); err != nil || result.Handled {
		return result, err
	}
	attachment, err := s.Turns.Prompt(ctx, caller, turn)
	result.Context = attachment.Context
	if err == nil && in.Answer != "" {
		_, err = s.Turns.End(ctx, caller, Ended{Turn: turn, Answer: in.Answer, Private: result.Private})
	}
	return result, err
}

func (s Simulator) speaker(caller sdk.Caller, in sayInput) (sdk.Caller, error) {
	if caller.Via != sdk.ViaExec {
		caller.Via = sdk.ViaChat
	}
	if in.From == "" && in.Group == "" {
		return caller, nil
	}
	if !caller.OwnerInPrivate() {
		return caller, sdk.Fail(sdk.Denied,
			lang.T("only the owner can speak as someone else", "只有主人可以模拟他人发言"),
			lang.T("Leave out --from and --group.", "请去掉 --from 和 --group。"))
	}
	senderChannel, sender := splitAddress(in.From)
	groupChannel, group := splitAddress(in.Group)
	caller.Channel = cmp.Or(senderChannel, groupChannel)
	caller.Sender = sender
	caller.Chat = cmp.Or(group, sender)
	caller.Owner = sender == "" || s.IsOwner(caller.Channel, sender)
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
