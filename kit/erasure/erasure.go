// Package erasure finds words that must go, in texts and in Ganglion's own JSON files.
//
// It matches whole words, whatever their letter case, width or spacing, and rewrites a file whole or not at all.
// It does not find a paraphrase, and does not know your files: name each file and its fields, and hold its lock.
package erasure

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"ganglion/kit/durable"
	"ganglion/kit/text/jsontext"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// Marker stands where a line was erased.
const Marker = "[forgotten]"

// Phrases are texts in their canonical form.
type Phrases []string

// Of leaves out the texts that have no canonical form, being punctuation alone.
func Of(texts ...string) (phrases Phrases) {
	for _, text := range texts {
		if phrase := words.Canonical(text); phrase != "" && !slices.Contains(phrases, phrase) {
			phrases = append(phrases, phrase)
		}
	}
	return phrases
}

// All is an erasure's texts and words together.
func All(e sdk.Erasure) Phrases { return Of(slices.Concat(e.Texts, e.Words)...) }

// In reports whether one of the phrases stands in a text.
func (p Phrases) In(text string) bool {
	if len(p) == 0 || text == "" {
		return false
	}
	canonical := words.Canonical(text)
	return slices.ContainsFunc(p, func(phrase string) bool { return words.Contains(canonical, phrase) })
}

// Mask replaces each line that holds a phrase, since the rest of such a line is about the same thing.
func (p Phrases) Mask(text string) string {
	if !p.In(text) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if p.In(line) {
			lines[i] = Marker
		}
	}
	if masked := strings.Join(lines, "\n"); !p.In(masked) {
		return masked
	}
	return Marker
}

// InFile reports whether a file of text holds a phrase. One that is missing or cannot be read does not.
func (p Phrases) InFile(path string) bool {
	content, _ := durable.ReadText(path)
	return p.mayBeIn(content) && p.In(string(content))
}

// MayBeInFile is a quick test for a file of JSON, before it is parsed.
func (p Phrases) MayBeInFile(path string) bool {
	content, _ := durable.Read(path)
	return p.mayBeIn(content)
}

// Scrub masks the named fields in a file of JSON lines, and drops a torn line that holds a phrase. Hold the file's lock.
func (p Phrases) Scrub(path string, fields ...string) error {
	content, err := durable.Read(path)
	if err != nil || !p.mayBeIn(content) {
		return err
	}
	mask := func(key, value string) string {
		if slices.Contains(fields, key) {
			return p.Mask(value)
		}
		return value
	}
	var scrubbed []byte
	if json.Valid(content) {
		scrubbed = jsontext.Map(content, mask) // One document, which an editor may have spread over lines.
	} else {
		scrubbed = p.scrubLines(content, mask)
	}
	if bytes.Equal(scrubbed, content) {
		return nil
	}
	return durable.Write(path, scrubbed)
}

func (p Phrases) scrubLines(content []byte, mask func(key, value string) string) (kept []byte) {
	for line := range bytes.Lines(content) {
		switch {
		case !p.mayBeIn(line):
			kept = append(kept, line...)
		case json.Valid(line):
			kept = append(kept, jsontext.Map(line, mask)...)
		case !p.InTorn(line):
			kept = append(kept, line...)
		}
	}
	return kept
}

var unescaper = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`, `\\`, `\`)

// InTorn is In for a piece of JSON that cannot be parsed.
func (p Phrases) InTorn(line []byte) bool { return p.In(unescaper.Replace(string(line))) }

// mayBeIn is a quick test that holds wherever In could, also for text in JSON's escapes. It goes by each phrase's ends.
func (p Phrases) mayBeIn(content []byte) bool {
	folded := words.Fold(string(content))
	return slices.ContainsFunc(p, func(phrase string) bool {
		parts := strings.FieldsFunc(phrase, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if len(parts) == 0 {
			return true
		}
		return strings.Contains(folded, anchor(parts[0])) && strings.Contains(folded, anchor(parts[len(parts)-1]))
	})
}

// anchor is the start of a word: its first character in Chinese, where a space may follow any.
func anchor(word string) string {
	for at, r := range word {
		if unicode.Is(unicode.Han, r) {
			return cmp.Or(word[:at], string(r))
		}
	}
	return word
}
