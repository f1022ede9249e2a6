// Package judge decides whether a candidate's metric is really better than the incumbent's.
//
// A noisy metric gets Wald's sequential test on interleaved pairs, with each pair's weight
// bounded as in Huber's robust form, so that no outlier can settle the matter alone.
package judge

import (
	"math"

	"ganglion/kit/check/metric"
)

const (
	// runErrorRate is the chance of any false keep in a whole run. It is shared out among the attempts.
	runErrorRate = 0.04
	// soughtGain is the gain that the test is tuned to find, in standard deviations of a pair's difference.
	soughtGain = 1.35
	// Evidence is a log likelihood ratio.
	mostFor     = 1.8
	mostAgainst = 1.5
	givingUp    = -4.0
	// A trial that is not going well ends sooner if the candidate's readings are also hopeless beside the incumbent's recent ones.
	hopeless     = -2.7
	notGoingWell = 0.6
	// farWorse is what an outlier counts there. It takes two to give up.
	farWorse = -1.4
	maxPairs = 20
	// oneSided95 is the bar for a trial that the cap cuts short.
	oneSided95 = 1.645
)

// Rules are a run's settings.
type Rules struct {
	Maximize bool
	Attempts int
	// MaxRepeats caps the readings of each version in a trial. Zero leaves that to the test.
	MaxRepeats int
	NeverExact bool
}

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

// Trial is one candidate against the incumbent.
type Trial struct {
	Best  float64 // The incumbent's level.
	First float64 // The candidate's first reading, which starts the first pair.
	// EqualWins keeps a candidate that is no worse.
	EqualWins            bool
	Candidate, Incumbent func() (float64, error)
}

// Verdict is the result of a trial.
type Verdict struct {
	Keep bool
	// Equal marks a keep that is only no worse.
	Equal bool
	// Unconfirmed marks a keep that the cap on repeats left below the usual bar.
	Unconfirmed bool
	Level       float64 // The candidate's.
	// Beside is the incumbent's level in the same pairs, if there were any. It differs from Trial.Best where the machine has drifted.
	Beside *float64
	Pairs  int
}

// Compare runs a trial, and adds what it shows to the noise.
func (r Rules) Compare(noise *Noise, trial Trial) (Verdict, error) {
	if noise.Exact || r.MaxRepeats == 1 {
		gain := r.gain(trial.First, trial.Best)
		verdict := Verdict{Keep: gain > 0 || gain == 0 && trial.EqualWins, Level: trial.First}
		verdict.Equal = verdict.Keep && gain == 0
		verdict.Unconfirmed = verdict.Keep && r.MaxRepeats == 1
		return verdict, nil
	}
	p := pairs{rules: r, trial: trial, sigma: noise.ofDifference(), recent: noise.Recent, candidate: []float64{trial.First}}
	verdict, err := p.test(0)
	if err == nil && !verdict.Keep && trial.EqualWins {
		verdict, err = p.test(soughtGain)
		verdict.Equal = verdict.Keep
	}
	noise.learn(p.incumbent)
	noise.learn(p.candidate)
	if verdict.Keep {
		noise.Recent = lastOf(recentReadings, p.candidate)
	} else {
		noise.Recent = lastOf(recentReadings, noise.Recent, p.incumbent)
	}
	verdict.Level = metric.Median(p.candidate)
	if len(p.incumbent) > 0 {
		verdict.Beside = new(metric.Median(p.incumbent))
	}
	verdict.Pairs = len(p.gains)
	return verdict, err
}

// pairs is the readings of one trial.
type pairs struct {
	rules                               Rules
	trial                               Trial
	sigma                               float64
	recent, candidate, incumbent, gains []float64
}

// add reads one more pair. Who goes first alternates, which cancels drift and halves the checkouts.
func (p *pairs) add() error {
	type side struct {
		readings *[]float64
		read     func() (float64, error)
	}
	count := len(p.gains)
	sides := [2]side{{&p.candidate, p.trial.Candidate}, {&p.incumbent, p.trial.Incumbent}}
	for _, next := range []side{sides[count%2], sides[1-count%2]} {
		if len(*next.readings) > count {
			continue
		}
		value, err := next.read()
		if err != nil {
			return err
		}
		*next.readings = append(*next.readings, value)
	}
	p.gains = append(p.gains, p.rules.gain(p.candidate[count], p.incumbent[count]))
	return nil
}

// test asks whether the gain is above zero, once an allowance in standard deviations is added to it.
func (p *pairs) test(allowance float64) (Verdict, error) {
	bar := math.Log(float64(max(1, p.rules.Attempts)) / runErrorRate)
	for {
		evidence, score := p.weigh(allowance)
		switch {
		case evidence >= bar:
			return Verdict{Keep: true}, nil
		case evidence <= givingUp || len(p.gains) == maxPairs || evidence < notGoingWell && p.promise(allowance) <= hopeless:
			return Verdict{}, nil
		case len(p.gains) == p.rules.capped(maxPairs):
			likely := evidence > 0 && score >= oneSided95
			return Verdict{Keep: likely, Unconfirmed: likely}, nil
		}
		if err := p.add(); err != nil {
			return Verdict{}, err
		}
	}
}

// weigh gives the evidence so far, and the plain z-score of the mean gain.
func (p *pairs) weigh(allowance float64) (evidence, score float64) {
	if len(p.gains) == 0 {
		return 0, 0
	}
	// An edit can add noise of its own.
	middle := metric.Median(p.gains)
	deviations := make([]float64, len(p.gains))
	for i, gain := range p.gains {
		deviations[i] = math.Abs(gain - middle)
	}
	sigma := max(p.sigma, metric.Median(deviations), math.SmallestNonzeroFloat32)
	for _, gain := range p.gains {
		z := gain/sigma + allowance
		evidence += max(-mostAgainst, min(mostFor, soughtGain*(z-soughtGain/2)))
		score += z
	}
	return evidence, score / math.Sqrt(float64(len(p.gains)))
}

// promise is the evidence against the incumbent's recent level. That has half the variance of a
// pair, but drift can move it, so it may end a trial and never win one.
func (p *pairs) promise(allowance float64) (evidence float64) {
	const sought = soughtGain * math.Sqrt2
	level := metric.Median(lastOf(recentReadings, p.recent, p.incumbent))
	for _, reading := range p.candidate {
		z := (p.rules.gain(reading, level)/max(p.sigma, math.SmallestNonzeroFloat32) + allowance) * math.Sqrt2
		if z < -outlierSigmas {
			evidence += farWorse
		} else {
			evidence += min(-hopeless, sought*(z-sought/2))
		}
	}
	return evidence
}
