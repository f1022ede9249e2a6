package chat

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/speech"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/forget"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// outcome is what came of a phrase. With no reply, the turn is the model's.
type outcome struct {
	reply   string
	notice  *conversation.Notice
	used    []recall.Hit
	private bool
	saved   *api.Saved
	// listed are the ids of a numbered list in the reply.
	listed []string
}

// noteIn leaves in the conversation what the next turn needs of this one.
func (o outcome) noteIn(state *conversation.State, caller sdk.Caller, said phrase.Phrase, now time.Time) {
	if o.notice != nil {
		state.Notify(*o.notice)
	}
	if o.reply != "" && said.Intent != phrase.Source {
		state.Last = nil
	}
	if len(o.listed) > 0 {
		// Nothing was asked, so a bare number is no pick.
		state.List = &conversation.List{IDs: o.listed, Via: caller.Via, Time: now, Answered: true}
	}
	if o.saved == nil {
		return
	}
	if len(o.saved.Replaced) == 0 && speech.TellsOfChange(said.Text) {
		state.Doubt.NoteChange(now)
	}
	state.Doubt.NoteSaved(o.saved.ID, now)
}

func (r *Responder) answer(ctx context.Context, caller sdk.Caller, said phrase.Phrase, dryRun bool) (outcome, error) {
	switch {
	case said.Intent == phrase.Recall:
		return r.recall(ctx, caller, said)
	case said.Intent == phrase.Recent:
		return r.overview(ctx, caller, said)
	case said.Intent == phrase.Source:
		return r.source(ctx, caller, said)
	case said.Intent == phrase.Lately:
		return r.lately(ctx, caller, said)
	case said.Intent == phrase.Profile:
		return r.profile(ctx, caller, said, api.ProfileInput{})
	case said.Intent == phrase.Undo, said.Intent == phrase.Pin, said.Intent == phrase.Unpin:
		return r.changeItem(ctx, caller, said, dryRun)
	case said.Intent == phrase.Share:
		return r.share(ctx, caller, said, dryRun)
	case said.Intent == phrase.Forget && said.Mixed:
		return outcome{private: true}, nil // It is not sure what is to go. The model has the same operation.
	case said.Intent == phrase.Forget && dryRun:
		return r.previewForget(ctx, caller, said)
	case said.Intent == phrase.Forget:
		return r.forget(ctx, caller, said)
	case dryRun:
		return outcome{reply: lang.T("Would remember: %s", "将会记住：%s", said.Text).In(caller.Lang)}, access.CheckKeep(caller)
	}
	return r.remember(ctx, caller, said)
}

func (r *Responder) remember(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	draft := save.Draft{Text: said.Text, WrittenBy: caller.Author(), Origin: string(caller.Via), Source: said.Source}
	switch {
	case said.Intent == phrase.Prefer:
		draft = draft.As(facts.Standing)
	case said.Source == "":
		draft = draft.As(facts.KindOf(said.Text))
	}
	saved, err := r.Saver.SaveDraft(ctx, caller, draft.Dated(r.Store.Now()))
	return outcome{
		reply:   saved.Render(caller.Lang),
		notice:  &conversation.Notice{Intent: said.Intent, IDs: []string{saved.ID}, Open: said.AsksMore},
		private: saved.Privacy == api.P0,
		saved:   &saved,
	}, err
}

func (r *Responder) recall(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	answers, err := access.Read(ctx, r.Store, caller, func(view *access.View) ([]recall.Hit, error) {
		return r.sureAnswers(view, said.Text)
	})
	if err != nil || len(answers) == 0 || said.AsksMore {
		return outcome{}, err
	}
	lines := []string{lang.T("Here is what I have:", "我记得：").In(caller.Lang)}
	for _, answer := range answers {
		lines = append(lines, answer.Line(caller.Lang))
	}
	notice := &conversation.Notice{Intent: said.Intent, IDs: api.IDsOf(recall.MemoriesOf(answers))}
	return outcome{reply: strings.Join(lines, "\n"), notice: notice, used: answers}, nil
}

// sureAnswers gives none where a later message may have changed one.
func (r *Responder) sureAnswers(view *access.View, question string) ([]recall.Hit, error) {
	answers, err := r.Searcher.Answers(view, question)
	if slices.ContainsFunc(recall.MemoriesOf(answers), r.Conversations.Read(view.Caller).Doubt.Covers) {
		slog.Debug("a question goes to the model, since a later message may have changed its answer")
		return nil, err
	}
	return answers, err
}

func (r *Responder) overview(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	remembered, err := access.Read(ctx, r.Store, caller, func(view *access.View) (api.Remembered, error) {
		return list.Overview(view, sdk.None{})
	})
	if err != nil || said.AsksMore {
		return outcome{}, err
	}
	return outcome{reply: remembered.Render(caller.Lang), notice: &conversation.Notice{Intent: said.Intent}}, nil
}

func (r *Responder) forget(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	result, err := r.Forgetter.Do(ctx, caller, forget.Request{Text: said.Text, Tentative: said.Tentative})
	if err != nil {
		return outcome{}, err
	}
	told := outcome{reply: result.Render(caller.Lang), notice: &conversation.Notice{Intent: said.Intent}, private: true}
	switch {
	case len(result.Candidates) > 0:
		told.notice.IDs = api.IDsOf(result.Candidates)
		told.notice.Open = true
	case len(result.Forgotten) > 0:
		told.notice.IDs = withoutHashes(result.Forgotten)
		told.reply += lang.T("\nThe chat's own history is not changed.", "\n聊天记录本身不受影响。").In(caller.Lang)
	case isForModel(said, result):
		return outcome{private: true}, nil
	}
	return told, nil
}

func (r *Responder) previewForget(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	doomed, result, err := r.Forgetter.Preview(ctx, caller, forget.Request{Text: said.Text, Tentative: said.Tentative})
	switch {
	case err != nil:
		return outcome{}, err
	case len(doomed) > 0:
		lines := api.Memories{Results: doomed}.Render(caller.Lang)
		return outcome{reply: lang.T("Would forget:\n%s", "将会忘记：\n%s", lines).In(caller.Lang)}, nil
	case isForModel(said, result):
		return outcome{}, nil
	}
	return outcome{reply: result.Render(caller.Lang)}, nil
}

// withoutHashes keeps an id that is a hash of the forgotten text out of the notice's file.
func withoutHashes(ids []string) []string {
	ids = slices.Clone(ids)
	for i, id := range ids {
		if stored.IsGuessable(id) {
			ids[i] = "a memory"
		}
	}
	return ids
}

// isForModel holds for a figure of speech, and for a number from a list that only the model can have shown.
func isForModel(said phrase.Phrase, result api.Forgotten) bool {
	_, isNumber := phrase.ParsePick(said.Text)
	isFigureOfSpeech := said.Tentative && len(result.AlsoIn)+len(result.Unknown) == 0
	return len(result.Candidates) == 0 && (isNumber || isFigureOfSpeech)
}
