package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// outcome is what came of a phrase. With no reply, the turn is the model's.
type outcome struct {
	reply   string
	notice  *notice
	used    []hit
	private bool
}

// storePatience leaves a hook the time to say that the store is busy.
const storePatience = 2500 * time.Millisecond

func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	v := s.visit(ctx, caller)
	v.patience = storePatience
	said := v.read(message.Text)
	if said.Intent != phrase.Forget && !message.DryRun {
		v.leaveList(message.Text)
	}
	if said.Intent == "" && message.DryRun {
		return sdk.Verdict{}, nil
	}
	if said.Intent == "" {
		return sdk.Verdict{}, v.overhear(message.Text)
	}
	said.AsksMore = said.AsksMore || message.Late
	verdict := sdk.Verdict{Intent: string(said.Intent), Text: said.Text}
	result, err := v.obey(said, message.DryRun)
	if err != nil {
		result, verdict.Notice = v.failed(said, err)
	}
	verdict.Private = result.private
	if verdict.Handled = result.reply != "" && !said.AsksMore; verdict.Handled {
		verdict.Reply = result.reply
	}
	if message.DryRun {
		return verdict, nil
	}
	v.use(result.used)
	// What was saved is on disk; a notice that cannot be written must not hide that from the user.
	err = v.updateConversation(func(state *conversation) {
		if result.notice != nil {
			state.notify(*result.notice)
		}
		if said.Intent != phrase.Forget && !result.private {
			v.hear(state, message.Text)
		}
	})
	if err != nil && result.notice != nil && result.notice.Failed {
		verdict.Notice = result.notice.describe("")
	}
	return verdict, nil
}

// failed tells the person where we answer them, and else the model, which might say that it was done.
func (v *visit) failed(said phrase.Phrase, err error) (result outcome, forModel string) {
	if said.AsksMore {
		return outcome{}, fmt.Sprintf("%s The cause: %s. Tell them so, and answer the rest.", notDone(said.Intent), sdk.Explain(err, lang.English).Message)
	}
	failure := sdk.Explain(err, v.caller.Lang)
	reply := lang.T("That was not done: %s. %s", "没有完成：%s。%s", failure.Message, failure.Hint).In(v.caller.Lang)
	return outcome{reply: reply, notice: &notice{Intent: said.Intent, Failed: true}}, ""
}

func (v *visit) obey(said phrase.Phrase, dryRun bool) (outcome, error) {
	switch {
	case said.Intent == phrase.Recall:
		return within(v, (*store.Store).Read, (*visit).sayRecall, said)
	case said.Intent == phrase.Recent:
		return within(v, (*store.Store).Read, (*visit).sayRecent, said)
	case said.Intent == phrase.Forget && dryRun:
		return within(v, (*store.Store).Read, (*visit).previewForget, said)
	case said.Intent == phrase.Forget:
		return v.sayForget(said)
	case dryRun:
		return outcome{reply: lang.T("Would remember: %s", "将会记住：%s", said.Text).In(v.caller.Lang)}, v.mayKeep()
	}
	return v.sayRemember(said)
}

func (v *visit) sayRemember(said phrase.Phrase) (outcome, error) {
	kind := facts.KindOf(said.Text)
	if said.Intent == phrase.Prefer {
		kind = facts.Standing
	}
	record := v.recordOf(kind, said.Text, string(v.caller.Via))
	record.Unconfirmed, record.Tags = !v.confirmed(said.Text), append(record.Tags, v.datesIn(said.Text)...)
	saved, err := within(v, (*store.Store).Write, (*visit).keep, record)
	told := &notice{Intent: said.Intent, IDs: []string{saved.ID}, Open: said.AsksMore}
	return outcome{reply: saved.Render(v.caller.Lang), notice: told, private: saved.Privacy == api.P0}, err
}

const milestoneEmotion = 0.8

