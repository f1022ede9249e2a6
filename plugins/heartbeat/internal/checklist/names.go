package checklist

import (
	"cmp"
	"fmt"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
)

// unnamed is for a job with no words to be named by.
const unnamed = "checklist"

// settleNames gives each job a name of its own, with no secret in it.
func (p *parser) settleNames() {
	var all, whole, cut []*Section
	for i := range p.sections {
		all = append(all, &p.sections[i])
	}
	numberDuplicates(all)
	for _, s := range all {
		name := p.nameBeforeSecret(*s, s.text)
		if name == s.Name {
			whole = append(whole, s)
			continue
		}
		s.UncutName = s.Name
		s.Name = name
		cut = append(cut, s)
	}
	numberDuplicates(append(whole, cut...)) // In this order no other job loses its name, and with it its state.
}

// nameBeforeSecret ends a name that was clipped from an entry where a secret begins. Half of one would pass every mask.
func (p *parser) nameBeforeSecret(s Section, text []string) string {
	if !s.isEntry {
		return s.Name
	}
	written := strings.ReplaceAll(p.line(s.Start)+"\n"+strings.Join(text, "\n"), "**", "")
	open := redact.Replace(written, func(string) string { return "\n" })
	if open == written {
		return s.Name
	}
	name := []rune(s.Name)
	for !strings.Contains(open, string(name)) {
		name = name[:len(name)-1]
	}
	return cmp.Or(tidy(string(name)), unnamed)
}

// numberDuplicates makes "Mail" and "Mail 2" of two that are alike.
func numberDuplicates(sections []*Section) {
	taken := map[string]bool{}
	copies := map[string]int{}
	for _, s := range sections {
		for base := s.Name; taken[words.Canonical(s.Name)]; copies[base]++ {
			s.Name = fmt.Sprintf("%s %d", base, copies[base]+2)
		}
		taken[words.Canonical(s.Name)] = true
	}
}
