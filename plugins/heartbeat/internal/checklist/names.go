package checklist

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
)

// tagLetters spell no word, and so no cadence.
const tagLetters = "bcfgjkqvxz"

// hasTag finds a name that was cut already. It keys the job's state, so it must not change again.
var hasTag = words.NewPattern(`(?:^| )[` + tagLetters + `]{4}$`)

// settleNames gives each job a name of its own, with no secret in it.
func (p *parser) settleNames() {
	numberDuplicates(p.sections)
	for i := range p.sections {
		s := &p.sections[i]
		if name := p.nameBeforeSecret(*s, s.text); name != s.Name && !hasTag.In(s.Name) {
			s.UncutName = s.Name
			s.Name = tagged(name, tagOf(s.UncutName))
		}
	}
}

// nameBeforeSecret ends a name where a secret begins. Masking would not do: an entry's name may be clipped inside one.
func (p *parser) nameBeforeSecret(s Section, text []string) string {
	written := p.line(s.Start)
	if s.isEntry {
		written += "\n" + strings.Join(text, "\n")
	}
	written = strings.ReplaceAll(written, "**", "")
	open := redact.Replace(written, func(string) string { return "\n" })
	name := []rune(s.Name)
	for open != written && !strings.Contains(open, string(name)) {
		name = name[:len(name)-1]
	}
	if string(name) == s.Name {
		return s.Name
	}
	return tidy(string(name))
}

// tagged drops last words such as "password is", after which the tag would be masked wherever it is shown.
func tagged(name, tag string) string {
	for name != "" && redact.HasSecret(name+" "+tag) {
		lastBreak := strings.LastIndexFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
		name = tidy(name[:max(lastBreak, 0)])
	}
	return strings.TrimSpace(name + " " + tag)
}

// IsNamed reports whether a job's name is the one that was typed, or is what became of that when it was cut.
func IsNamed(name, typed string) bool {
	name = words.Canonical(name)
	start, isCut := strings.CutSuffix(name, tagOf(typed))
	return name == words.Canonical(typed) || isCut && strings.HasPrefix(words.Canonical(typed), strings.TrimSpace(start))
}

// tagOf keeps apart names that differ only past the cut.
func tagOf(name string) string {
	digits := fmt.Sprintf("%04d", xxhash.Sum64String(words.Canonical(name))%10_000)
	return strings.Map(func(digit rune) rune { return rune(tagLetters[digit-'0']) }, digits)
}

// numberDuplicates makes "Mail" and "Mail 2" of two that are alike.
func numberDuplicates(sections []Section) {
	taken := map[string]bool{}
	copies := map[string]int{}
	for i := range sections {
		s := &sections[i]
		for base := s.Name; taken[words.Canonical(s.Name)]; copies[base]++ {
			s.Name = fmt.Sprintf("%s %d", base, copies[base]+2)
		}
		taken[words.Canonical(s.Name)] = true
	}
}
