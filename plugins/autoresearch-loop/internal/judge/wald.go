package judge

import (
	"math"

	"ganglion/kit/check/metric"
)

// Evidence is the logarithm of a likelihood ratio.
const (
	mostFor     = 1.8
	mostAgainst = 1.5
	givingUp    = -4.0
	// A trial that is not going well ends sooner if the candidate's readings are also hopeless beside the incumbent's recent ones.
	hopeless     = -2.7
	notGoingWell = 0.6
	// farWorse is what an outlier counts there. It takes two to give up.
	farWorse = -1.4
)

// waldTrial is Wald's sequential test, with each pair's weight bounded as in Huber's robust form,
// so that no outlier can settle the matter alone.
type waldTrial struct {
	pairs
	sigma  float64
	recent []float64
}

func (r Rules) wald(noise Noise, trial Trial) (Verdict, error) {
	w := waldTrial{pairs: pairs{rules: r, trial: trial, candidate: []Reading{trial.First}}, sigma: noise.ofDifference(), recent: noise.Recent}
	verdict, err := w.decide(w.test)
	if len(w.incumbent) > 0 {
		verdict.Beside = new(metric.Median(values(w.incumbent)))
	}
	return verdict, err
}

// test asks whether the gain is above zero, once an allowance in standard deviations is added to it.
func (w *waldTrial) test(allowance float64) (Verdict, error) {
	for {
		evidence, score := w.weigh(allowance)
		switch {
		case evidence >= w.rules.bar():
			return Verdict{Keep: true}, nil
		case evidence <= givingUp || len(w.gains) == maxPairs || evidence < notGoingWell && w.promise(allowance) <= hopeless:
			return Verdict{}, nil
		case len(w.gains) == w.rules.capped(maxPairs):
			likely := evidence > 0 && score >= oneSided95
			return Verdict{Keep: likely, Unconfirmed: likely}, nil
		}
		if err := w.add(); err != nil {
			return Verdict{}, err
		}
	}
}

// weigh gives the evidence so far, and the plain z-score of the mean gain.
func (w *waldTrial) weigh(allowance float64) (evidence, score float64) {
	if len(w.gains) == 0 {
		return 0, 0
	}
	// An edit can add noise of its own.
	middle := metric.Median(w.gains)
	deviations := make([]float64, len(w.gains))
	for i, gain := range w.gains {
		deviations[i] = math.Abs(gain - middle)
	}
	sigma := max(w.sigma, metric.Median(deviations), math.SmallestNonzeroFloat32)
	for _, gain := range w.gains {
		z := gain/sigma + allowance
		evidence += max(-mostAgainst, min(mostFor, soughtGain*(z-soughtGain/2)))
		score += z
	}
	return evidence, score / math.Sqrt(float64(len(w.gains)))
}

// promise is the evidence against the incumbent's recent level. That has half the variance of a
// pair, but drift can move it, so it may end a trial and never win one.
func (w *waldTrial) promise(allowance float64) (evidence float64) {
	const sought = soughtGain * math.Sqrt2
	if len(w.recent)+len(w.incumbent) == 0 {
		return 0
	}
	level := metric.Median(lastOf(recentReadings, w.recent, values(w.incumbent)))
	for _, reading := range w.candidate {
		z := (w.rules.gain(reading.Value, level)/max(w.sigma, math.SmallestNonzeroFloat32) + allowance) * math.Sqrt2
		if z < -outlierSigmas {
			evidence += farWorse
		} else {
			evidence += min(-hopeless, sought*(z-sought/2))
		}
	}
	return evidence
}
