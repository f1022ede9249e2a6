package intent

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/linear"
	"ganglion/plugins/persona/api"
)

var retrain = flag.Bool("retrain", false, "write weights.tsv")

type example struct {
	text     string
	intent   api.Intent
	features []string
}

func examples(t *testing.T, sets ...string) (all []example) {
	for _, set := range sets {
		content, err := os.ReadFile("testdata/" + set + ".tsv")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			intent, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
			all = append(all, example{text: text, intent: api.Intent(intent), features: featuresOf(newFinder(text).prose)})
		}
	}
	return all
}

func TestWeightsComeFromTheExamples(t *testing.T) {
	var all []linear.Example
	for _, e := range examples(t, "training", "tuning") {
		all = append(all, linear.Example{Features: e.features, Class: slices.Index(intents[:], e.intent)})
	}
	table := linear.Train(all, len(intents))
	if *retrain {
		if err := os.WriteFile("weights.tsv", []byte(table), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if table != weightsTable {
		t.Fatal("weights.tsv is stale: run this test with -retrain")
	}
}

func TestIntentAccuracyOnHeldBackMessages(t *testing.T) {
	held, right := examples(t, "held-back"), 0
	for _, message := range held {
		if Analyze(message.text, now).Intent == message.intent {
			right++
		}
	}
	t.Logf("%d of %d", right, len(held))
	if len(held) != 120 || right < 102 {
		t.Error("under 85%")
	}
}