func (v *visit) recordOf(kind facts.Kind, text, origin string) store.Record {
	record := v.newRecord(text, origin)
	switch kind {
	case facts.Standing:
		record.Tags = []string{api.TagPreference}
	case facts.Taste:
		record.Tags = []string{api.TagTaste}
	case facts.Milestone:
		record.Type, record.Important, record.Emotion = api.Episodic, true, new(milestoneEmotion)
	case facts.Vital:
		record.Important = true
	}
	return record
}

func (v *visit) sayRecall(said phrase.Phrase) (outcome, error) {
	found, err := v.recall(said.Text, judged, asked, nil)
	answers := slices.DeleteFunc(found.answers(), func(h hit) bool { return !v.fits(said.Text, h, found.bearing(h)) })
	if err != nil || len(answers) == 0 || said.AsksMore {
		return outcome{}, err
	}
	lines := []string{lang.T("Here is what I have:", "我记得：").In(v.caller.Lang)}
	for _, answer := range answers {
		lines = append(lines, answer.Line(v.caller.Lang))
	}
	return outcome{reply: strings.Join(lines, "\n"), notice: &notice{Intent: said.Intent, IDs: idsOf(memoriesOf(answers))}, used: answers}, nil
}

// fits is the last check on an answer that no model will look over.
func (v *visit) fits(question string, h hit, bearing search.Bearing) bool {
	if !facts.SamePeople(question, h.Text) || h.By != "" && (facts.IsPersonal(question) || v.caller.OwnerInPrivate()) {
		return false
	}
	if h.Privacy == api.P0 && facts.NamesASecret(h.Text) {
		return facts.NamesASecret(question)
	}
	return h.Privacy != api.P0 || bearing.OfText >= 0.3
}

func (v *visit) sayRecent(said phrase.Phrase) (outcome, error) {
	remembered, err := v.overview(sdk.None{})
	if err != nil || said.AsksMore {
		return outcome{}, err
	}
	return outcome{reply: remembered.Render(v.caller.Lang), notice: &notice{Intent: said.Intent}}, nil
}

func (v *visit) sayForget(said phrase.Phrase) (outcome, error) {
	result, err := within(v, (*store.Store).Write, (*visit).forgetAs, said)
	told := outcome{reply: result.Render(v.caller.Lang), notice: &notice{Intent: said.Intent}, private: true}
	switch {
	case len(result.Candidates) > 0:
		told.notice.IDs, told.notice.Open = idsOf(result.Candidates), true
	case len(result.Forgotten) > 0:
		told.notice.IDs = withoutHashes(result.Forgotten)
		told.reply += lang.T("\nThe chat's own history is not changed.", "\n聊天记录本身不受影响。").In(v.caller.Lang)
	case isForModel(said, result):
		return outcome{private: true}, err
	}
	return told, err
}

// withoutHashes keeps an id that is a hash of the forgotten text out of the notice's file.
func withoutHashes(ids []string) []string {
	ids = slices.Clone(ids)
	for i, id := range ids {
		if store.IsGuessable(id) {
			ids[i] = "a memory"
		}
	}
	return ids
}

// isForModel holds for a figure of speech, and for a number from a list that only the model can have shown.
func isForModel(said phrase.Phrase, result api.Forgotten) bool {
	_, isNumber := phrase.ParsePick(said.Text)
	return len(result.Candidates) == 0 && (isNumber || said.Tentative && len(result.AlsoIn)+len(result.Unknown) == 0)
}

func (v *visit) previewForget(said phrase.Phrase) (outcome, error) {
	plan, err := v.planForget(said)
	if len(plan.doomed) > 0 {
		doomed := api.Memories{Results: v.listed(plan.doomed)}
		return outcome{reply: lang.T("Would forget:\n%s", "将会忘记：\n%s", doomed.Render(v.caller.Lang)).In(v.caller.Lang)}, err
	}
	if isForModel(said, plan.result) {
		return outcome{}, err
	}
	return outcome{reply: plan.result.Render(v.caller.Lang)}, err
}

func idsOf(memories []api.Memory) []string {
	ids := make([]string, len(memories))
	for i, memory := range memories {
		ids[i] = memory.ID
	}
	return ids
}
