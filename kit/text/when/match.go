package when

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
)

// match is one match of a pattern with named groups. The zero value has no parts.
type match struct {
	text       string
	start, end int
	names      []string
	groups     []int
}

func matches(pattern words.Pattern, text string, most int) (all []match) {
	for _, at := range pattern().FindAllStringSubmatchIndex(text, most) {
		all = append(all, match{text: text, start: at[0], end: at[1], names: pattern().SubexpNames(), groups: at})
	}
	return all
}

func firstMatch(pattern words.Pattern, text string) (match, bool) {
	if all := matches(pattern, text, 1); len(all) > 0 {
		return all[0], true
	}
	return match{}, false
}

// part gives what a group of that name matched. The branches of a pattern may share a name.
func (m match) part(name string) string {
	for i, group := range m.names {
		if group == name && m.groups[2*i] >= 0 {
			return m.text[m.groups[2*i]:m.groups[2*i+1]]
		}
	}
	return ""
}

func (m match) number(name string) int { return whole(m.part(name)) }

func whole(text string) int { return int(words.Number(text)) }

const (
	monthName = `january|february|march|april|may|june|july|august|september|october|november|december`
	monthWord = monthName + `|jan|feb|mar|apr|jun|jul|aug|sept|sep|oct|nov|dec`
)

var monthNames = strings.Split(monthName, "|")

// monthNumber reads a number, a numeral, or a month's name or its start. Anything else is 0.
func monthNumber(text string) int {
	if named := namedMonth(text); named != 0 {
		return named
	}
	return whole(text)
}

func namedMonth(word string) int {
	return 1 + slices.IndexFunc(monthNames, func(name string) bool { return len(word) >= 3 && strings.HasPrefix(name, word) })
}

// dayOf gives the start of a day, and whether the calendar has it.
func dayOf(year, month, day int, zone *time.Location) (time.Time, bool) {
	noon := time.Date(year, time.Month(month), day, 12, 0, 0, 0, time.UTC)
	start := time.Date(year, time.Month(month), day, 0, 0, 0, 0, zone)
	if start.Day() != noon.Day() { // Summer time begins at midnight in some zones, and the day then starts at one.
		start = start.Add(time.Hour)
	}
	return start, int(noon.Month()) == month && noon.Day() == day
}
