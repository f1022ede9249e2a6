package judge

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
)

var (
	simulatedRuns = flag.Int("runs", 1000, "simulated runs for each condition")
	seed          = flag.Uint64("seed", 1, "seed of the simulation")
)

// machine gives readings with 2% noise.
type machine struct {
	*rand.Rand
	drift, outliers float64
	eitherWay       bool
	rounded         bool
	clock, wander   float64
	readings        int
}

func (m *machine) reader(truth float64) Reader {
	return func(int) (float64, error) {
		m.readings++
		m.clock++
		m.wander += m.drift * 0.002 * m.NormFloat64()
		value := truth * (1 + m.drift*0.05*math.Sin(m.clock/50) + m.wander) * (1 + 0.02*m.NormFloat64())
		if m.Float64() < m.outliers {
			jolt := 1.1 + 0.4*m.Float64()
			if m.eitherWay && m.IntN(2) == 0 {
				jolt = 1 / jolt
			}
			value *= jolt
		}
		if m.rounded {
			value = math.Round(value)
		}
		return value, nil
	}
}

// try is what the loop does with one candidate.
func try(rules Rules, noise *Noise, trial Trial) (verdict Verdict, err error) {
	if trial.First, err = trial.Candidate.on(rules.FirstSeed(*noise)); err != nil {
		return verdict, err
	}
	verdict, err = rules.Compare(*noise, trial)
	noise.Learn(verdict)
	noise.Follow(verdict, verdict.Keep)
	return verdict, err
}

// session tries thirty edits, of which the one at gainAt is 5% better. It reports whether that one, or with none any, was kept.
func session(m *machine, gainAt int, naive bool) bool {
	rules := Rules{Attempts: 30, NewSeed: m.Int}
	level, noise, _ := rules.Calibrate(nil, m.reader(100))
	if naive {
		level, _ = m.reader(100)(0)
		noise = Noise{Exact: true}
	}
	anyKept := false
	for attempt := range rules.Attempts {
		truth := 100.0
		if attempt == gainAt {
			truth = 95
		}
		verdict, _ := try(rules, &noise, Trial{Best: level, Candidate: m.reader(truth), Incumbent: m.reader(100)})
		if attempt == gainAt {
			return verdict.Keep
		}
		if verdict.Keep {
			level, anyKept = verdict.Level, true
		}
	}
	return anyKept
}

func TestSimulatedRuns(t *testing.T) {
	for _, condition := range []struct {
		name string
		machine
	}{
		{"2% noise", machine{}},
		{"with drift", machine{drift: 1}},
		{"with 3% outliers", machine{outliers: 0.03}},
		{"with drift and 3% outliers", machine{drift: 1, outliers: 0.03}},
		{"with 5% outliers, either way", machine{outliers: 0.05, eitherWay: true}},
		{"in whole numbers", machine{rounded: true}},
	} {
		random := rand.New(rand.NewPCG(*seed, 0))
		share := func(withGain, naive bool) (kept, readings float64) {
			for run := range *simulatedRuns {
				m, gainAt := condition.machine, -1
				m.Rand, m.clock = random, 314*random.Float64()
				if withGain {
					gainAt = run % 30
				}
				if session(&m, gainAt, naive) {
					kept++
				}
				readings += float64(m.readings)
			}
			return 100 * kept / float64(*simulatedRuns), readings / float64(30**simulatedRuns)
		}
		falseKeeps, readings := share(false, false)
		found, _ := share(true, false)
		naiveFalse, _ := share(false, true)
		naiveFound, _ := share(true, true)
		t.Logf("| %s | %.1f%% | %.1f | %.1f%% | %.1f%% | %.1f%% |", condition.name, falseKeeps, readings, found, naiveFalse, naiveFound)
		if falseKeeps > 5 || readings > 6 || found < 90 {
			t.Errorf("%s misses a target", condition.name)
		}
	}
}
