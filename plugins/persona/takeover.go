package persona

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/importer"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/legacy"
	"ganglion/plugins/persona/mood"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	// oldWords are the old tool's values that no answer of a person's would use.
	oldWords = map[string]map[string]string{
		"approach": {"direct": "act", "stepbystep": "plan", "systematic": "plan"},
		"detail":   {"low": "brief", "minimal": "brief", "moderate": "normal", "balanced": "normal", "high": "thorough"},
	}
	longestAnswer = map[string]int{"name": 40, "role": 80, "emoji": 16, "user": 40}
	negation      = words.NewPattern(`[不别]|\b(?:no|not|non|less|never)\b`)
	menuNumber    = words.NewPattern(`^\d$`)
	oldIdentity   = words.NewPattern(`(?im)^[\s*+-]*(?:role|角色)[\s*]*[:：]`)
)

func (c *call) onImport(in sdk.Import) (result sdk.Imported, err error) {
	files, err := legacy.Read(in, c.env, c.caller, c.zone)
	if err != nil {
		return result, err
	}
	files = append(files, c.oldIdentity(in.From)...)
	if slices.ContainsFunc(files, func(f *legacy.File) bool { return len(f.Answers)+len(f.Setup) > 0 }) {
		if err := c.importProfile(files, in.DryRun); err != nil {
			return result, err
		}
	}
	if moods := slices.DeleteFunc(slices.Clone(files), func(f *legacy.File) bool { return f.Mood == nil }); len(moods) > 0 {
		if err := c.importMoods(moods, in.DryRun); err != nil {
			return result, err
		}
	}
	for _, file := range files {
		result.Sources, result.Settings = append(result.Sources, file.Report()), append(result.Settings, file.Settings...)
	}
	return result, nil
}

// oldIdentity reads the IDENTITY.md of another workspace. The agent's own is read on every use, and needs no import.
func (c *call) oldIdentity(from string) []*legacy.File {
	path := from
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		path = filepath.Join(from, identityFile)
	}
	p := identityIn(path)
	isOne := filepath.Base(path) == identityFile || strings.EqualFold(filepath.Ext(path), ".md") && oldIdentity.In(importer.Peek(path))
	isLive := importer.Same(path, filepath.Join(c.caller.Workspace, identityFile))
	if p.Name == "" || !isOne || isLive && path != from {
		return nil
	}
	opened, _ := importer.Open(path, identityFile, c.caller.Lang) // It has just been read.
	file := &legacy.File{File: opened}
	for _, q := range questions {
		if value := *q.field(&p); value != "" {
			file.Answers = append(file.Answers, legacy.Answer{Question: q.key, Key: q.key, Value: value})
		}
	}
	return []*legacy.File{file}
}

func (c *call) importProfile(files []*legacy.File, dryRun bool) error {
	take := func(s *stored) {
		before := len(s.Imported)
		for _, file := range files {
			for _, answer := range file.Answers {
				c.takeAnswer(s, file, answer)
			}
		}
		c.takeStatus(s, files, len(s.Imported) > before)
	}
	if !dryRun {
		_, err := c.update(take)
		return err
	}
	s, err := c.load()
	if err == nil {
		take(s)
	}
	return err
}

// takeAnswer fills a field that is empty, and that no import has filled before a reset emptied it.
func (c *call) takeAnswer(s *stored, file *legacy.File, answer legacy.Answer) {
	q, value := understood(answer)
	if value == "" {
		file.NoCounterpart(answer.Key + " = " + lang.Clip(redact.Secrets(lang.OneLine(answer.Value)), 40))
		return
	}
	set := merged(s.Profile, c.fromFiles())
	set.Style = cmp.Or(set.Style, c.config.Output.Style)
	current := *q.field(&set)
	isNew := current == "" && !slices.Contains(s.Imported, q.key)
	if file.Count(isNew); isNew {
		*q.field(&s.Profile), s.Imported = value, append(s.Imported, q.key)
	} else if current != "" && current != value {
		file.Remark(lang.T("%s is %q already, and stays so.", "%s 已经是 %q，保持不变。", q.key, current))
	}
}

