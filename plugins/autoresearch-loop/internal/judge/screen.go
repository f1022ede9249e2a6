package judge

import (
	"slices"
)

const (
	// freshPairs is the fewest pairs on new seeds that a keep needs, so that neither the screen nor one outlier decides.
	freshPairs = 2
	// RunsToKeep is the fewest runs in which a noisy metric can show a gain.
	RunsToKeep = 1 + 2*freshPairs
	// RunsPerIdea is about what an idea costs under a thrifty test, if one in seven is a gain.
	RunsPerIdea = 1.85
	// staleAfter screens in a row, the incumbent is read again, since the machine may have drifted.
	staleAfter = 12
)

// thrift is how soon a trial gives up.
type thrift struct {
	// promising is the lead that passes the screen, in standard deviations of a pair's difference.
	promising float64
	givingUp  float64 // Evidence.
	// overshoot is how far the evidence is past the bar, as a rule, when it gets there, since a pair brings much at once.
	// The bar's bound on false keeps does not count on that, and so can come down by as much.
	overshoot float64
	maxPairs  int
	gains     []sought
}

// The constants were chosen on the conditions in night_test.go.
var (
	scarce = thrift{promising: 1.35, givingUp: 0, overshoot: 2.7, maxPairs: 7, gains: []sought{{0.75, 3.3, 1}, {0.15, 8, 5}, {0.1, 50, 50}}}
	ample  = thrift{promising: -0.8, givingUp: -3, overshoot: 1.2, maxPairs: maxPairs, gains: []sought{{0.6, 1.7, 0.4}, {0.25, 4, 2}, {0.15, 50, 50}}}
)

// screenTrial takes its first pair from the candidate's one reading and the incumbent's last, on the same seed.
// If that is promising, it reads pairs on new seeds until the evidence is clear.
type screenTrial struct {
	pairs
	thrift
	noise Noise
}

func (r Rules) screen(noise Noise, trial Trial) (Verdict, error) {
	s := screenTrial{pairs: pairs{rules: r, trial: trial, candidate: []Reading{trial.First}}, thrift: ample, noise: noise}
	if r.Thrifty {
		s.thrift = scarce
	}
	if trial.Reshuffles {
		s.overshoot = 0
	}
	reference, known := noise.reference()
	reused := known && reference.Seed == trial.First.Seed && (noise.Repeatable || noise.Screened < staleAfter)
	if reused {
		s.incumbent = []Reading{reference}
	}
	if err := s.add(); err != nil {
		return Verdict{}, err
	}
	verdict, err := s.decide(s.test)
	if reused {
		verdict.incumbent = verdict.incumbent[1:]
	}
	// The screen's own lead is left out where it can be, since it was picked for being large.
	lead := mean(s.pairs.gains[min(1, len(s.pairs.gains)-1):])
	verdict.Level = trial.Best + r.gain(lead, 0)
	return verdict, err
}

// test asks whether the gain is above zero, once an allowance in standard deviations is added to it.
func (s *screenTrial) test(allowance float64) (Verdict, error) {
	prior := s.noise.doubt(s.trial.Reshuffles)
	typical := prior.typical
	for {
		gains := slices.Clone(s.pairs.gains)
		for i := range gains {
			gains[i] += 2 * allowance * typical
		}
		evidence := 0.0
		if len(gains) > 1 {
			evidence = weigh(gains, prior, s.thrift.gains)
		}
		// While the noise rests on few readings, the screen lets more through, which also teaches it.
		trust := prior.freedom / (prior.freedom + 1)
		switch count := len(gains); {
		case !slices.ContainsFunc(gains, func(gain float64) bool { return gain != 0 }) && (count > 1 || s.noise.Repeatable):
			return Verdict{Keep: allowance > 0}, nil
		case count == 1 && gains[0] <= s.promising*typical*trust:
			return Verdict{}, nil
		case count > freshPairs && evidence >= s.rules.bar()-s.overshoot && mean(gains[1:]) > 0:
			return Verdict{Keep: true}, nil
		case count > 1 && evidence <= s.givingUp || count == s.maxPairs:
			return Verdict{}, nil
		case count == s.rules.capped(s.maxPairs):
			likely := evidence >= oneSided95
			return Verdict{Keep: likely, Unconfirmed: likely}, nil
		}
		if err := s.add(); err != nil {
			return Verdict{}, err
		}
	}
}

func mean(all []float64) (sum float64) {
	for _, value := range all {
		sum += value
	}
	return sum / float64(len(all))
}
