// Package gist tells two things of a text that no list of words can: whether it wants an answer or an action now,
// and whether that answer depends on who asks. Each is a small classifier, which needs no marks, since dictation has none.
package gist

import (
	_ "embed"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/linear"
	"ganglion/kit/text/words"
)

// The classes.
const (
	no = iota
	yes
	classes
)

const (
	// sureLead is for cutting a request off a fact, where a mistake would lose part of the fact.
	sureLead = linear.Margin
	// judgedUnits is how much of a text's end is judged. The scores of a long text would add up by chance.
	judgedUnits = 40
)

// The tables are written by `go test ./plugins/memory-system/internal/gist -run Weights -retrain`.
var (
	//go:embed requests.tsv
	requestsTable string
	//go:embed personal.tsv
	personalTable string

	requests = linear.Load(requestsTable, classes)
	personal = linear.Load(personalTable, classes)
)

// MayAsk reports whether folded text may hold a request, beside any facts. A wrong yes costs a model call, and a wrong no
// loses a request. So it takes a lead to say no, and the more the longer the text, where facts can outweigh a request.
func MayAsk(folded string) bool {
	const perWord, perCharacter, most = 8, 5, 3 * linear.Margin
	folded = partedName().ReplaceAllString(folded, "$1$2")
	needed := 0
	for _, unit := range words.Units(folded) {
		if unit[0] < utf8.RuneSelf {
			needed += perWord
		} else {
			needed += perCharacter
		}
	}
	return lead(requests, folded) >= -min(needed, most)
}

// partedName is one word, such as B-12, whose letters would count as another.
var partedName = words.NewPattern(`\b([a-z]{1,3})-(\d)`)

// Asks reports whether it more likely holds one than not.
func Asks(folded string) bool { return lead(requests, folded) > 0 }

// SurelyAsks reports whether it plainly does.
func SurelyAsks(folded string) bool { return lead(requests, folded) >= sureLead }

// Personal says how far the answer to folded text depends on its sender: from -1 for general knowledge or idle talk, to 1.
func Personal(folded string) float64 {
	return max(-1, min(float64(lead(personal, folded))/(2*linear.Margin), 1))
}

func lead(model linear.Model, folded string) int {
	scores := model.Scores(featuresOf(folded))
	return scores[yes] - scores[no]
}

// standing opens an instruction for the future, in which the words of a request ask for nothing now.
var standing = words.NewPattern(`以后|今后|每次|下次|的时候|一律|\b(?:always|never|when|whenever|from now on|going forward)\b`)

// featuresOf gives a text's words and their pairs, and how it starts and ends.
func featuresOf(folded string) []string {
	const nearEnd = 5
	units := words.Units(folded)
	units = units[max(0, len(units)-judgedUnits):]
	for i, unit := range units {
		units[i] = plain(unit)
	}
	features := []string{"any"}
	isStanding := standing.In(folded)
	for i, unit := range units {
		features = append(features, unit)
		if i > 0 {
			features = append(features, units[i-1]+" "+unit)
		}
		if isStanding {
			features = append(features, "*"+unit)
		}
		if i >= len(units)-nearEnd {
			features = append(features, "~"+unit)
		}
	}
	for n := 1; n <= min(2, len(units)); n++ {
		features = append(features, "^"+strings.Join(units[:n], " "), "$"+strings.Join(units[len(units)-n:], " "))
	}
	slices.Sort(features)
	return slices.Compact(features)
}

// plain makes all numbers the same one, and drops the apostrophes that people do.
func plain(unit string) string {
	if strings.ContainsAny(unit, "0123456789") {
		return "0"
	}
	return strings.ReplaceAll(unit, "'", "")
}