// takeStatus ends the set-up for an agent that had an identity, and otherwise leaves it to be resumed after the last answer.
func (c *call) takeStatus(s *stored, files []*legacy.File, answered bool) {
	reached := func(status string) bool {
		return slices.ContainsFunc(files, func(f *legacy.File) bool { return f.Setup == status })
	}
	begunByImport := s.Status == inProgress && s.Lang == ""
	switch p := merged(s.Profile, c.fromFiles()); {
	case s.Status != notStarted && !begunByImport, s.Status == notStarted && !answered && len(s.Imported) > 0:
	case reached(completed) || answered && p.Name != "" && !reached(inProgress):
		s.Status, s.Step, s.Offered = completed, 0, true
	case answered:
		s.Status, s.Step = inProgress, max(0, slices.IndexFunc(questions, func(q question) bool { return *q.field(&p) == "" }))
		files[slices.IndexFunc(files, func(f *legacy.File) bool { return f.Imported > 0 })].Remark(lang.T("Say “set up persona” to finish the set-up.", "说“设置人设”即可完成设置。"))
	}
}

// understood gives an old answer as one of ours, or "" where that would be a guess, as the number or letter of an old menu would.
func understood(answer legacy.Answer) (question, string) {
	named := func(key string) question {
		return questions[slices.IndexFunc(questions, func(q question) bool { return q.key == key })]
	}
	q := named(answer.Question)
	switch {
	case q.options == nil && (menuNumber.In(answer.Value) || redact.HasSecret(answer.Value)):
		return q, ""
	case q.options == nil:
		return q, lang.Clip(lang.OneLine(answer.Value), longestAnswer[q.key])
	case q.key == "style" && q.optionIn(answer.Value) == "":
		q = named("detail") // The old styles include "concise" and "detailed".
		if oldWords[q.key][words.Fold(answer.Value)] != "" {
			return q, ""
		}
	}
	return q, q.optionIn(answer.Value)
}

// optionIn gives the option whose sign comes first in a text.
func (q question) optionIn(text string) (value string) {
	text = " " + strings.NewReplacer("_", " ", "-", " ").Replace(words.Fold(text))
	if negation.In(text) {
		return ""
	}
	value, first := oldWords[q.key][strings.ReplaceAll(text, " ", "")], len(text)
	for _, o := range q.options {
		for sign := range strings.FieldsSeq(o.signs) {
			if lang.Of(sign) == lang.English {
				sign = " " + sign
			}
			if at := strings.Index(text, sign); at >= 0 && at < first {
				value, first = o.value, at
			}
		}
	}
	return value
}

func (c *call) importMoods(files []*legacy.File, dryRun bool) error {
	take := func(state mood.State) mood.State {
		for _, file := range files {
			state = c.takeMood(state, file)
		}
		return state
	}
	if !dryRun {
		return c.changeMood(take)
	}
	state, err := c.loadMood()
	take(state)
	return err
}

// takeMood adds the old XP, once. It takes the figures only while nothing has moved Ganglion's own.
func (c *call) takeMood(state mood.State, file *legacy.File) mood.State {
	old, isUnmoved := file.Mood, !state.Imported && len(state.History) == 0
	gained := max(0, old.XP-state.ImportedXP)
	if file.Count(isUnmoved || gained > 0); isUnmoved {
		state = state.From(old.Energy, old.Connection, old.Stress, cmp.Or(old.At, c.now)).After(c.now)
	} else if !state.Imported {
		file.Remark(lang.T("The present mood stays; only the XP is added.", "当前的情绪保持不变，只累加经验。"))
	}
	state.XP, state.ImportedXP, state.Imported = state.XP+gained, state.ImportedXP+gained, true
	return state
}
