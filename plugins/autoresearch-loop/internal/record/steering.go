package record

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/lang"
)

// What a run holds of each. The oldest guidance and the last ideas make way.
const (
	MaxGuidance    = 5
	maxIdeas       = 30
	ideaCharacters = 200
)

// Only the process with the lease may write a run's record. Others leave their steering in an inbox, a file for each.
func (r *Record) inbox() string { return filepath.Join(r.dir, "inbox") }

// LeaveSteering stores a request for whoever drives the run next, and applies it to this copy.
func (r *Record) LeaveSteering(in api.SteerInput) error {
	in.Which = api.Which{}
	in.Text = lang.OneLine(redact.Secrets(in.Text))
	for i, idea := range in.Idea {
		in.Idea[i] = redact.Secrets(idea)
	}
	r.steer(in)
	name := fmt.Sprintf("%020d-%s.json", time.Now().UnixNano(), rand.Text()[:4])
	return durable.WriteDocument(filepath.Join(r.inbox(), name), in)
}

// TakeInSteering applies what waits in the inbox, and gives those files. Delete them once the record is saved.
// Applying one twice changes nothing more.
func (r *Record) TakeInSteering() (files []string) {
	entries, _ := os.ReadDir(r.inbox()) // Most runs have none.
	for _, entry := range entries {
		file := filepath.Join(r.inbox(), entry.Name())
		var in api.SteerInput
		if durable.IsLeftover(entry.Name()) {
			continue
		}
		if found, _ := durable.ReadDocument(file, formatVersion, &in); found { // The driver may have just taken it.
			r.steer(in)
			files = append(files, file)
		}
	}
	return files
}

func (r *Record) steer(in api.SteerInput) {
	if in.Clear {
		r.Guidance = nil
		r.Ideas = nil
	}
	if in.Text != "" && !slices.Contains(r.Guidance, in.Text) {
		all := slices.Concat(r.Guidance, []string{in.Text})
		r.Guidance = all[max(0, len(all)-MaxGuidance):]
	}
	r.Ideas = distinctIdeas(in.Idea, r.Ideas)
	s := &r.Settings
	s.MaxIterations = cmp.Or(in.MaxIterations, s.MaxIterations)
	s.Plateau = cmp.Or(in.Plateau, s.Plateau)
	s.MaxRuns = cmp.Or(in.MaxRuns, s.MaxRuns)
	s.MaxMinutes = cmp.Or(in.MaxMinutes, s.MaxMinutes)
	s.MaxTokens = cmp.Or(in.MaxTokens, s.MaxTokens)
	s.MaxCost = cmp.Or(in.MaxCost, s.MaxCost)
	r.Unset.MaxIterations = r.Unset.MaxIterations && in.MaxIterations == 0
	r.Unset.Plateau = r.Unset.Plateau && in.Plateau == 0
	if in.MaxRuns > 0 {
		r.LiftLimits(in.MaxRuns)
	} else if r.Outlook != nil && r.Outlook.Screens {
		r.LiftLimits(int(in.MaxMinutes * r.RunsPerMinute))
	}
}

// LiftLimits lets a budget of runs decide when the run ends, in place of the limits that nobody gave.
func (r *Record) LiftLimits(runs int) {
	const mostAttempts = 1000
	s := &r.Settings
	if r.Unset.MaxIterations {
		s.MaxIterations = max(s.MaxIterations, min(mostAttempts, runs))
	}
	if r.Unset.Plateau {
		s.Plateau = max(s.Plateau, s.MaxIterations)
	}
}

// AddIdeas puts ideas at the end of the backlog.
func (r *Record) AddIdeas(ideas ...string) { r.Ideas = distinctIdeas(r.Ideas, ideas) }

// ReturnIdea puts one at its front.
func (r *Record) ReturnIdea(idea string) { r.Ideas = distinctIdeas([]string{idea}, r.Ideas) }

// TakeIdea removes the first idea, and gives it or "".
func (r *Record) TakeIdea() (idea string) {
	if len(r.Ideas) > 0 {
		idea = r.Ideas[0]
		r.Ideas = r.Ideas[1:]
	}
	return idea
}

func distinctIdeas(first, then []string) (ideas []string) {
	for _, idea := range slices.Concat(first, then) {
		idea = lang.Clip(lang.OneLine(idea), ideaCharacters)
		isKnown := slices.ContainsFunc(ideas, func(other string) bool { return strings.EqualFold(other, idea) })
		if idea != "" && !isKnown && len(ideas) < maxIdeas {
			ideas = append(ideas, idea)
		}
	}
	return ideas
}
