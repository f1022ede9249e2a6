package judge

import (
	"math"
	"slices"

	"ganglion/kit/check/metric"
)

const (
	// sameRuns equal readings make a metric exact. A noisy whole number gives three by chance in about one start of forty.
	sameRuns = 4
	// calibrationRuns is how often the incumbent is measured to learn the noise. Every trial then adds to that.
	calibrationRuns = 12
	// firstRepeat is the reading that first uses a seed again, to tell what the seed does from what else does.
	firstRepeat    = 4
	recentReadings = 9
	noiseWindow    = 120
	// madToSigma turns the median size of normal deviates into their standard deviation.
	madToSigma    = 1.4826
	outlierSigmas = 3
	// The seed shows where readings on different seeds differ this many times more than those on one: at the baseline in code
	// that is known to take it, there in other code, and once the trials have given enough pairs.
	seedShows        = 2
	unknownSeedShows = 8
	seedShowsLater   = 2
)

// Noise is what repeated readings have shown.
type Noise struct {
	Exact bool `json:"exact,omitempty"`
	// Steps are differences between successive readings of one version, which slow drift hardly moves.
	Steps []float64 `json:"steps,omitempty"`
	// Recent are the incumbent's last readings.
	Recent []float64 `json:"recent,omitempty"`

	// Seeded means that the seed makes most of the noise, and Repeatable that it makes all of it.
	Seeded     bool `json:"seeded,omitempty"`
	Repeatable bool `json:"repeatable,omitempty"`
	// Paired are samples of the noise in a pair's difference, which is what a shared seed leaves.
	Paired []float64 `json:"paired,omitempty"`
	// Reference is the incumbent's last reading, and Screened counts the candidates that have been held against it.
	Reference *Reading `json:"reference,omitempty"`
	Screened  int      `json:"screened,omitempty"`
}

// Calibrate reads one version until its noise is known, going on from the readings that there are, and returns its level.
func (r Rules) Calibrate(readings []Reading, read Reader) (level float64, noise Noise, err error) {
	wanted := calibrationRuns
	if r.Thrifty {
		wanted = firstRepeat
	}
	varies := func() bool { return r.NeverExact || slices.Min(values(readings)) != slices.Max(values(readings)) }
	for len(readings) < r.capped(sameRuns) || len(readings) < r.capped(wanted) && varies() {
		seed := r.NewSeed()
		if next := len(readings) + 1; next >= firstRepeat && next%2 == 0 && varies() {
			seed = readings[len(readings)-1].Seed
		}
		reading, err := read.on(seed)
		if err != nil {
			return 0, noise, err
		}
		readings = append(readings, reading)
	}
	noise.Reference = &readings[len(readings)-1]
	noise.Exact = !varies()
	if noise.Exact {
		noise.Reference = &readings[0]
	} else {
		noise.learnSeeds(readings, r.TakesSeed)
	}
	return metric.Median(values(readings)), noise, nil
}

func (n *Noise) learnSeeds(readings []Reading, takesSeed bool) {
	var onOne, across []float64
	for i, next := range readings[1:] {
		step := next.Value - readings[i].Value
		if next.Seed == readings[i].Seed {
			onOne = append(onOne, step)
		} else {
			across = append(across, step)
		}
	}
	n.Recent = lastOf(recentReadings, values(readings))
	n.Steps = steps(values(readings))
	if len(onOne) == 0 {
		return
	}
	n.Repeatable = spread(onOne) == 0
	n.Seeded = spread(across) > unknownSeedShows*spread(onOne) || takesSeed && spread(across) > seedShows*spread(onOne)
	if n.Seeded {
		n.Steps = across
	}
	// An edit may leave more noise than a repeat does, so all the repeats count as one sample.
	if !n.Repeatable {
		n.Paired = []float64{spread(onOne)}
	}
}

// Learn adds what a trial showed of the noise.
func (n *Noise) Learn(v Verdict) {
	if n.Exact {
		return
	}
	n.Steps = lastOf(noiseWindow, n.Steps, steps(values(v.incumbent)), steps(values(v.candidate)))
	var paired []float64
	for i := 1; i < len(v.Gains); i++ {
		// Each gain against the mean of those before it: these are independent, and have the noise of one pair.
		paired = append(paired, (v.Gains[i]-mean(v.Gains[:i]))*math.Sqrt(float64(i)/float64(i+1)))
	}
	if !v.reshuffles {
		n.Paired = lastOf(noiseWindow, n.Paired, paired)
	}
	// The baseline's few repeats can miss a seed that matters only somewhat.
	n.Seeded = n.Seeded || len(n.Paired) >= calibrationRuns && spread(n.Steps) > seedShowsLater*spread(n.Paired)
}

