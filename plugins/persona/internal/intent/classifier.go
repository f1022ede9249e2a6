package intent

import (
	"cmp"
	_ "embed"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"ganglion/kit/linear"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

// intentCharacters is how far into a message its intent shows.
const intentCharacters = 200

// Chat is first, so that it wins a tie.
var intents = [...]api.Intent{
	api.Chat, api.Command, api.Task, api.Question, api.Confirm, api.Cancel, api.Complaint, api.Praise, api.Correction,
}

// weightsTable is written by `go test ./plugins/persona/internal/intent -retrain`, in the order of its features.
//
//go:embed weights.tsv
var weightsTable string

var classifier = linear.Load(weightsTable, len(intents))

func classify(prose string) api.Intent {
	return intents[linear.Best(classifier.Scores(featuresOf(prose)))]
}

var token = words.NewPattern(`[a-z]+|\d+|[^\s']`)

// featuresOf gives the signs that a text shows, its words and their pairs, and the pieces of its words, which survive a typo.
func featuresOf(text string) []string {
	text = lang.Clip(text, intentCharacters)
	feeling := sentimentOf(text)
	features := []string{
		fmt.Sprint("guess:", guess(text, feeling)),
		fmt.Sprint("feeling:", cmp.Compare(feeling, 0)),
		fmt.Sprint("size:", bits.Len(uint(size(text)))),
	}
	for name, sign := range signs {
		if sign.In(text) {
			features = append(features, "sign:"+name)
		}
	}
	previous := "^"
	for _, word := range token().FindAllString(strings.ReplaceAll(text, "'", ""), -1) {
		if word[0] >= '0' && word[0] <= '9' {
			word = "0"
		}
		features = append(features, word, previous+" "+word)
		previous = word
		if isLatin := word[0] >= 'a' && word[0] <= 'z'; !isLatin || len(word) <= 3 {
			continue
		}
		for marked := "<" + word + ">"; len(marked) >= 4; marked = marked[1:] {
			features = append(features, "~"+marked[:4])
		}
	}
	features = append(features, previous+" $")
	slices.Sort(features)
	return slices.Compact(features)
}

// AsksNothing reports whether a text shows no sign of a request, as a bare name does.
func AsksNothing(text string) bool {
	const clearSign = linear.Margin / 2
	text = words.Fold(lang.Clip(text, intentCharacters))
	total := classifier.Scores(featuresOf(text))
	shows := func(intent api.Intent) bool { return total[slices.Index(intents[:], intent)] >= clearSign }
	return guess(text, sentimentOf(text)) == api.Chat && !slices.ContainsFunc([]api.Intent{api.Command, api.Task, api.Question}, shows)
}
