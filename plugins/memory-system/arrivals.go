package memory

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/legacy"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk/lang"
)

// shortestSecret keeps a P0 memory of a character or two from sealing every record that has them.
const shortestSecret = 4

// arrival is an old memory on its way in. Memories go by their text: the old ids are short, and two stores can share one.
type arrival struct {
	store.Record
	old       legacy.Memory
	file      *legacy.File
	canonical string
	archived  bool
}

// keepLatestPreferences goes by order within a file, and by time between files.
func (t *takeover) keepLatestPreferences() {
	latest := map[string]*arrival{}
	for _, a := range t.arrivals {
		name := words.Fold(a.old.Preference)
		if best := latest[name]; best == nil || best.file == a.file || !a.Time.Before(best.Time) {
			latest[name] = a
		}
	}
	t.arrivals = slices.DeleteFunc(t.arrivals, func(a *arrival) bool {
		best := latest[words.Fold(a.old.Preference)]
		if a.old.Preference == "" || a == best {
			return false
		}
		if a.file.Count(false); a.canonical != best.canonical {
			a.file.Remark(lang.T("Of each preference only the latest value is taken.", "每项偏好只取最新的值。"))
		}
		return true
	})
}

// mergeRepeats makes one record of those that say the same, at the strictest of their levels.
func (t *takeover) mergeRepeats() {
	firsts := map[string]*arrival{}
	isPreview := func(a *arrival) bool { return a.old.Preview }
	wholes := slices.DeleteFunc(slices.Clone(t.arrivals), isPreview)
	t.arrivals = append(wholes, slices.DeleteFunc(t.arrivals, func(a *arrival) bool { return !isPreview(a) })...)
	t.arrivals = slices.DeleteFunc(t.arrivals, func(a *arrival) bool {
		first := firsts[a.canonical]
		if first == nil && a.old.Preview {
			if first = wholeOf(a, firsts); first == nil {
				a.file.Remark(lang.T("An important memory whose day file is gone comes as the index's preview of it.", "日记文件已不存在的重要记忆，只能导入索引中的摘要。"))
			}
		}
		if first == nil {
			firsts[a.canonical] = a
			return false
		}
		first.absorb(a)
		a.file.Count(false)
		return true
	})
}

func (a *arrival) absorb(repeat *arrival) {
	a.Privacy, a.Important, a.Unconfirmed, a.archived = min(a.Privacy, repeat.Privacy), a.Important || repeat.Important, a.Unconfirmed && repeat.Unconfirmed, a.archived && repeat.archived
	a.Tags = append(a.Tags, slices.DeleteFunc(repeat.Tags, a.HasTag)...)
	a.Tags, a.old.Preference = a.Tags[:min(len(a.Tags), maxTags)], cmp.Or(a.old.Preference, repeat.old.Preference)
	if repeat.Emotion != nil && (a.Emotion == nil || repeat.Weight() > a.Weight()) {
		a.Emotion = repeat.Emotion
	}
	if repeat.Type == api.Self || repeat.Type == api.Procedural {
		a.Type = repeat.Type
	}
	if a.old.Uses += repeat.old.Uses; repeat.old.LastUsed.After(a.old.LastUsed) {
		a.old.LastUsed = repeat.old.LastUsed
	}
}

// wholeOf finds the memory that a preview is the start of, where its day file has been moved or renamed.
func wholeOf(preview *arrival, byText map[string]*arrival) (whole *arrival) {
	for text, a := range byText {
		if strings.HasPrefix(text, preview.canonical) && (whole == nil || text < whole.canonical) {
			whole = a
		}
	}
	return whole
}

// sealQuotations makes P0 of whatever repeats a P0 memory's words, as a hook's capture or a long-term entry does.
func (t *takeover) sealQuotations() {
	var secrets []string
	for _, a := range t.arrivals {
		if a.old.Privacy == api.P0 || a.Privacy == api.P0 && t.in.Privacy != string(api.P0) {
			secrets = append(secrets, a.canonical)
		}
	}
	for canonical, entry := range t.held {
		if entry.Privacy == api.P0 {
			secrets = append(secrets, canonical)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return utf8.RuneCountInString(secret) < shortestSecret })
	for _, a := range t.arrivals {
		if a.Privacy != api.P0 && slices.ContainsFunc(secrets, func(secret string) bool { return words.Contains(a.canonical, secret) }) {
			a.Privacy = api.P0
		}
	}
}
