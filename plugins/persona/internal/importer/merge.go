package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/mood"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/sdk/lang"
)

var (
	// oldValues are the old tool's values that no answer of a person's would use.
	oldValues = map[*profile.Field]map[string]string{
		profile.Approach: {"direct": "act", "stepbystep": "plan", "systematic": "plan"},
		profile.Detail:   {"low": "brief", "minimal": "brief", "moderate": "normal", "balanced": "normal", "high": "thorough"},
	}
	longestValue = map[*profile.Field]int{profile.Name: 40, profile.Role: 80, profile.Emoji: 16, profile.User: 40}
	negation     = words.NewPattern(`[不别]|\b(?:no|not|non|less|never)\b`)
	menuNumber   = words.NewPattern(`^\d$`)
)

// mergeProfile takes the old answers into a record. known is what the workspace and the config say already.
func mergeProfile(record *profile.Record, known api.Profile, files []*oldFile) {
	before := len(record.Imported)
	for _, file := range files {
		for _, answer := range file.answers {
			mergeAnswer(record, known, file, answer)
		}
	}
	mergeStatus(record, known, files, len(record.Imported) > before)
}

// mergeAnswer fills a field that is empty, and that no import has filled before a reset emptied it.
func mergeAnswer(record *profile.Record, known api.Profile, file *oldFile, answer oldAnswer) {
	field, value := translate(answer)
	if value == "" {
		file.noCounterpart(answer.key + " = " + lang.Clip(redact.Secrets(lang.OneLine(answer.value)), 40))
		return
	}
	current := cmp.Or(field.Of(record.Profile), field.Of(known))
	isNew := current == "" && !slices.Contains(record.Imported, field.Key)
	file.Count(isNew)
	if isNew {
		field.Set(&record.Profile, value)
		record.Imported = append(record.Imported, field.Key)
	} else if current != "" && current != value {
		file.Remark(lang.T("%s is %q already, and stays so.", "%s 已经是 %q，保持不变。", field.Key, current))
	}
}

// mergeStatus ends the set-up for an agent that had an identity, and otherwise leaves it to be resumed after the last answer.
func mergeStatus(record *profile.Record, known api.Profile, files []*oldFile, answered bool) {
	begunByImport := record.Status == profile.InProgress && record.Lang == ""
	begunByOwner := record.Status != profile.NotStarted && !begunByImport
	wasReset := record.Status == profile.NotStarted && !answered && len(record.Imported) > 0
	if begunByOwner || wasReset {
		return
	}
	reached := func(status string) bool {
		return slices.ContainsFunc(files, func(f *oldFile) bool { return f.status == status })
	}
	// A style in the config is only a default, so the set-up still asks for one.
	known.Style = ""
	p := profile.Merge(record.Profile, known)
	switch {
	case reached(profile.Completed) || answered && p.Name != "" && !reached(profile.InProgress):
		record.Complete()
	case answered:
		record.Status = profile.InProgress
		record.Step = max(0, slices.IndexFunc(profile.Fields, func(field *profile.Field) bool { return field.Of(p) == "" }))
		first := files[slices.IndexFunc(files, func(f *oldFile) bool { return f.Imported > 0 })]
		first.Remark(lang.T("Say “set up persona” to finish the set-up.", "说“设置人设”即可完成设置。"))
	}
}

// translate gives an old answer as one of ours, or "" where that would be a guess, as the number or letter of an old menu would.
func translate(answer oldAnswer) (*profile.Field, string) {
	field := answer.field
	switch {
	case field.Options == nil && (menuNumber.In(answer.value) || redact.HasSecret(answer.value)):
		return field, ""
	case field.Options == nil:
		return field, lang.Clip(lang.OneLine(answer.value), longestValue[field])
	case field == profile.Style && optionIn(field, answer.value) == "":
		field = profile.Detail // The old styles include "concise" and "detailed".
		if oldValues[field][words.Fold(answer.value)] != "" {
			return field, ""
		}
	}
	return field, optionIn(field, answer.value)
}

// optionIn gives the field's option whose sign comes first in a text.
func optionIn(field *profile.Field, text string) string {
	text = " " + strings.NewReplacer("_", " ", "-", " ").Replace(words.Fold(text))
	if negation.In(text) {
		return ""
	}
	value := oldValues[field][strings.ReplaceAll(text, " ", "")]
	first := len(text)
	for _, option := range field.Options {
		for sign := range strings.FieldsSeq(option.Signs) {
			if lang.Of(sign) == lang.English {
				sign = " " + sign
			}
			if at := strings.Index(text, sign); at >= 0 && at < first {
				value = option.Value
				first = at
			}
		}
	}
	return value
}

// mergeMood adds the old XP, once. It takes the figures only while nothing has moved Ganglion's own.
func mergeMood(state *mood.State, file *oldFile, now time.Time) {
	old := file.mood
	isUnmoved := !state.Imported && len(state.History) == 0
	gained := max(0, old.xp-state.ImportedXP)
	file.Count(isUnmoved || gained > 0)
	if isUnmoved {
		state.SetFigures(old.energy, old.connection, old.stress, cmp.Or(old.at, now))
		state.Fade(now)
	} else if !state.Imported {
		file.Remark(lang.T("The present mood stays; only the XP is added.", "当前的情绪保持不变，只累加经验。"))
	}
	state.XP += gained
	state.ImportedXP += gained
	state.Imported = true
}
