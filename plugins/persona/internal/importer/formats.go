package importer

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// format is recognised by its name in its folder, damaged or not, and anywhere by keys that it alone has together.
type format struct {
	name         string
	folder, file string
	keys         []words.Pattern
	read         func(*oldFile)
}

func keys(expressions ...string) (patterns []words.Pattern) {
	for _, expression := range expressions {
		patterns = append(patterns, words.NewPattern(`(?i)`+expression))
	}
	return patterns
}

// formats are in the order in which their answers count: what the user was asked comes before what was inferred.
var formats = []format{
	{
		name: "agent-bootstrap set-up",
		file: "bootstrap_state.json",
		keys: keys(`"status"\s*:\s*"\s*(?:not_started|in_progress|completed)`, `"step"\s*:`, `"(?:role|style)"\s*:`),
		read: readSetup,
	},
	{
		name:   "agent-bootstrap index",
		folder: ".index",
		file:   "memory.json",
		keys:   keys(`"(?:total|important)_?memories"\s*:`, `"preferences"\s*:\s*\{`),
		read:   readIndex,
	},
	{
		name:   "agent-bootstrap preferences",
		folder: "memory",
		file:   "preferences.json",
		keys:   keys(`(?s)(?:"(?:communicationStyle|detailLevel|problemApproach|humor|empathy)"\s*:.*){2}`),
		read:   readPreferences,
	},
	{
		name:   "agent-bootstrap output preferences",
		folder: "memory",
		file:   "output_preferences.json",
		keys:   keys(`"use(?:Emoji|Markdown)"\s*:`, `"(?:style|detailLevel)"\s*:`),
		read:   readPreferences,
	},
	{
		name: "agent-bootstrap behaviour",
		file: "behavior_patterns.json",
		read: readBehaviour,
	},
	{
		name:   "agent-bootstrap mood",
		folder: "emotions",
		file:   "state.json",
		keys:   keys(`"energy"\s*:`, `"stress"\s*:`, `"(?:moodStreak|totalInteractions|lastUpdate)"\s*:`),
		read:   readMood,
	},
	{
		name:   "agent-bootstrap mood history",
		folder: "emotions",
		file:   "history.jsonl",
		keys:   keys(`"timestamp"\s*:`, `"event"\s*:\s*"(?:mood_change|level_up|decay|interaction)"`),
		read:   readHistory,
	},
	{
		name: switchesFormat,
		keys: keys(`\bplugins["']?\s*:`, `agent-bootstrap["']\s*:`),
		read: readSwitches,
	},
}

func (f format) recognises(path, start string) bool {
	if importer.Named(path, f.file) && (f.folder == "" || importer.Named(filepath.Dir(path), f.folder)) {
		return true
	}
	if f.keys == nil || strings.EqualFold(filepath.Ext(path), ".md") {
		return false
	}
	return !slices.ContainsFunc(f.keys, func(key words.Pattern) bool { return !key.In(start) })
}

// readAll finds and reads every old file.
func readAll(in sdk.Import, env sdk.Env, caller sdk.Caller, zone *time.Location) (files []*oldFile, err error) {
	const setup = "bootstrap_state.json"
	memory := filepath.Join(caller.Workspace, "memory")
	paths, err := importer.Find(in, []string{".json", ".jsonl"},
		filepath.Join(caller.Workspace, "agents", caller.Agent, setup),
		filepath.Join(env.Root, "agents", caller.Agent, setup),
		filepath.Join(caller.Workspace, setup),
		filepath.Join(memory, ".index", "memory.json"),
		filepath.Join(memory, "preferences.json"),
		filepath.Join(memory, "output_preferences.json"),
		filepath.Join(memory, "behavior_patterns.json"),
		filepath.Join(memory, "emotions"),
		env.ConfigFile)
	byFormat := make([][]*oldFile, len(formats))
	for _, path := range paths {
		start := importer.Peek(path)
		at := slices.IndexFunc(formats, func(f format) bool {
			if path == env.ConfigFile { // It may include the switches from another file.
				return f.name == switchesFormat
			}
			return f.recognises(path, start)
		})
		if at < 0 {
			continue
		}
		opened, ok := importer.Open(path, formats[at].name, caller.Lang)
		file := &oldFile{File: opened, agent: caller.Agent, zone: zone}
		if ok {
			formats[at].read(file)
		}
		if !file.isEmpty() {
			byFormat[at] = append(byFormat[at], file)
		}
	}
	return slices.Concat(byFormat...), err
}
