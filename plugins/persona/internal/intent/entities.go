package intent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

var number = words.NewPattern(`(?:^|[^\w.])(-?\d+(?:,\d{3})*(?:\.\d+)?[%万千]?)|([一二两三四五六七八九十百]+)[个次条份张台人元块遍件本岁]`)

// finder takes entities out of a text one kind at a time, so that a link is not also a path, nor a date a number.
type finder struct {
	span     words.Span
	left     []byte // The folded text, with what was found blanked out.
	entities []api.Entity
	starts   map[string]int
	// prose is the folded text without its code, links and paths, whose words say nothing of the intent.
	prose string
}

// newFinder has taken out the code, the links and the paths.
func newFinder(text string) *finder {
	span := words.NewSpan(strings.ReplaceAll(lang.Clip(text, readCharacters), "’", "'"))
	f := &finder{span: span, left: []byte(span.Folded), entities: []api.Entity{}, starts: map[string]int{}}
	asTyped := func(string) string { return "" }
	f.each("code", words.Code, asTyped)
	f.each("link", words.Link, asTyped)
	f.each("path", words.Path, asTyped)
	f.prose = strings.TrimSpace(string(f.left))
	return f
}

func (f *finder) take(kind string, from, to int, value string) {
	typed := f.span.Slice(from, to).Typed
	f.entities = append(f.entities, api.Entity{Type: kind, Text: typed, Value: cmp.Or(value, typed)})
	f.starts[kind+typed] = from
	copy(f.left[from:to], strings.Repeat("_", to-from))
}

func (f *finder) each(kind string, pattern words.Pattern, value func(folded string) string) {
	for _, at := range pattern().FindAllSubmatchIndex(f.left, -1) {
		from, to := at[2], at[3]
		if from < 0 {
			from, to = at[4], at[5]
		}
		f.take(kind, from, to, value(string(f.left[from:to])))
	}
}

// dates takes the days and the instants. A month or a year is left to be a number.
func (f *finder) dates(now time.Time) {
	for _, mention := range when.Find(string(f.left), now) {
		switch mention.Precision {
		case when.Day:
			f.take("date", mention.Start, mention.End, mention.From.Format(time.DateOnly))
		case when.Instant:
			f.take("time", mention.Start, mention.End, mention.From.Format(time.RFC3339))
		case when.Month, when.Year:
		}
	}
}

// all takes out the dates and the numbers too, and gives every entity in the order of the text.
func (f *finder) all(now time.Time) []api.Entity {
	f.dates(now)
	f.each("number", number, numberValue)
	slices.SortStableFunc(f.entities, func(a, b api.Entity) int { return f.starts[a.Type+a.Text] - f.starts[b.Type+b.Text] })
	return f.entities
}

func numberValue(text string) string {
	digits := strings.TrimRight(strings.ReplaceAll(text, ",", ""), "%万千")
	scale := 1.0
	if strings.HasSuffix(text, "万") {
		scale = 10_000
	} else if strings.HasSuffix(text, "千") {
		scale = 1000
	} else if digits != "" && digits[0] < 0x80 {
		return strings.ReplaceAll(text, ",", "")
	}
	return strconv.FormatFloat(scale*words.Number(digits), 'f', -1, 64)
}
