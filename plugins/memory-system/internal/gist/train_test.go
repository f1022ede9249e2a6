package gist

import (
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/linear"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

var retrain = flag.Bool("retrain", false, "write the tables")

func linesOf(t *testing.T, name string) []string {
	content, err := os.ReadFile("testdata/" + name)
	sdktest.NoError(t, err)
	return strings.Split(words.Fold(strings.TrimSpace(string(content))), "\n")
}

func inLanguage(lines []string, language lang.Code) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return lang.Of(line) != language })
}

type examples []linear.Example

func (e *examples) add(class int, parts ...string) {
	*e = append(*e, linear.Example{Features: featuresOf(strings.Join(parts, " ")), Class: class})
}

// table drops the features that fewer examples have, which would only make it large.
func (e examples) table(fewest int) string {
	counts := map[string]int{}
	for _, example := range e {
		for _, feature := range example.Features {
			counts[feature]++
		}
	}
	for i := range e {
		e[i].Features = slices.DeleteFunc(e[i].Features, func(feature string) bool { return counts[feature] < fewest })
	}
	return linear.Train(e, classes)
}

// trainRequests joins facts with requests and with each other, so that length says little.
func trainRequests(allFacts, requests, mixed []string) string {
	random := rand.New(rand.NewPCG(1, 2))
	var all examples
	for _, language := range []lang.Code{lang.Chinese, lang.English} {
		facts := inLanguage(allFacts, language)
		anyFact := func() string { return facts[random.IntN(len(facts))] }
		for i, line := range facts {
			all.add(no, line)
			if i%2 == 0 {
				all.add(no, anyFact(), line)
			}
		}
		for i, line := range inLanguage(requests, language) {
			all.add(yes, anyFact(), line)
			switch i % 4 {
			case 0:
				all.add(yes, anyFact(), line, anyFact())
			case 1:
				all.add(yes, line)
			}
		}
	}
	for _, line := range mixed {
		all.add(yes, line)
	}
	return all.table(5)
}

func trainPersonal(general, personal []string) string {
	var all examples
	for _, line := range general {
		all.add(no, line)
	}
	for _, line := range personal {
		all.add(yes, line)
	}
	return all.table(2)
}

func TestWeightsComeFromTheExamples(t *testing.T) {
	for _, c := range []struct{ file, embedded, trained string }{
		{"requests.tsv", requestsTable, trainRequests(linesOf(t, "facts.txt"), linesOf(t, "requests.txt"), linesOf(t, "facts-with-requests.txt"))},
		{"personal.tsv", personalTable, trainPersonal(linesOf(t, "general.txt"), linesOf(t, "personal.txt"))},
	} {
		if *retrain {
			sdktest.NoError(t, os.WriteFile(c.file, []byte(c.trained), 0o644))
		} else if c.trained != c.embedded {
			t.Errorf("%s is stale: run this test with -retrain", c.file)
		}
	}
}