// Follow notes the latest readings of the incumbent, which is the candidate if that has been kept.
// Call it only for a trial against the version that is, or was until now, the incumbent.
func (n *Noise) Follow(v Verdict, kept bool) {
	readings := v.incumbent
	if kept {
		readings = v.candidate
		n.Recent = nil
	}
	n.Screened++
	if len(readings) == 0 || n.Exact {
		return
	}
	n.Recent = lastOf(recentReadings, n.Recent, values(readings))
	n.Reference = &readings[len(readings)-1]
	n.Screened = 0
}

// WithoutIncumbent is the noise for trials against another version than the one that was followed.
func (n Noise) WithoutIncumbent() Noise {
	n.Recent = nil
	if !n.Exact {
		n.Reference = nil
	}
	return n
}

func (n Noise) reference() (_ Reading, known bool) {
	if n.Reference == nil {
		return Reading{}, false
	}
	return *n.Reference, true
}

func steps(readings []float64) (differences []float64) {
	for i := 1; i < len(readings); i++ {
		differences = append(differences, readings[i]-readings[i-1])
	}
	return differences
}

func lastOf(count int, lists ...[]float64) []float64 {
	all := slices.Concat(lists...)
	return all[max(0, len(all)-count):]
}

// Sigma is the standard deviation of one reading, outliers aside. What a shared seed is known to cancel is left out.
func (n Noise) Sigma() float64 {
	if typical, _ := n.ofPair(); n.Seeded && typical > 0 {
		return typical / math.Sqrt2
	}
	return n.Apart()
}

// Apart is that of one reading on any seed.
func (n Noise) Apart() float64 { return spread(n.Steps) / math.Sqrt2 }

// ofPair is the standard deviation of a pair's difference in the edits so far, and the samples behind it.
// Samples that look as if the seed had cancelled nothing count for little, or a few such edits would hide every gain.
func (n Noise) ofPair() (typical, samples float64) {
	const (
		rounds = 6
		usual  = 0.85 // The share of edits that keep their random numbers in order.
	)
	apart := spread(n.Steps)
	typical = spread(n.Paired)
	if !n.Seeded || typical == 0 || apart == 0 {
		return typical, float64(len(n.Paired))
	}
	typical = min(typical, apart/4)
	for range rounds {
		squares := 0.0
		samples = 0
		for _, sample := range n.Paired {
			odds := typical / apart * math.Exp(sample*sample*(1/(typical*typical)-1/(apart*apart))/2)
			weight := usual / (usual + (1-usual)*odds)
			squares += weight * sample * sample
			samples += weight
		}
		if squares == 0 || samples < 0.5 {
			return 0, 0
		}
		typical = math.Sqrt(squares / samples)
	}
	return typical, samples
}

func (n Noise) doubt(reshuffles bool) doubt {
	typical, samples := n.ofPair()
	d := doubt{typical: typical, freedom: min(mostFreedom, samples), apart: spread(n.Steps), unlike: 0.05, reshuffled: 0.05}
	if reshuffles {
		d.reshuffled = 0.9
	}
	return d
}

// ofDifference is that of a pair's difference, widened while it rests on few readings.
func (n Noise) ofDifference() float64 {
	const doubt = 3
	return spread(n.Steps) * (1 + doubt/float64(max(1, len(n.Steps))))
}

func medianSize(deviations []float64) float64 {
	sizes := make([]float64, len(deviations))
	for i, deviation := range deviations {
		sizes[i] = math.Abs(deviation)
	}
	return metric.Median(sizes)
}

// spread is the root mean square of deviations, without those that their median shows to be outliers.
func spread(deviations []float64) float64 {
	if len(deviations) == 0 {
		return 0
	}
	limit := outlierSigmas * madToSigma * medianSize(deviations)
	if limit == 0 {
		limit = math.Inf(1) // A coarse metric mostly repeats itself, and its rare steps are all its noise.
	}
	var sum, count float64
	for _, deviation := range deviations {
		if math.Abs(deviation) <= limit {
			sum += deviation * deviation
			count++
		}
	}
	return math.Sqrt(sum / count)
}
