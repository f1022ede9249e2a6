// Package notify tells the owner and the model how a run is going. A message that cannot be sent never fails the run.
package notify

import (
	"context"
	"log/slog"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Owner sends one run's messages to whoever started it.
// A run with an agent command shows every line in its terminal. A run in the Gateway sends only news to the chat.
// A caller who makes the edits gets all of it in reply, and so gets no message.
type Owner struct {
	host sdk.Host
	run  *record.Record
}

// NewOwner gives the owner of a run.
func NewOwner(host sdk.Host, r *record.Record) Owner { return Owner{host: host, run: r} }

// ShowProgress shows a line in the terminal.
func (o Owner) ShowProgress(ctx context.Context, text lang.Text) {
	if o.run.Editor == record.ByAgentCmd {
		send(ctx, o.host, o.run.Origin, sdk.Progress, sdk.Notice{Text: o.run.Localize(text)})
	}
}

// SendNews is ShowProgress for a line that is also worth a chat message.
func (o Owner) SendNews(ctx context.Context, text lang.Text) {
	o.ShowProgress(ctx, text)
	if o.run.Editor == record.ByGateway {
		send(ctx, o.host, o.run.Origin, sdk.Notify, sdk.Notice{Text: o.run.Localize(text), Topic: o.run.ID})
	}
}

// AnnounceAttempt gives a verdict. Only a keep is news.
func (o Owner) AnnounceAttempt(ctx context.Context, attempt api.Attempt) {
	switch line := attempt.Line(); {
	case attempt.Result != api.Keep:
		o.ShowProgress(ctx, line)
	case o.run.Editor == record.ByGateway:
		o.SendNews(ctx, lang.Lines(lang.T("Loop %s ", "迭代 %s ", o.run.ID).Then(line), o.run.Progress()))
	default:
		o.SendNews(ctx, line)
	}
}

// AnnounceEnd gives the outcome of a run in the Gateway. An owner who stopped it has had that in reply.
func (o Owner) AnnounceEnd(ctx context.Context) {
	RemindOfRun(ctx, o.host, o.run.Origin, o.run.Run)
	if o.run.StopReason != api.StoppedByUser {
		o.SendNews(ctx, o.run.Outcome(false))
	}
}

// RemindOfRun tells the model where a run stands, since our messages are absent from the chat's transcript.
func RemindOfRun(ctx context.Context, host sdk.Host, caller sdk.Caller, told api.Run) {
	const opening = "The user has been told this. The ganglion_loop tool has status, stop and apply.\n"
	Remind(ctx, host, caller, opening+lang.Clip(told.Outcome(false).English, 600))
}

// Remind gives the model a text on the owner's next turn, in place of any earlier one about loops.
func Remind(ctx context.Context, host sdk.Host, caller sdk.Caller, text string) {
	send(ctx, host, caller, sdk.Remind, sdk.Notice{Text: text, Topic: "loop"})
}

// Reply sends the answer to a request that took longer than its hook could wait.
func Reply(ctx context.Context, host sdk.Host, caller sdk.Caller, text lang.Text) {
	send(ctx, host, caller, sdk.Notify, sdk.Notice{Text: text.In(caller.Lang)})
}

// send only logs a failure, since `loop status` has the same facts.
func send[Out any](ctx context.Context, host sdk.Host, caller sdk.Caller, op sdk.Op[sdk.Notice, Out], notice sdk.Notice) {
	_, err := op.Call(ctx, host, caller, notice)
	if err != nil {
		slog.Debug("a message about a run was not sent", "op", sdk.Label(op.Name), "error", err)
	}
}
