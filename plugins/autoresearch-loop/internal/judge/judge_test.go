package judge

import (
	"math/rand/v2"
	"testing"

	"ganglion/sdk/sdktest"
)

func TestExactMetricIsReadOnce(t *testing.T) {
	rules := Rules{Attempts: 50, Maximize: true, NewSeed: rand.Int}
	level, noise, _ := rules.Calibrate(nil, func(int) (float64, error) { return 7, nil })
	for first, want := range map[float64]bool{6: false, 7: false, 7.001: true} {
		verdict, _ := rules.Compare(noise, Trial{Best: level, First: Reading{Value: first}}) // With no readers, a repeat would panic.
		sdktest.Equal(t, verdict.Keep, want)
	}
}

func trials(rules Rules, truth float64, equalWins bool) (kept, unconfirmed, mostPairs int) {
	m := machine{Rand: rand.New(rand.NewPCG(1, 1))}
	rules.NewSeed = m.Int
	for range 200 {
		level, noise, _ := rules.Calibrate(nil, m.reader(100))
		trial := Trial{Best: level, EqualWins: equalWins, Candidate: m.reader(truth), Incumbent: m.reader(100)}
		verdict, _ := try(rules, &noise, trial)
		mostPairs = max(mostPairs, len(verdict.Gains))
		if verdict.Keep {
			kept++
		}
		if verdict.Unconfirmed {
			unconfirmed++
		}
	}
	return kept, unconfirmed, mostPairs
}

func TestCappedRepeatsAreMarked(t *testing.T) {
	kept, unconfirmed, pairs := trials(Rules{Attempts: 50, MaxRepeats: 3}, 85, false)
	if kept < 180 || unconfirmed != kept || pairs > 3 {
		t.Errorf("kept %d of 200, %d unconfirmed, in up to %d pairs", kept, unconfirmed, pairs)
	}
	if kept, _, _ := trials(Rules{Attempts: 50, MaxRepeats: 3}, 100, false); kept > 10 {
		t.Errorf("%d of 200 edits that change nothing were kept, above the 1 in 20 that the summary states", kept)
	}
}

func TestSimplerMustBeNoWorse(t *testing.T) {
	same, _, _ := trials(Rules{Attempts: 50}, 100, true)
	worse, _, _ := trials(Rules{Attempts: 50}, 106, true)
	if same < 160 || worse > 2 {
		t.Errorf("of 200, %d equal edits and %d worse ones were kept", same, worse)
	}
}
