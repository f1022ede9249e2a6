// Package legacy reads agent-bootstrap's set-up, preferences, mood and switches. It writes nothing.
package legacy

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// File is an old file, read.
type File struct {
	*importer.File
	Answers []Answer
	// Setup is not_started, in_progress or completed, if the file says.
	Setup    string
	Mood     *Mood
	Settings []sdk.Setting

	agent string
	zone  *time.Location
}

// format is recognised by its name in its folder, damaged or not, and anywhere by keys that it alone has together.
type format struct {
	name         string
	folder, file string
	keys         []words.Pattern
	read         func(*File)
}

func keys(expressions ...string) (patterns []words.Pattern) {
	for _, expression := range expressions {
		patterns = append(patterns, words.NewPattern(`(?i)`+expression))
	}
	return patterns
}

// formats are in the order in which their answers count: what the user was asked comes before what was inferred.
var formats = []format{
	{"agent-bootstrap set-up", "", "bootstrap_state.json", keys(`"status"\s*:\s*"\s*(?:not_started|in_progress|completed)`, `"step"\s*:`, `"(?:role|style)"\s*:`), readSetup},
	{"agent-bootstrap index", ".index", "memory.json", keys(`"(?:total|important)_?memories"\s*:`, `"preferences"\s*:\s*\{`), readIndex},
	{"agent-bootstrap preferences", "memory", "preferences.json", keys(`(?s)(?:"(?:communicationStyle|detailLevel|problemApproach|humor|empathy)"\s*:.*){2}`), readPreferences},
	{"agent-bootstrap output preferences", "memory", "output_preferences.json", keys(`"use(?:Emoji|Markdown)"\s*:`, `"(?:style|detailLevel)"\s*:`), readPreferences},
	{"agent-bootstrap behaviour", "", "behavior_patterns.json", nil, readBehaviour},
	{"agent-bootstrap mood", "emotions", "state.json", keys(`"energy"\s*:`, `"stress"\s*:`, `"(?:moodStreak|totalInteractions|lastUpdate)"\s*:`), readMood},
	{"agent-bootstrap mood history", "emotions", "history.jsonl", keys(`"timestamp"\s*:`, `"event"\s*:\s*"(?:mood_change|level_up|decay|interaction)"`), readHistory},
	{switchesFormat, "", "", keys(`\bplugins["']?\s*:`, `agent-bootstrap["']\s*:`), readSwitches},
}

func (f format) recognises(path, start string) bool {
	if importer.Named(path, f.file) && (f.folder == "" || importer.Named(filepath.Dir(path), f.folder)) {
		return true
	}
	return f.keys != nil && !strings.EqualFold(filepath.Ext(path), ".md") && !slices.ContainsFunc(f.keys, func(key words.Pattern) bool { return !key.In(start) })
}

// Read finds and reads every old file.
func Read(in sdk.Import, env sdk.Env, caller sdk.Caller, zone *time.Location) (files []*File, err error) {
	const setup = "bootstrap_state.json"
	memory := filepath.Join(caller.Workspace, "memory")
	paths, err := importer.Find(in, []string{".json", ".jsonl"},
		filepath.Join(caller.Workspace, "agents", caller.Agent, setup), filepath.Join(env.Root, "agents", caller.Agent, setup), filepath.Join(caller.Workspace, setup),
		filepath.Join(memory, ".index", "memory.json"), filepath.Join(memory, "preferences.json"), filepath.Join(memory, "output_preferences.json"),
		filepath.Join(memory, "behavior_patterns.json"), filepath.Join(memory, "emotions"), env.ConfigFile)
	byFormat := make([][]*File, len(formats))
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
		file := &File{File: opened, agent: caller.Agent, zone: zone}
		if ok {
			formats[at].read(file)
		}
		if file.Mood != nil || len(file.Answers)+len(file.Setup)+len(file.Settings)+len(file.Unread)+len(file.Note) > 0 {
			byFormat[at] = append(byFormat[at], file)
		}
	}
	return slices.Concat(byFormat...), err
}

// object is a JSON object whose keys are taken one by one, so that the rest can be named.
type object map[string]json.RawMessage

// take removes a key in any letter case, with or without underscores. It gives its value as text, "" for null.
func (o object) take(key string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !strings.EqualFold(strings.ReplaceAll(name, "_", ""), key) {
			continue
		}
		var value string
		if json.Unmarshal(o[name], &value) != nil {
			value = string(o[name])
		}
		if delete(o, name); strings.TrimSpace(value) != "" {
			text = strings.TrimSpace(value)
		}
	}
	return text
}

// nameTheRest names the keys that were not taken, other than those that only kept the old tool's books.
func (f *File) nameTheRest(o object, books ...string) {
	for _, key := range books {
		o.take(key)
	}
	f.NoCounterpart(slices.Sorted(maps.Keys(o))...)
}

// NoCounterpart names in the Note what Ganglion has no place for.
func (f *File) NoCounterpart(names ...string) {
	if len(names) > 0 {
		f.Remark(lang.T("No counterpart in Ganglion: %s.", "Ganglion 中没有对应项：%s。", lang.Clip(strings.Join(names, ", "), 300)))
	}
}

// lineOf is the first line that has a key, or 0.
func (f *File) lineOf(key string) int {
	for number, line := range f.Lines() {
		if strings.Contains(strings.ToLower(strings.ReplaceAll(line, "_", "")), strings.ToLower(key)) {
			return number
		}
	}
	return 0
}
