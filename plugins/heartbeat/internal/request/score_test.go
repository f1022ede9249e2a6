package request

import (
	"flag"
	"strings"
	"testing"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk/sdktest"
)

var sentences = flag.String("sentences", "testdata/sentences.jsonl", "the file that TestSentences scores")

// now is a Wednesday afternoon in the last lunar month.
var now = time.Date(2027, 1, 13, 14, 20, 0, 0, time.FixedZone("CST", 8*3600))

// A labelled sentence has its first two times, or their days where it gives no clock.
type labelled struct {
	Kind, Text, First, Second, Day, Part string
	SecondDay                            string `json:"second_day"`
}

var hoursOf = map[string][2]int{"": {0, 24}, "morning": {5, 12}, "noon": {11, 14}, "afternoon": {12, 18}, "evening": {17, 24}, "night": {18, 24}}

func (l labelled) fits(due timing.Due) bool {
	const layout = "2006-01-02T15:04"
	second := ""
	if due.Repeat != nil {
		second = due.Repeat.Next(due.At).Format(layout)
	}
	hours := hoursOf[l.Part]
	return strings.HasPrefix(due.At.Format(layout), l.First+l.Day) && strings.HasPrefix(second, l.Second+l.SecondDay) &&
		(second == "") == (l.Second+l.SecondDay == "") && due.At.Hour() >= hours[0] && due.At.Hour() < hours[1]
}

func (l labelled) outcome() (string, timing.Due) {
	r := Read(l.Text, now)
	due, doubt := r.When.Resolve(now, words.Fold(l.Text))
	switch {
	case !words.NewPattern(Gate).In(words.Fold(l.Text)), r.Kind != Set, doubt == timing.Unreadable:
		return "to the model", due
	case doubt != 0:
		return "asked", due
	case l.Kind == "reminder" && l.fits(due):
		return "right", due
	}
	return "wrong", due
}

func TestSentences(t *testing.T) {
	all, err := durable.ReadLines[labelled](*sentences)
	sdktest.NoError(t, err)
	counts, totals := map[string]int{}, map[string]int{}
	for _, l := range all {
		outcome, due := l.outcome()
		counts[l.Kind+": "+outcome]++
		totals[l.Kind]++
		expected := map[string]string{"reminder": "right", "unclear": "asked", "lookalike": "to the model"}[l.Kind]
		if outcome != expected {
			t.Logf("%s, %s: %s (%s; labelled %s%s %s)", l.Kind, outcome, l.Text, due.At.Format("01-02 15:04"), l.First, l.Day, l.Second)
		}
	}
	t.Log(counts)
	taken := totals["lookalike"] - counts["lookalike: to the model"]
	if 10*counts["reminder: right"] < 9*totals["reminder"] || counts["reminder: wrong"] > 0 || 50*taken > totals["lookalike"] || len(all) == 0 {
		t.Error("a target is missed")
	}
}
