package heartbeat

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/run/command"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxCommandCharacters = 300
	maxQuestions         = 500
	// maxUnwritten bounds what is held between ticks.
	maxUnwritten = 5000
)

// tally is the counts since the one before it.
type tally struct {
	Time time.Time `json:"time"`
	api.Figures
}

// event is a command of the agent's, or a question of the owner's by its keyed digest.
type event struct {
	Time       time.Time `json:"time"`
	Turn       string    `json:"turn,omitempty"`
	Command    string    `json:"command,omitempty"`
	Dir        string    `json:"dir,omitempty"`
	Failed     bool      `json:"failed,omitempty"`
	Error      string    `json:"error,omitempty"`
	DurationMS int64     `json:"duration_ms,omitempty"`
	Question   string    `json:"question,omitempty"`
}

// activity is what the hooks have seen since the last tick. A turn never waits for the disk on its account.
type activity struct {
	tally     *tally
	events    []event
	skillUses map[string]int
	// questions gives the text of a digest. It is never written, since the owner may have it forgotten.
	questions map[string]string
}

func (b *beat) watch(change func(*activity)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.watched[b.caller.Agent] == nil {
		b.watched[b.caller.Agent] = &activity{skillUses: map[string]int{}, questions: map[string]string{}}
	}
	change(b.watched[b.caller.Agent])
}

func (b *beat) count(change func(*tally)) {
	b.watch(func(a *activity) {
		if a.tally == nil {
			a.tally = &tally{Figures: api.Figures{Tools: map[string]int{}, Jobs: map[api.Outcome]int{}}}
		}
		a.tally.Time = b.now
		change(a.tally)
	})
}

func (b *beat) note(e event) {
	b.watch(func(a *activity) {
		if e.Time = b.now; len(a.events) < maxUnwritten {
			a.events = append(a.events, e)
		}
	})
}

func (b *beat) flush() error {
	var seen activity
	b.watch(func(a *activity) {
		seen, *a = *a, activity{skillUses: map[string]int{}, questions: a.questions}
	})
	var err error
	if seen.tally != nil {
		err = b.locked(func() error {
			return errors.Join(durable.AppendBounded(b.path(talliesFile), maxLogBytes, seen.tally), durable.AppendBounded(b.path(eventsFile), maxLogBytes, seen.events...))
		})
	}
	if len(seen.skillUses) == 0 {
		return err
	}
	return errors.Join(err, b.updateLearned(func(l *learned) {
		for folder, uses := range seen.skillUses {
			l.SkillUses[folder] += uses
		}
	}))
}

func (b *beat) tallies() ([]tally, error) {
	if err := b.flush(); err != nil {
		return nil, err
	}
	return durable.ReadLines[tally](b.path(talliesFile))
}

// eventsSince gives those of the last days.
func (b *beat) eventsSince(days int) ([]event, error) {
	events, err := durable.ReadLines[event](b.path(eventsFile))
	return slices.DeleteFunc(events, func(e event) bool { return !within(e.Time, b.now.AddDate(0, 0, -days), b.now) }), err
}

func within(t, after, until time.Time) bool { return t.After(after) && !t.After(until) }

func sum(tallies []tally, after, until time.Time) api.Figures {
	all := api.Figures{Tools: map[string]int{}, Jobs: map[api.Outcome]int{}}
	for _, t := range tallies {
		if !within(t.Time, after, until) {
			continue
		}
		all.Turns, all.Commands, all.FailedCommands = all.Turns+t.Turns, all.Commands+t.Commands, all.FailedCommands+t.FailedCommands
		all.Corrections, all.PollsEnded, all.ModelCalls = all.Corrections+t.Corrections, all.PollsEnded+t.PollsEnded, all.ModelCalls+t.ModelCalls
		for tool, calls := range t.Tools {
			all.Tools[tool] += calls
		}
		for outcome, runs := range t.Jobs {
			all.Jobs[outcome] += runs
		}
	}
	return all
}

// watchable is the owner in a direct chat. What others say or have run is not for the owner's reports.
func (b *beat) watchable() bool {
	return b.caller.Owner && b.caller.Audience == sdk.Direct && !b.caller.Incognito
}

func hashOf(text string) string { return fmt.Sprintf("%012x", xxhash.Sum64String(text)>>16) }

var (
	skillFile = words.NewPattern(`[^\s"']*[/\\]SKILL\.md\b`)
	wordsOnly = words.NewPattern(`[\s\pP]+`)
)

func (b *beat) onHeard(message sdk.Message) (none sdk.None, err error) {
	if b.watchable() && !b.caller.FromModel() {
		err = b.noteMessage(message.Text)
	}
	return none, err
}

func (b *beat) noteMessage(text string) error {
	const longestQuestion = 600
	b.count(func(t *tally) {
		t.Turns++
		if speech.IsCorrection(text) {
			t.Corrections++
		}
	})
	if len(text) > longestQuestion || !speech.IsQuestion(text) || !words.HasSubstance(text) {
		return nil
	}
	ring, err := b.keys.Ensure(b.ctx)
	if err != nil {
		return err
	}
	hash := ring.Sum(hashOf(wordsOnly().ReplaceAllString(words.Fold(text), "")))
	b.note(event{Question: hash})
	b.watch(func(a *activity) {
		if len(a.questions) >= maxQuestions {
			clear(a.questions)
		}
		a.questions[hash] = lang.Clip(lang.OneLine(redact.Secrets(text)), 80)
	})
	return nil
}

func (b *beat) onToolUse(use sdk.ToolUse) (none sdk.None, _ error) {
	if file := skillFile().FindString(use.Path + " " + use.Command); file != "" && (use.Tool == "read" || use.Tool == "exec") && !use.Failed {
		b.watch(func(a *activity) { a.skillUses[path.Base(path.Dir(strings.ReplaceAll(file, `\`, "/")))]++ })
	}
	if !b.watchable() {
		return none, nil
	}
	text := lang.Clip(redact.Secrets(use.Command), maxCommandCharacters)
	failed := use.Command != "" && command.Parse(text).Failed(use.ExitCode, use.Output)
	b.count(func(t *tally) {
		if t.Tools[lang.Clip(use.Tool, 60)]++; use.Command != "" {
			t.Commands++
		}
		if failed {
			t.FailedCommands++
		}
	})
	if use.Command != "" {
		e := event{Turn: hashOf(b.caller.Run), Command: text, Dir: use.Dir, Failed: failed, DurationMS: use.DurationMS}
		if failed {
			e.Error = run.Last(lang.OneLine(redact.Echoes(use.Output, redact.Values(use.Command))), 120)
		}
		b.note(e)
	}
	return none, nil
}

// stockPoll is all that OpenClaw sends when it has nothing to deliver. Any other wording, such as a checklist or a custom prompt, goes to the model.
var stockPoll = words.NewPattern(`^Follow the heartbeat monitor scratch context when provided\. Recurring tasks are automations;[^.\n]*\. Do not infer or repeat old tasks from prior chats\. ` +
	`(?:If nothing needs attention, reply NO_REPLY\.|Use heartbeat_respond to report the wake outcome\.[^\n]*)\s*(?:Current time: [^\n]*\s*)?(?:Reference UTC: [^\n]*\s*)?$`)

func (b *beat) onPoll(poll sdk.Poll) (sdk.Verdict, error) {
	idle := b.config.EndIdlePolls && !poll.HasEvents && stockPoll.In(poll.Text)
	if idle {
		b.count(func(t *tally) { t.PollsEnded++ })
	}
	return sdk.Verdict{Handled: idle}, nil
}
