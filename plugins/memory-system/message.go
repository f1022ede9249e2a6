package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ganglion/internal/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// outcome is what came of a phrase. With no reply, the turn is the model's.
type outcome struct {
	reply  string
	notice *notice
	used   []hit
}

func (s *service) onMessage(ctx context.Context, caller sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	v, said := s.visit(ctx, caller), phrase.Parse(message.Text)
	verdict := sdk.Verdict{Intent: string(said.Intent), Text: said.Text}
	if said.Intent == "" {
		if message.DryRun {
			return verdict, nil
		}
		return verdict, v.overhear(message.Text)
	}
	said.AsksMore = said.AsksMore || message.Late
	result, err := v.obey(said, message.DryRun)
	if failure := explained(err); failure != nil && !said.AsksMore {
		// The user asked us and must hear that it was not done; the model might tell them that it was.
		failure = sdk.Explain(failure, caller.Lang)
		result, err = outcome{reply: lang.T("That was not done: %s. %s", "没有完成：%s。%s", failure.Message, failure.Hint).In(caller.Lang)}, nil
	}
	if err != nil {
		return verdict, err
	}
	if verdict.Handled = result.reply != "" && !said.AsksMore; verdict.Handled {
		verdict.Reply = result.reply
	}
	if message.DryRun {
		return verdict, nil
	}
	v.use(result.used)
	// What was saved is on disk; a notice that cannot be written must not hide that from the user.
	_ = v.updateConversation(func(state *conversation) {
		if result.notice != nil {
			state.notify(*result.notice)
		}
		if caller.Owner && said.Intent != phrase.Forget {
			state.hear(message.Text)
		}
	})
	return verdict, nil
}

// explained gives the failures that a user can act on.
func explained(err error) *sdk.Error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return nil
	}
	if failure := sdk.Explain(err, lang.English); failure.Code != sdk.Internal {
		return failure
	}
	return nil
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
		return within(v, (*store.Store).Write, (*visit).sayForget, said)
	case dryRun:
		return outcome{reply: lang.T("Would remember: %s", "将会记住：%s", said.Text).In(v.caller.Lang)}, v.mayKeep()
	}
	days := v.datesIn(said.Text)
	return within(v, (*store.Store).Write, func(v *visit, said phrase.Phrase) (outcome, error) { return v.sayRemember(said, days) }, said)
}

func (v *visit) sayRemember(said phrase.Phrase, days []string) (outcome, error) {
	kind := facts.KindOf(said.Text)
	if said.Intent == phrase.Prefer {
		kind = facts.Standing
	}
	record := v.recordOf(kind, said.Text, string(v.caller.Via))
	record.Unconfirmed, record.Tags = !v.confirmed(said.Text), append(record.Tags, days...)
	saved, err := v.keep(record)
	return outcome{reply: saved.Render(v.caller.Lang), notice: &notice{said.Intent, []string{saved.ID}, said.AsksMore}}, err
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
		lines = append(lines, answer.Line())
	}
	return outcome{strings.Join(lines, "\n"), &notice{Intent: said.Intent, IDs: idsOf(memoriesOf(answers))}, answers}, nil
}

// fits is the last check on an answer that no model will look over.
func (v *visit) fits(question string, h hit, bearing search.Bearing) bool {
	if !facts.SamePeople(question, h.Text) || facts.IsPersonal(question) && h.entry.By() != v.caller.Person() {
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
	result, err := v.forget(api.ForgetInput{Query: said.Text})
	told := outcome{reply: result.Render(v.caller.Lang), notice: &notice{Intent: said.Intent, IDs: result.Forgotten}}
	switch {
	case len(result.Candidates) > 0:
		told.notice.IDs, told.notice.Open = idsOf(result.Candidates), true
	case len(result.Forgotten) > 0:
		told.reply += lang.T("\nThe chat's own history is not changed.", "\n聊天记录本身不受影响。").In(v.caller.Lang)
	case said.Tentative && len(result.AlsoIn) == 0:
		return outcome{}, err
	}
	return told, err
}

func (v *visit) previewForget(said phrase.Phrase) (outcome, error) {
	doomed, result, err := v.whatToForget(said.Text)
	if len(doomed) > 0 {
		return outcome{reply: lang.T("Would forget:\n%s", "将会忘记：\n%s", api.Memories{Results: v.showAll(doomed, asked)}.Render(v.caller.Lang)).In(v.caller.Lang)}, err
	}
	if said.Tentative && len(result.Candidates)+len(result.AlsoIn) == 0 {
		return outcome{}, err
	}
	return outcome{reply: result.Render(v.caller.Lang)}, err
}

func idsOf(memories []api.Memory) []string {
	ids := make([]string, len(memories))
	for i, memory := range memories {
		ids[i] = memory.ID
	}
	return ids
}
