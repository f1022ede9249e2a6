package chat

import (
	"context"
	"slices"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/receipt"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const listedLately = 20

// source answers "how do you know that I …". With no subject, or none that one memory answers, the model is given the receipts.
func (r *Responder) source(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	if said.Text == "" || said.AsksMore {
		return outcome{}, nil
	}
	receipts, err := access.Read(ctx, r.Store, caller, func(view *access.View) (api.Receipts, error) {
		answers, err := r.sureAnswers(view, said.Text)
		if err != nil {
			return api.Receipts{}, err
		}
		// "How did you know that my spot was taken" is not about the memory of the spot.
		answers = slices.DeleteFunc(answers, func(hit recall.Hit) bool { return !words.Mentions(hit.Text, said.Text) })
		return receipt.For(view, access.Browsing, recall.EntriesOf(answers)...)
	})
	if err != nil || len(receipts.Results) == 0 {
		return outcome{}, err
	}
	return receiptsShown(caller, said, receipts), nil
}

func (r *Responder) lately(ctx context.Context, caller sdk.Caller, said phrase.Phrase) (outcome, error) {
	receipts, err := r.Lister.Lately(ctx, caller, api.LatelyInput{Limit: listedLately})
	return receiptsShown(caller, said, receipts), err
}

func receiptsShown(caller sdk.Caller, said phrase.Phrase, receipts api.Receipts) outcome {
	shown := outcome{reply: receipts.Render(caller.Lang), notice: &conversation.Notice{Intent: said.Intent}}
	for _, one := range receipts.Results {
		shown.listed = append(shown.listed, one.ID)
	}
	if len(shown.listed) > 0 {
		shown.reply += lang.T("\n\"Undo 1\" takes one back and restores what it replaced. \"Forget 1\" erases it, with its earlier values.",
			"\n说「撤销 1」可以收回一条，并恢复被它取代的内容；说「忘记 1」会把它连同旧内容一起彻底删除。").In(caller.Lang)
	}
	return shown
}

func (r *Responder) profile(ctx context.Context, caller sdk.Caller, said phrase.Phrase, change api.ProfileInput) (outcome, error) {
	profile, err := r.Profiles.Edit(ctx, caller, change)
	shown := outcome{reply: profile.Render(caller.Lang), notice: &conversation.Notice{Intent: said.Intent}, listed: api.IDsOf(profile.All())}
	if len(shown.listed) > 0 {
		shown.reply += lang.T("\nSay \"remove 1 from my profile\", or \"add ID to my profile\".",
			"\n可以说「把 1 移出档案」，或「把 编号 加入档案」。").In(caller.Lang)
	}
	return shown, err
}

// changeItem undoes a memory, or gives it a place in the profile or takes that away. A number with no list of ours is the model's.
func (r *Responder) changeItem(ctx context.Context, caller sdk.Caller, said phrase.Phrase, dryRun bool) (outcome, error) {
	id := itemOf(said.Text, r.Conversations.Read(caller).OpenList(caller.Via, r.Store.Now()))
	switch {
	case id == "":
		return outcome{}, nil
	case dryRun:
		return outcome{reply: lang.T("Would change %s.", "将会修改 %s。", id).In(caller.Lang)}, nil
	case said.Intent == phrase.Pin:
		return r.profile(ctx, caller, said, api.ProfileInput{Add: id})
	case said.Intent == phrase.Unpin:
		return r.profile(ctx, caller, said, api.ProfileInput{Remove: id})
	}
	changed, err := r.Reviser.Undo(ctx, caller, api.UndoInput{ID: id})
	notice := &conversation.Notice{Intent: said.Intent, IDs: []string{changed.ID}}
	return outcome{reply: changed.RenderUndone(caller.Lang), notice: notice, private: changed.Privacy == api.P0}, err
}

func itemOf(text string, shown *conversation.List) string {
	pick, isNumber := phrase.ParsePick(text)
	switch {
	case !isNumber:
		return text
	case shown == nil || pick.Places[0] < 1 || pick.Places[0] > len(shown.IDs):
		return ""
	}
	return shown.IDs[pick.Places[0]-1]
}
