package redact

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/linear"
)

var retrain = flag.Bool("retrain", false, "write weights.tsv")

// marked is a line of the test data, in which each secret stands between « and », and ⏎ is a line end.
type marked struct {
	text    string
	secrets []span
}

func readMarked(t *testing.T, file string) (all []marked) {
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var m marked
		for rest := strings.ReplaceAll(strings.TrimSpace(line), "⏎", "\n"); rest != ""; {
			before, opened, isMarked := strings.Cut(rest, "«")
			secret, after, _ := strings.Cut(opened, "»")
			if start := len(newText(m.text + before).even); isMarked {
				m.secrets = append(m.secrets, span{start, start + len(newText(secret).even)})
			}
			m.text += before + secret
			rest = after
		}
		all = append(all, m)
	}
	return all
}

// withStrayNumbers puts a number into ordinary talk, so that the commonest words come to speak against a secret.
func withStrayNumbers(lines []marked, seed uint64) (all []marked) {
	random := rand.New(rand.NewPCG(seed, 2))
	for _, line := range lines {
		for _, form := range []string{"%[1]s (%[2]d)", []string{"%[1]s %[2]d", "%[2]d %[1]s", "[%[2]d] %[1]s"}[random.IntN(3)]} {
			number := random.IntN(900) + 100
			for range random.IntN(4) {
				number = 10*number + random.IntN(10)
			}
			all = append(all, marked{text: fmt.Sprintf(form, line.text, number)})
		}
	}
	return all
}

func train(lines []marked) string {
	var examples []linear.Example
	for _, line := range lines {
		t := newText(line.text)
		for _, token := range t.candidates() {
			example := linear.Example{Features: t.featuresOf(token), Class: ordinaryToken}
			if slices.ContainsFunc(line.secrets, token.overlaps) {
				example.Class = secretToken
			}
			examples = append(examples, example)
		}
	}
	return linear.Train(examples, tokenClasses)
}

// score counts the secrets that are masked, and the texts without one that are changed.
func score(lines []marked) (found, secrets, mistaken, lookAlikes int) {
	for _, line := range lines {
		masked := Secrets(line.text)
		if line.secrets == nil {
			lookAlikes++
			if masked != line.text {
				mistaken++
			}
			continue
		}
		secrets++
		secret := newText(line.text).even[line.secrets[0].start:line.secrets[0].end]
		if !strings.Contains(newText(masked).even, secret) {
			found++
		}
	}
	return found, secrets, mistaken, lookAlikes
}

func TestWeightsComeFromTheExamples(t *testing.T) {
	table := train(slices.Concat(readMarked(t, "testdata/training.txt"), withStrayNumbers(readMarked(t, "testdata/talk.txt"), 1)))
	if *retrain {
		if err := os.WriteFile("weights.tsv", []byte(table), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != weightsTable {
		t.Fatal("weights.tsv is stale: run this test with -retrain")
	}
}

func TestHeldBackSecretsAndLookAlikes(t *testing.T) {
	found, secrets, mistaken, lookAlikes := score(readMarked(t, "testdata/held-back.txt"))
	t.Logf("found %d of %d secrets, and mistook %d of %d look-alikes", found, secrets, mistaken, lookAlikes)
	if secrets == 0 || 100*found < 95*secrets || 100*mistaken > 5*lookAlikes {
		t.Error("the aim is at least 95% and at most 5%")
	}
}

func TestANumberBesideOrdinaryTalkIsNoSecret(t *testing.T) {
	lines := withStrayNumbers(readMarked(t, "testdata/talk.txt"), 2)
	if _, _, mistaken, all := score(lines); all == 0 || 100*mistaken > all {
		t.Errorf("%d of %d were masked", mistaken, all)
	}
}
