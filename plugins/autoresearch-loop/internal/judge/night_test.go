package judge

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"
)

const nightRuns = 130

var errMorning = errors.New("the runs are used up")

// lab trains. Its unit is the noise that is left in one reading once the seed is shared.
type lab struct {
	*rand.Rand
	seedNoise float64
	// repeatable means that this noise comes from the version and the seed together, so a second run shows none of it.
	repeatable bool
	drift      float64 // The height of a wave over about 100 runs.
	// reshuffled is the share of null ideas that draw their random numbers anew, and noticed the share of those whose diff shows it.
	reshuffled, noticed float64
	allNull             bool

	runs, maxRuns int
}

// version is some code. Versions with one stream get the same luck from a seed.
type version struct {
	loss       float64
	id, stream uint64
}

func draw(a uint64, seed int) float64 { return rand.New(rand.NewPCG(a, uint64(seed))).NormFloat64() }

func (l *lab) reader(v version) Reader {
	return func(seed int) (float64, error) {
		if l.runs == l.maxRuns {
			return 0, errMorning
		}
		l.runs++
		left := l.NormFloat64()
		if l.repeatable {
			left = draw(v.id, seed)
		}
		return v.loss + l.seedNoise*draw(v.stream, seed) + left + l.drift*math.Sin(float64(l.runs)/16), nil
	}
}

// idea is worse in 60% of cases, the same in 25%, and better by gain in 15%.
func (l *lab) idea(best version, gain float64) (next version, reshuffles bool) {
	next = version{loss: best.loss, id: l.Uint64(), stream: best.stream}
	switch kind := l.Float64(); {
	case !l.allNull && kind < 0.15:
		next.loss -= gain
	case !l.allNull && kind < 0.75:
		next.loss += math.Abs(6 + 4*l.NormFloat64())
	case l.Float64() < l.reshuffled:
		next.stream = l.Uint64()
		reshuffles = l.Float64() < l.noticed
	}
	return next, reshuffles
}

type tally struct{ nights, ideas, runs, gains, kept, falseNights float64 }

// night works until its runs or its attempts are used up. A keep is false if the version is no better than the one before.
func (sum *tally) night(l *lab, rules Rules, gain float64, anyBest bool) {
	best := version{id: l.Uint64(), stream: l.Uint64()}
	rules.NewSeed = l.Int
	rules.TakesSeed = true
	level, noise, _ := rules.Calibrate(nil, l.reader(best))
	l.runs++ // The proof that the verify sees the worktree.
	needed := RunsToKeep
	if anyBest {
		l.runs = 0
		level, _ = l.reader(best)(0)
		noise = Noise{Exact: true}
		rules.NewSeed = func() int { return 0 }
		needed = 1
	}
	anyFalse := false
	for attempt := 0; attempt < rules.Attempts && l.maxRuns-l.runs >= needed; attempt++ {
		next, reshuffles := l.idea(best, gain)
		verdict, _ := try(rules, &noise, Trial{Best: level, Reshuffles: reshuffles, Candidate: l.reader(next), Incumbent: l.reader(best)})
		sum.ideas++
		isGain := next.loss < best.loss
		if isGain {
			sum.gains++
		}
		if isGain && verdict.Keep {
			sum.kept++
		}
		if verdict.Keep {
			anyFalse = anyFalse || !isGain
			best, level = next, verdict.Level
		}
	}
	sum.nights++
	sum.runs += float64(l.runs)
	if anyFalse {
		sum.falseNights++
	}
}

func simulate(condition lab, rules Rules, gain float64, anyBest bool) (sum tally) {
	condition.Rand = rand.New(rand.NewPCG(*seed, 0))
	for range *simulatedRuns {
		l := condition
		sum.night(&l, rules, gain, anyBest)
	}
	return sum
}

func (sum tally) keptShare() float64  { return 100 * sum.kept / sum.gains }
func (sum tally) falseShare() float64 { return 100 * sum.falseNights / sum.nights }

type condition struct {
	name string
	lab
}

var labs = []condition{
	{"The seed moves a reading 30 times as much", lab{seedNoise: 30}},
	{"The same, and a run repeats exactly", lab{seedNoise: 30, repeatable: true}},
	{"The seed moves it 3 times as much", lab{seedNoise: 3}},
	{"The seed does nothing", lab{}},
}

var hardLabs = []condition{
	{"The machine drifts by ±3", lab{seedNoise: 30, drift: 3}},
	{"Half the null ideas reshuffle; seed 30", lab{seedNoise: 30, repeatable: true, reshuffled: 0.5, noticed: 0.5}},
	{"Half the null ideas reshuffle; seed 3", lab{seedNoise: 3, repeatable: true, reshuffled: 0.5, noticed: 0.5}},
}

func TestSimulatedNights(t *testing.T) {
	rules := Rules{Attempts: nightRuns, Thrifty: true}
	for i, c := range append(labs, hardLabs...) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.maxRuns = nightRuns
			null := c.lab
			null.allNull = true
			ours, oursNull := simulate(c.lab, rules, 5, false), simulate(null, rules, 5, false)
			anyBest, anyBestNull := simulate(c.lab, rules, 5, true), simulate(null, rules, 5, true)
			t.Logf("| %s | %.0f | %.1f%% | %.1f%% | %.1f%% | %.0f | %.1f%% | %.1f%% | %.1f%% |", c.name,
				ours.ideas/ours.nights, ours.keptShare(), ours.falseShare(), oursNull.falseShare(),
				anyBest.ideas/anyBest.nights, anyBest.keptShare(), anyBest.falseShare(), anyBestNull.falseShare())
			falseShare := max(ours.falseShare(), oursNull.falseShare())
			isHard := i >= len(labs)
			if isHard && falseShare > 8 || !isHard && (falseShare > 5 || ours.ideas/ours.nights < 65 || ours.keptShare() < 90) {
				t.Error("a target is missed")
			}
		})
	}
}

// With runs to spare, a gain of 2.5 is found as it is where no seed matters.
func TestSimulatedQuickRunsWithSeeds(t *testing.T) {
	rules := Rules{Attempts: 30}
	for _, c := range append(labs[:3:3], hardLabs[1]) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.maxRuns = math.MaxInt
			null := c.lab
			null.allNull = true
			mixed, onlyNull := simulate(c.lab, rules, 2.5, false), simulate(null, rules, 2.5, false)
			t.Logf("| %s | %.1f%% | %.1f | %.1f%% |", c.name, onlyNull.falseShare(), onlyNull.runs/onlyNull.ideas, mixed.keptShare())
			if onlyNull.falseShare() > 5 || mixed.keptShare() < 85 {
				t.Error("a target is missed")
			}
		})
	}
}
