// Package agenda gathers what is coming for the owner: reminders, dated memories, anniversaries and open tasks.
package agenda

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/reminders"
	"ganglion/plugins/heartbeat/internal/timing"
	memory "ganglion/plugins/memory-system/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A Keeper reads one agent's agenda.
type Keeper struct {
	Host      sdk.Host
	Reminders reminders.Book
}

// Read gives the agenda of some days from today. A source that cannot be read is named in it, and one that is turned off is not.
func (k Keeper) Read(ctx context.Context, caller sdk.Caller, now time.Time, days int) api.Agenda {
	agenda := api.Agenda{Entries: []api.Entry{}}
	add := func(entries []api.Entry, err error) {
		agenda.Entries = append(agenda.Entries, entries...)
		if err != nil && !sdk.HasCode(err, sdk.Disabled) {
			agenda.Problems = append(agenda.Problems, sdk.Explain(err, caller.Lang).Message)
		}
	}
	add(k.Reminders.Coming(caller, now, when.Midnight(now).AddDate(0, 0, days)))
	add(k.memories(ctx, caller, now, days))
	slices.SortStableFunc(agenda.Entries, func(a, b api.Entry) int { return cmp.Compare(a.Day+a.Time, b.Day+b.Time) })
	add(k.openTasks(ctx, caller))
	agenda.Text = render(agenda, now, days).In(caller.Lang)
	return agenda
}

func (k Keeper) memories(ctx context.Context, caller sdk.Caller, now time.Time, days int) (entries []api.Entry, _ error) {
	dated, err := memory.Dated.Call(ctx, k.Host, caller, memory.DatedInput{From: now.Format(time.DateOnly), Days: days})
	for _, m := range dated.Entries {
		entries = append(entries, entryOf(m, caller.Lang, now))
	}
	return entries, err
}

// relative are the words that mean another day by the time that they are read.
var relative = words.NewPattern(`[今明后][天晚早]|[下这本]个?(?:周|星期|礼拜|月)|[天周]后|\b(?:today|tonight|tomorrow|next|this|in \w+ (?:day|week)s?)\b`)

func entryOf(m memory.DatedMemory, language lang.Code, now time.Time) api.Entry {
	entry := api.Entry{Kind: api.EntryMemory, ID: m.ID, Text: lang.OneLine(m.Text), Day: m.Day}
	if m.Yearly {
		entry.Kind = api.EntryAnniversary
	}
	said, folded := m.Time.In(now.Location()), words.Fold(m.Text)
	if relative.In(folded) && !when.Midnight(said).Equal(when.Midnight(now)) {
		entry.Note = lang.Text{English: said.Format("said on 2 Jan"), Chinese: said.Format("1月2日说的")}.In(language)
	}
	for _, p := range timing.Find(folded, said) {
		due, doubt := p.Resolve(when.Midnight(said), folded)
		if p.Has(timing.Clock) && doubt == 0 && due.At.Format(time.DateOnly) == m.Day {
			entry.Time = due.At.Format("15:04")
		}
	}
	return entry
}

func (k Keeper) openTasks(ctx context.Context, caller sdk.Caller) (entries []api.Entry, _ error) {
	list, err := tasks.List.Call(ctx, k.Host, caller, tasks.ListInput{All: true})
	for _, task := range list.Tasks {
		if task.Status == tasks.Open || task.Status == tasks.Blocked {
			entries = append(entries, api.Entry{Kind: api.EntryTask, ID: task.ID, Text: lang.Clip(task.Title, 80)})
		}
	}
	return entries, err
}

// followUpDays is how long after its day a plan is still worth asking about.
const followUpDays = 3

// Passed gives the plans of the last days, the latest first. A record of what had already happened is no plan.
func (k Keeper) Passed(ctx context.Context, caller sdk.Caller, now time.Time) (entries []api.Entry, _ error) {
	from := now.AddDate(0, 0, -followUpDays).Format(time.DateOnly)
	dated, err := memory.Dated.Call(ctx, k.Host, caller, memory.DatedInput{From: from, Days: followUpDays})
	for _, m := range slices.Backward(dated.Entries) {
		entry := entryOf(m, caller.Lang, now)
		said := m.Time.In(now.Location())
		wasAhead := said.Format(time.DateOnly) < m.Day || said.Format(time.DateOnly) == m.Day && said.Format("15:04") < entry.Time
		if wasAhead && !m.Yearly && !slices.Contains(m.Tags, memory.TagPreference) {
			entries = append(entries, entry)
		}
	}
	return entries, err
}
