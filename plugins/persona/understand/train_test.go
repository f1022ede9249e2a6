package understand

import (
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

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
			_, prose := entitiesOf(text, now)
			all = append(all, example{text, api.Intent(intent), featuresOf(prose)})
		}
	}
	return all
}

// train is an averaged perceptron with a margin. Hiding features at random keeps it from leaning on a few.
func train(all []example) map[string]scores {
	const rounds, margin, hiddenOneIn, smallest = 40, 40, 4, 2
	random, current, delayed, step := rand.New(rand.NewPCG(1, 2)), map[string]scores{}, map[string]scores{}, 0
	for range rounds {
		for _, at := range random.Perm(len(all)) {
			step++
			shown := slices.DeleteFunc(slices.Clone(all[at].features), func(string) bool { return random.IntN(hiddenOneIn) == 0 })
			total, right := score(func(feature string) scores { return current[feature] }, shown), slices.Index(intents[:], all[at].intent)
			own := total[right]
			total[right] = math.MinInt
			rival := slices.Index(total[:], slices.Max(total[:]))
			if own-total[rival] >= margin {
				continue
			}
			for _, feature := range shown {
				row, late := current[feature], delayed[feature]
				row[right], row[rival], late[right], late[rival] = row[right]+1, row[rival]-1, late[right]+step, late[rival]-step
				current[feature], delayed[feature] = row, late
			}
		}
	}
	averaged := map[string]scores{}
	for feature, row := range current {
		for i := range row {
			row[i] = (row[i]*step - delayed[feature][i]) / step
		}
		if max(slices.Max(row[:]), -slices.Min(row[:])) >= smallest {
			averaged[feature] = row
		}
	}
	return averaged
}

func TestWeightsComeFromTheExamples(t *testing.T) {
	fresh := train(examples(t, "training", "tuning"))
	if !*retrain {
		for feature, row := range fresh {
			if trained(feature) != row || len(weightRows()) != len(fresh) {
				t.Fatal("weights.tsv is stale: run this test with -retrain")
			}
		}
		return
	}
	var table strings.Builder
	for _, feature := range slices.Sorted(maps.Keys(fresh)) {
		line := feature
		for _, weight := range fresh[feature] {
			line += "\t" + strings.TrimPrefix(strconv.Itoa(weight), "0")
		}
		table.WriteString(strings.TrimSpace(line) + "\n")
	}
	if err := os.WriteFile("weights.tsv", []byte(table.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestIntentAccuracyOnHeldBackMessages(t *testing.T) {
	held, right := examples(t, "held-back"), 0
	for _, message := range held {
		if Read(message.text, now).Intent == message.intent {
			right++
		}
	}
	if t.Logf("%d of %d", right, len(held)); len(held) != 120 || right < 102 {
		t.Error("under 85%")
	}
}
