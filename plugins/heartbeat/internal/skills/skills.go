// Package skills finds the installed skills as OpenClaw does, says what each lacks, and ranks them.
package skills

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/run/command"
	"ganglion/kit/vector"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/learned"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// embedEvery spares the Gateway a scan of every skill's folder on each tick.
	embedEvery = 10 * time.Minute

	mostUnused = 10
	// interestDays is how far back memories and commands count as interests.
	interestDays = 30
)

// A Library is the skills that one agent has.
type Library struct {
	Host     sdk.Host
	OpenClaw config.Paths
	Learned  learned.Store
	Activity *activity.Recorder
	Topics   []string
	// VectorsDir holds the skills' vectors, and Embedder is sdk.Env's.
	VectorsDir string
	Embedder   string

	// allEmbedded is when every skill was last seen to have a vector.
	allEmbedded atomic.Pointer[time.Time]
}

// Inventory is what a scan found.
type Inventory struct {
	Skills []Skill // By name.
	// Note says which skills could not be looked for, if any.
	Note lang.Text
}

// where gives the skills that pass a test, as the operations show them.
func (i Inventory) where(keep func(api.Skill) bool) []api.Skill {
	kept := []api.Skill{}
	for _, skill := range i.Skills {
		if keep(skill.Skill) {
			kept = append(kept, skill.Skill)
		}
	}
	return kept
}

func (i Inventory) catalog() catalog {
	return newCatalog(i.where(func(api.Skill) bool { return true }))
}

// Scan reads every skill, with how often it was used. With an error it still gives what it found.
func (l *Library) Scan(ctx context.Context, caller sdk.Caller) (Inventory, error) {
	openclaw, configErr := config.LoadFrom(l.OpenClaw)
	flushErr := l.Activity.Flush(ctx)
	record, readErr := l.Learned.Read()
	found := scan(openclaw, caller.Agent, caller.Workspace)
	for i, skill := range found.Skills {
		found.Skills[i].Uses = record.SkillUses[filepath.Base(skill.Path)]
	}
	return found, errors.Join(configErr, flushErr, readErr)
}

// List gives the skills of a category, or all of them for "".
func (l *Library) List(ctx context.Context, caller sdk.Caller, category string) (api.SkillList, error) {
	found, err := l.Scan(ctx, caller)
	listed := found.where(func(s api.Skill) bool { return category == "" || s.Category == category })
	return api.SkillList{Skills: listed, Note: found.Note.In(caller.Lang)}, err
}

// Similar ranks the skills by a request, or by the skill that it names.
func (l *Library) Similar(ctx context.Context, caller sdk.Caller, in api.SimilarInput) (api.SkillRanking, error) {
	found, err := l.Scan(ctx, caller)
	all := found.catalog()
	vectors := all.corpus(l.VectorsDir, l.Embedder).Cache
	embedQuery := func(text string) vector.Vector { return vectors.Ask(ctx, l.Host, caller, text) }
	ranking := api.SkillRanking{Results: all.similar(in.Text, in.Limit, vectors, embedQuery)}

	isNamed := func(s api.Skill) bool { return strings.EqualFold(s.Name, strings.TrimSpace(in.Text)) }
	if named := found.where(isNamed); len(named) > 0 && !slices.ContainsFunc(ranking.Results, isNamed) {
		note := lang.T("%s is an installed skill. It is left out, and only others like it are listed.",
			"%s 是已安装的技能。这里不含它本身，只列出与它相似的其他技能。", named[0].Name)
		ranking.Note = note.In(caller.Lang)
	}
	return ranking, err
}

// NeverUsed leaves out plugins' skills, whose tools and hooks work without the skill being read.
func NeverUsed(skill api.Skill) bool {
	return skill.Uses == 0 && !skill.Disabled && skill.Source != fromPlugin
}

// Unused gives the skills never seen in use that bear on the user's interests.
func (l *Library) Unused(ctx context.Context, caller sdk.Caller, now time.Time) (api.SkillRanking, error) {
	found, scanErr := l.Scan(ctx, caller)
	interests, err := l.interests(ctx, caller, now)
	relevant := newCatalog(found.where(NeverUsed)).relevant(interests)
	return api.SkillRanking{Results: relevant[:min(len(relevant), mostUnused)]}, errors.Join(scanErr, err)
}

// interests are the user's topics, their recent memories, and the programs that the agent has run.
func (l *Library) interests(ctx context.Context, caller sdk.Caller, now time.Time) ([]string, error) {
	interests := slices.Clone(l.Topics)
	recent, _ := memory.Recent.Call(ctx, l.Host, caller, memory.RecentInput{Days: interestDays}) // Memory may be off.
	for _, m := range recent.Results {
		interests = append(interests, m.Text)
	}
	events, err := l.Activity.Events(activity.LastDays(interestDays, now))
	for _, e := range events {
		if program := command.Parse(e.Command).Program(); program != "" && !slices.Contains(interests, program) {
			interests = append(interests, program)
		}
	}
	return interests, err
}

// Embed gets vectors for the skills that lack one.
func (l *Library) Embed(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) (sdk.Coverage, error) {
	if last := l.allEmbedded.Load(); last != nil && in.Background && time.Since(*last) < embedEvery {
		slog.Debug("the skills are not scanned, since each had a vector a short while ago")
		return sdk.Coverage{}, nil
	}
	found, err := l.Scan(ctx, caller)
	if err != nil {
		return sdk.Coverage{}, err
	}
	corpus := found.catalog().corpus(l.VectorsDir, l.Embedder)
	kind := lang.T("skills", "技能")
	// Count first: this cache is opened anew each time, and would check the model each time.
	count, err := corpus.CatchUp(ctx, l.Host, caller, sdk.CatchUp{CountOnly: true}, kind)
	if in.Background && count.Waiting == 0 {
		l.allEmbedded.Store(new(time.Now()))
		return count, err
	}
	return corpus.CatchUp(ctx, l.Host, caller, in, kind)
}
