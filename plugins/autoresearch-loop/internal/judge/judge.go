// Package judge decides whether a candidate's metric is really better than the incumbent's.
//
// The two are read in pairs, with one seed for both sides. Where the seed does not matter and runs are cheap, the pairs
// go through the test in wald.go. Otherwise each candidate is screened once, and confirmed by the test in screen.go.
package judge

import (
	"math"

	"ganglion/kit/check/metric"
)

const (
	// runErrorRate is the chance of any false keep in a whole run. It is shared out among the attempts.
	runErrorRate = 0.04
	// soughtGain is the gain that a test with runs to spare is tuned to find, in standard deviations of a pair's difference.
	soughtGain = 1.35
	maxPairs   = 20
	// oneSided95 is the bar for a trial that the cap on repeats cuts short.
	oneSided95 = 1.645
)

// Rules are a run's settings.
type Rules struct {
	Maximize bool
	Attempts int
	// MaxRepeats caps the readings of each version in a trial. Zero leaves that to the test.
	MaxRepeats int
	NeverExact bool
	// Thrifty means that runs are scarce, so that a small gain is not worth the ideas that showing it would cost.
	Thrifty bool
	// TakesSeed means that the code is known to use its seed.
	TakesSeed bool
	// NewSeed gives a seed that the run has not used.
	NewSeed func() int
}

// A Reading is the metric of one version on one seed.
type Reading struct {
	Seed  int     `json:"seed"`
	Value float64 `json:"value"`
}

// A Reader measures one version anew.
type Reader func(seed int) (float64, error)

func (read Reader) on(seed int) (Reading, error) {
	value, err := read(seed)
	return Reading{Seed: seed, Value: value}, err
}

func values(readings []Reading) []float64 {
	all := make([]float64, len(readings))
	for i, reading := range readings {
		all[i] = reading.Value
	}
	return all
}

// Trial is one candidate against the incumbent.
type Trial struct {
	Best  float64 // The incumbent's level.
	First Reading // The candidate's first reading, on the seed that FirstSeed gave.
	// EqualWins keeps a candidate that is no worse.
	EqualWins bool
	// Reshuffles means that the edit may draw its random numbers in another order, so that a shared seed may cancel nothing.
	Reshuffles           bool
	Candidate, Incumbent Reader
}

// Verdict is the result of a trial.
type Verdict struct {
	Keep bool
	// Equal marks a keep that is only no worse.
	Equal bool
	// Unconfirmed marks a keep that the cap on repeats left below the usual bar.
	Unconfirmed bool
	// NoLongerExact marks a candidate with noise, where the incumbent had none.
	NoLongerExact bool
	// Level is the candidate's. After a screen it is the incumbent's moved by the gain, since a seed moves a plain reading too.
	Level float64
	// Beside is the incumbent's level in the same pairs, if no screen was used. It differs from Trial.Best where the machine has drifted.
	Beside *float64
	// Gains has the candidate's lead in each pair.
	Gains []float64

	// The readings that this trial took, for Noise.Learn.
	candidate, incumbent []Reading
	reshuffles           bool
}

// Wins counts the pairs that the candidate won.
func (v Verdict) Wins() (wins int) {
	for _, gain := range v.Gains {
		if gain > 0 {
			wins++
		}
	}
	return wins
}

// FirstSeed is the seed for a candidate's first reading. For a screen it is one on which the incumbent has been read.
func (r Rules) FirstSeed(noise Noise) int {
	if reference, known := noise.reference(); known && (r.screens(noise) || noise.Exact || r.MaxRepeats == 1) {
		return reference.Seed
	}
	return r.NewSeed()
}

func (r Rules) screens(noise Noise) bool { return !noise.Exact && (r.Thrifty || noise.Seeded) }

// Compare runs a trial. Pass its verdict to Noise.Learn.
func (r Rules) Compare(noise Noise, trial Trial) (Verdict, error) {
	switch {
	case noise.Exact || r.MaxRepeats == 1:
		gain := r.gain(trial.First.Value, trial.Best)
		verdict := Verdict{Keep: gain > 0 || gain == 0 && trial.EqualWins, Level: trial.First.Value, candidate: []Reading{trial.First}}
		verdict.Equal = verdict.Keep && gain == 0
		verdict.Unconfirmed = verdict.Keep && r.MaxRepeats == 1
		if verdict.Keep && trial.Reshuffles && r.MaxRepeats != 1 {
			return r.stillExact(verdict, trial)
		}
		return verdict, nil
	case r.screens(noise):
		return r.screen(noise, trial)
	}
	return r.wald(noise, trial)
}

// stillExact reads a winner on a second seed, since it may have brought chance into code that had none.
func (r Rules) stillExact(won Verdict, trial Trial) (Verdict, error) {
	second, err := trial.Candidate(r.NewSeed())
	if err != nil || second == trial.First.Value {
		return won, err
	}
	trial.Incumbent = func(int) (float64, error) { return trial.Best, nil }
	verdict, err := r.screen(Noise{Steps: []float64{second - trial.First.Value}}, trial)
	verdict.NoLongerExact = true
	return verdict, err
}

// SmallestGain is about the smallest gain that is usually kept, or 0 where any is.
func (r Rules) SmallestGain(noise Noise) float64 {
	if r.Thrifty {
		return 4 * noise.Sigma()
	}
	return 2 * noise.Sigma()
}

// bar is the evidence that a keep needs, as the logarithm of a likelihood ratio.
func (r Rules) bar() float64 { return math.Log(float64(max(1, r.Attempts)) / runErrorRate) }

func (r Rules) capped(count int) int {
	if r.MaxRepeats > 0 {
		return min(count, r.MaxRepeats)
	}
	return count
}

func (r Rules) gain(candidate, incumbent float64) float64 {
	if r.Maximize {
		return candidate - incumbent
	}
	return incumbent - candidate
}

// pairs is the readings of one trial.
type pairs struct {
	rules                Rules
	trial                Trial
	candidate, incumbent []Reading
	gains                []float64
}

// add completes one more pair. Who goes first alternates, which cancels drift and halves the checkouts.
func (p *pairs) add() error {
	type side struct {
		readings *[]Reading
		read     Reader
	}
	count := len(p.gains)
	seed := p.trial.First.Seed
	if count > 0 {
		seed = p.rules.NewSeed()
	}
	sides := [2]side{{&p.candidate, p.trial.Candidate}, {&p.incumbent, p.trial.Incumbent}}
	for _, next := range []side{sides[count%2], sides[1-count%2]} {
		if len(*next.readings) > count {
			continue
		}
		reading, err := next.read.on(seed)
		if err != nil {
			return err
		}
		*next.readings = append(*next.readings, reading)
	}
	p.gains = append(p.gains, p.rules.gain(p.candidate[count].Value, p.incumbent[count].Value))
	return nil
}

// decide runs a test, and again with an allowance if a candidate that is no worse would do.
func (p *pairs) decide(test func(allowance float64) (Verdict, error)) (Verdict, error) {
	verdict, err := test(0)
	if err == nil && !verdict.Keep && p.trial.EqualWins {
		verdict, err = test(soughtGain)
		verdict.Equal = verdict.Keep
	}
	verdict.Level = metric.Median(values(p.candidate))
	verdict.Gains = p.gains
	verdict.candidate = p.candidate
	verdict.incumbent = p.incumbent
	verdict.reshuffles = p.trial.Reshuffles
	return verdict, err
}
