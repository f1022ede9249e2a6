package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

// shortestSecret keeps a P0 memory of a character or two from sealing every record that has them.
const shortestSecret = 4

// keepLatestPreferences goes by order within a file, and by time between files.
func keepLatestPreferences(candidates []*candidate) (kept []*candidate) {
	latest := map[string]*candidate{}
	for _, c := range candidates {
		name := words.Fold(c.old.Preference)
		if best := latest[name]; best == nil || best.file == c.file || !c.Time.Before(best.Time) {
			latest[name] = c
		}
	}
	for _, c := range candidates {
		best := latest[words.Fold(c.old.Preference)]
		if c.old.Preference == "" || c == best {
			kept = append(kept, c)
			continue
		}
		c.file.Count(false)
		if c.canonical != best.canonical {
			c.file.Remark(lang.T("Of each preference only the latest value is taken.", "每项偏好只取最新的值。"))
		}
	}
	return kept
}

// mergeRepeats makes one record of those that say the same, at the strictest of their levels.
func mergeRepeats(candidates []*candidate) (kept []*candidate) {
	// Previews come last, when every whole text is known.
	wholes := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.old.Preview })
	previews := slices.DeleteFunc(candidates, func(c *candidate) bool { return !c.old.Preview })
	byText := map[string]*candidate{}
	for _, c := range append(wholes, previews...) {
		first := byText[c.canonical]
		if first == nil && c.old.Preview {
			first = wholeOf(c, byText)
		}
		if first != nil {
			first.absorb(c)
			c.file.Count(false)
			continue
		}
		if c.old.Preview {
			c.file.Remark(lang.T("An important memory whose day file is gone comes as the index's preview of it.",
				"日记文件已不存在的重要记忆，只能导入索引中的摘要。"))
		}
		byText[c.canonical] = c
		kept = append(kept, c)
	}
	return kept
}

func (c *candidate) absorb(repeat *candidate) {
	c.Privacy = min(c.Privacy, repeat.Privacy)
	c.Important = c.Important || repeat.Important
	c.Unconfirmed = c.Unconfirmed && repeat.Unconfirmed
	c.archived = c.archived && repeat.archived
	c.Tags = append(c.Tags, slices.DeleteFunc(repeat.Tags, c.HasTag)...)
	c.Tags = c.Tags[:min(len(c.Tags), stored.MaxTags)]
	if repeat.Emotion != nil && (c.Emotion == nil || repeat.Weight() > c.Weight()) {
		c.Emotion = repeat.Emotion
	}
	if repeat.Type == api.Self || repeat.Type == api.Procedural {
		c.Type = repeat.Type
	}
	c.old.Preference = cmp.Or(c.old.Preference, repeat.old.Preference)
	c.old.Uses += repeat.old.Uses
	if repeat.old.LastUsed.After(c.old.LastUsed) {
		c.old.LastUsed = repeat.old.LastUsed
	}
}

// wholeOf finds the memory that a preview is the start of, where its day file has been moved or renamed.
func wholeOf(preview *candidate, byText map[string]*candidate) (whole *candidate) {
	for text, c := range byText {
		if strings.HasPrefix(text, preview.canonical) && (whole == nil || text < whole.canonical) {
			whole = c
		}
	}
	return whole
}

// sealQuotations makes P0 of whatever repeats a P0 memory's words, as a hook's capture or a long-term entry does.
// One that is P0 only because that is the usual level is no secret.
func sealQuotations(candidates []*candidate, held *holdings, usual api.Privacy) {
	var secrets []string
	for _, c := range candidates {
		if c.old.Privacy == api.P0 || c.Privacy == api.P0 && usual != api.P0 {
			secrets = append(secrets, c.canonical)
		}
	}
	for canonical, entry := range held.byText {
		if entry.Privacy == api.P0 {
			secrets = append(secrets, canonical)
		}
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return utf8.RuneCountInString(secret) < shortestSecret })
	for _, c := range candidates {
		if c.Privacy != api.P0 && slices.ContainsFunc(secrets, func(secret string) bool { return words.Contains(c.canonical, secret) }) {
			c.Privacy = api.P0
		}
	}
}
