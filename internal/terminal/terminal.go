// Package terminal reaches whoever started Ganglion's command and waits for it.
package terminal

import (
	"context"

	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// Terminal is the zero value when there is none.
type Terminal struct {
	// Print shows a line.
	Print func(text string)
	// Ask shows a question and waits for a line. It is nil when there is nobody to ask.
	Ask func(ctx context.Context, question string) sdk.Answer
}

// Show prints a line, if there is anywhere to.
func (t Terminal) Show(text string) {
	if t.Print != nil {
		t.Print(text)
	}
}

// CanAsk reports whether the caller is at the terminal.
func (t Terminal) CanAsk(caller sdk.Caller) bool { return t.Ask != nil && caller.Via == sdk.ViaCLI }

// Agrees asks a question whose default is no. Call it only if CanAsk.
func (t Terminal) Agrees(ctx context.Context, question string) bool {
	return words.IsYes(t.Ask(ctx, question+" [y/N] ").Text)
}

// Progress implements sdk.Progress.
func (t Terminal) Progress(_ context.Context, _ sdk.Caller, notice sdk.Notice) (sdk.None, error) {
	t.Show(notice.Text)
	return sdk.None{}, nil
}

// Confirm implements sdk.Confirm.
func (t Terminal) Confirm(ctx context.Context, caller sdk.Caller, question sdk.Notice) (sdk.Answer, error) {
	if !t.CanAsk(caller) {
		return sdk.Answer{}, nil
	}
	answer := t.Ask(ctx, question.Text)
	answer.Asked = true
	return answer, ctx.Err()
}
