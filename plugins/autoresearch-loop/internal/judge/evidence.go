package judge

import (
	"math"
	"slices"
)

// How much noise a shared seed leaves depends on the edit: little if it changes a constant, and all of it if it draws its
// random numbers in another order. So the evidence is averaged over every size that the edit's own noise may have.
// Gains that agree with each other then count for much, and large ones that disagree for little.

const (
	// noiseStep is the ratio between the sizes that are tried, as a logarithm.
	noiseStep = 0.2
	// mostFreedom keeps edits' noises from ever being taken as quite alike.
	mostFreedom = 16
)

// doubt is what is known of an edit's noise before it is read, in standard deviations of a pair's difference.
type doubt struct {
	typical float64 // That of the edits so far, or 0.
	freedom float64 // How many readings stand behind typical.
	apart   float64 // That of two readings on different seeds.
	// unlike is the chance that this edit is noisier than the others, and reshuffled that a seed cancels nothing in it.
	unlike, reshuffled float64
}

// density is the prior of a size, for each unit of its logarithm.
func (d doubt) density(size float64) float64 {
	const (
		span         = 5 // Of sizes that are thought possible where nothing is known, as a logarithm.
		apartFreedom = 4
	)
	usual := 1.0 / span
	if d.typical > 0 {
		usual = scaleDensity(size, d.typical, d.freedom)
	}
	noisier := 0.0
	if size > d.typical {
		noisier = 1.0 / span
	}
	return (1-d.unlike-d.reshuffled)*usual + d.unlike*noisier + d.reshuffled*scaleDensity(size, max(d.apart, d.typical), apartFreedom)
}

// scaleDensity is that of a standard deviation's logarithm, given an estimate with some degrees of freedom.
func scaleDensity(size, estimate, freedom float64) float64 {
	half := freedom / 2
	scaled := half * (estimate / size) * (estimate / size)
	logGamma, _ := math.Lgamma(half)
	return 2 * math.Exp(half*math.Log(scaled)-scaled-logGamma)
}

// sought is one part of the prior of a true gain, in units of the edit's own noise.
type sought struct{ weight, mean, deviation float64 }

// weigh gives the logarithm of the Bayes factor for a gain, against none.
func weigh(gains []float64, d doubt, prior []sought) float64 {
	count := float64(len(gains))
	lead := mean(gains)
	scatter := 0.0
	for _, gain := range gains {
		scatter += (gain - lead) * (gain - lead)
	}
	largest := 3 * max(d.apart, d.typical, slices.Max(gains), -slices.Min(gains))
	smallest := d.typical / 5
	if smallest == 0 {
		smallest = max(largest/1e6, min(largest/500, math.Abs(lead)/100))
	}
	if largest == 0 {
		return 0
	}
	var withGain, withNone []float64
	for size := largest; size > smallest; size /= math.Exp(noiseStep) {
		shared := math.Log(d.density(size)) - count*math.Log(size) - scatter/(2*size*size)
		withNone = append(withNone, shared+logNormal(lead/size, 0, 1/count))
		for _, gain := range prior {
			withGain = append(withGain, shared+math.Log(gain.weight)+logNormal(lead/size, gain.mean, gain.deviation*gain.deviation+1/count))
		}
	}
	evidence := logSum(withGain) - logSum(withNone)
	if lead <= 0 {
		return min(evidence, -evidence) // The widest prior reaches below zero, and a clear loss is no gain.
	}
	return evidence
}

func logNormal(x, mean, variance float64) float64 {
	return -(x-mean)*(x-mean)/(2*variance) - math.Log(variance)/2
}

// logSum adds numbers that are given as logarithms.
func logSum(logs []float64) float64 {
	top := slices.Max(logs)
	sum := 0.0
	for _, value := range logs {
		sum += math.Exp(value - top)
	}
	return top + math.Log(sum)
}
