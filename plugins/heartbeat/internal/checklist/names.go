package checklist

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
)

// tagLetters spell no word, and so no cadence.
const tagLetters = "bcfgjkqvxz"

var hasTag = words.NewPattern(`(?:^| )[` + tagLetters + `]{4}$`)

// IsCut reports a name that was cut before a secret. It keys the job's state, so it must not change again.
func IsCut(name string) bool { return hasTag.In(name) }

// copyNumber is what numberDuplicates adds.
var copyNumber = words.NewPattern(` \d+$`)

// settleNames gives each job a name of its own, with no secret in it.
func (p *parser) settleNames() {
	numberDuplicates(p.sections)
	for i := range p.sections {
		s := &p.sections[i]
		s.Name = cutTo(p.nameBeforeSecret(*s, s.text), s.Name)
	}
}

// CutName gives the name that a job would have now, where nothing but its name is left.
func CutName(name string) string {
	return cutTo(beforeSecret(beforeClippedSecret(name, ""), name), name)
}

func cutTo(start, name string) string {
	if start == name || IsCut(name) {
		return name
	}
	return tagged(start, tagOf(name))
}

// nameBeforeSecret ends a name where a secret begins. Masking would not do: an entry's name may be clipped inside one.
func (p *parser) nameBeforeSecret(s Section, text []string) string {
	body := strings.Join(text, "\n")
	if s.isEntry {
		return beforeSecret(s.Name, p.line(s.Start)+"\n"+body)
	}
	return beforeSecret(beforeClippedSecret(s.Name, body), p.line(s.Start))
}

// beforeSecret gives as much of a name as stands in the open in the words that it was taken from.
func beforeSecret(name, written string) string {
	written = strings.ReplaceAll(written, "**", "")
	open := redact.Replace(written, func(string) string { return "\n" })
	start := []rune(name)
	for open != written && !strings.Contains(open, string(start)) {
		start = start[:len(start)-1]
	}
	if string(start) == name {
		return name
	}
	return tidy(string(start))
}

// beforeClippedSecret is for a heading that release 0.1.0 made of an entry's name. A prompt still has the rest; a command does not.
func beforeClippedSecret(name, prompt string) string {
	const marksDropped = 4 // The ellipsis, and what tidy took with it.
	clipped := copyNumber().ReplaceAllString(name, "")
	if length := utf8.RuneCountInString(clipped); length >= longestName || length < longestName-marksDropped {
		return name
	}
	start := tidy(redact.BeforeClipped(clipped))
	if strings.Contains(prompt, clipped) {
		start = beforeSecret(clipped, prompt)
	}
	if start == tidy(clipped) {
		return name
	}
	return start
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

// IsCutFromMasked reports whether a cut name starts as one in which release 0.1.0 masked the secret.
func IsCutFromMasked(name, masked string) bool {
	open, _, isMasked := strings.Cut(words.Canonical(masked), redact.Marker)
	start := words.Canonical(hasTag().ReplaceAllString(name, ""))
	return isMasked && IsCut(name) && strings.HasPrefix(open, start)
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
