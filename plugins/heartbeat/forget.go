package heartbeat

import (
	"errors"
	"maps"
	"slices"

	"ganglion/kit/erasure"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
)

// onForget leaves a job that holds the words to the owner, since it would not run the same without them.
func (b *beat) onForget(in sdk.Erasure) (left sdk.Leftovers, _ error) {
	phrases := erasure.All(in)
	left.Places = b.jobsHolding(phrases)
	if in.Outdated {
		return left, nil
	}
	b.watch(func(a *activity) {
		maps.DeleteFunc(a.questions, func(_, text string) bool { return phrases.In(text) })
		for i, e := range a.events {
			a.events[i].Command, a.events[i].Dir, a.events[i].Error = phrases.Mask(e.Command), phrases.Mask(e.Dir), phrases.Mask(e.Error)
		}
	})
	if !b.hasFiles() {
		return left, nil
	}
	return left, errors.Join(b.upgradeFiles(), b.closeProposals(phrases), b.scrubLogs(phrases))
}

func (b *beat) jobsHolding(phrases erasure.Phrases) (places []string) {
	if phrases.InFile(b.path(checklistFile)) {
		places = append(places, b.path(checklistFile))
	}
	for _, j := range b.config.Jobs {
		if slices.ContainsFunc([]string{j.Name, j.Prompt, j.Command, j.If, j.Check}, phrases.In) {
			places = append(places, "heartbeat.jobs: "+phrases.Mask(j.Name))
		}
	}
	return places
}

func (b *beat) scrubLogs(phrases erasure.Phrases) error {
	return b.locked(func() error {
		return errors.Join(
			phrases.Scrub(b.path(eventsFile), "command", "dir", "error"),
			phrases.Scrub(b.path(historyFile), "job", "command", "output", "reason"),
			phrases.Scrub(b.path(stateFile), "held", "reason"),
		)
	})
}

func (b *beat) closeProposals(phrases erasure.Phrases) error {
	holds := func(p api.Proposal) bool {
		return slices.ContainsFunc([]string{p.Title, p.Evidence, p.Script, p.Source}, phrases.In)
	}
	if l, err := b.loadLearned(); err != nil || !slices.ContainsFunc(l.Open, holds) {
		return err
	}
	return b.updateLearned(func(l *learned) {
		for at := len(l.Open) - 1; at >= 0; at-- {
			if holds(l.Open[at]) {
				l.close(at)
			}
		}
	})
}
