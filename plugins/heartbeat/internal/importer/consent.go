package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	declined   = lang.T("you did not say yes to it", "你没有同意启用它")
	heldBefore = lang.T("it was paused or held back before, and has had no yes since", "它之前被暂停或搁下了，此后还没有得到你的同意")
)

// settle leaves a doubt on each job that must not start. In a terminal, that is every one that gets no yes.
func (im Importer) settle(ctx context.Context, caller sdk.Caller, now time.Time, in api.ImportInput, admitted []jobs.Job) error {
	state, err := im.Store.Read(now)
	if err != nil {
		return err
	}
	known, _ := im.List.All()
	var plain, doubtful []*jobs.Job
	for i := range admitted {
		j := &admitted[i]
		state.MoveFromUncutKey(*j)
		switch {
		case in.Yes:
			confirm(j)
		case isHeld(*j, state):
			refuse(j, heldBefore)
			doubtful = append(doubtful, j)
		case hadYes(*j, known, state):
			j.Doubt = lang.Text{}
			j.Unconfirmed = nil
		case j.Doubt != lang.Text{}:
			doubtful = append(doubtful, j)
		default:
			plain = append(plain, j)
		}
	}
	if in.DryRun {
		return nil
	}
	ask := func(question lang.Text) (sdk.Answer, error) {
		return sdk.Confirm.Call(ctx, im.Host, caller, sdk.Notice{Text: question.In(caller.Lang)})
	}
	if len(plain) > 1 {
		answer, err := ask(askOfAll(plain))
		if err != nil || !answer.Asked {
			return err
		}
		if words.IsYes(answer.Text) {
			confirm(plain...)
			plain = nil
		}
	}
	for _, j := range slices.Concat(plain, doubtful) {
		answer, err := ask(askOfOne(*j, caller.Lang))
		switch {
		case err != nil || !answer.Asked:
			return err
		case words.IsYes(answer.Text):
			confirm(j)
		default:
			refuse(j, declined)
		}
	}
	return nil
}

// hadYes reports whether the owner has added or accepted this very job before.
func hadYes(j jobs.Job, known []jobs.Job, state *jobs.State) bool {
	at := jobs.Index(known, j.Key)
	st := state.Jobs[j.Key]
	waits := st != nil && (st.Unapproved || st.Unconfirmed != nil)
	return at >= 0 && known[at].Schedule == j.Schedule && state.Approved[j.Key] == j.Fingerprint() && !waits
}

// isHeld reports a job that the owner has paused, or that has the words that it had when they said no or its model held it.
func isHeld(j jobs.Job, state *jobs.State) bool {
	st := state.Jobs[j.Key]
	if st == nil {
		return false
	}
	wasRefused := st.Unconfirmed != nil && st.Unconfirmed.Refused || st.Unconfirmed.IsUntried() && st.Blocked
	return st.Paused && !st.Unapproved || wasRefused && st.Fingerprint == j.Fingerprint()
}

func refuse(j *jobs.Job, why lang.Text) {
	j.Doubt = cmp.Or(j.Doubt, why)
	j.Unconfirmed.Refused = true
}

func confirm(all ...*jobs.Job) {
	for _, j := range all {
		j.Doubt = lang.Text{}
		j.Unconfirmed = nil
		j.HasYes = true
	}
}

func doubtOf(j jobs.Job, language lang.Code) api.Doubtful {
	return api.Doubtful{Name: j.Name, Why: j.Doubt.In(language), CallsPerDay: jobs.CallsPerDay(j)}
}

// describe gives a job's words whole, since a yes is for all of them. An item's own sentence needs no name or cadence beside it.
func describe(j jobs.Job) lang.Text {
	text := lang.OneLine(cmp.Or(j.Command, j.Prompt))
	if j.If != "" {
		text += " if: `" + j.If + "`"
	}
	if j.Check != "" {
		text += " check: `" + j.Check + "`"
	}
	if strings.Contains(text, j.Name) && strings.Contains(text, j.Schedule) {
		return lang.Plain(text)
	}
	return lang.T("%s (%s): %s", "%s（%s）：%s", j.Name, j.Schedule, text)
}

func askOfAll(plain []*jobs.Job) lang.Text {
	var lines []lang.Text
	var all []jobs.Job
	for _, j := range plain {
		lines = append(lines, lang.Plain("- ").Then(describe(*j)))
		all = append(all, *j)
	}
	cost := lang.T("Together: ", "合计：").Then(jobs.Cost(all...))
	question := lang.T("Start all %d? Say no to choose one by one. [y/N] ", "这 %d 个都启用吗？回答“否”则逐个选择。[y/N] ", len(all))
	return lang.Lines(append(lines, cost, question)...)
}

func askOfOne(j jobs.Job, language lang.Code) lang.Text {
	about := lang.T("It takes: ", "开销：").Then(jobs.Cost(j))
	if j.Doubt != (lang.Text{}) {
		about = lang.T("This may be no job: ", "这可能不是定时作业：").Then(doubtOf(j, language).Line())
	}
	return lang.Lines(describe(j), about, lang.T("Start it? [y/N] ", "要启用吗？[y/N] "))
}
