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
	recentReadings  = 9
	noiseWindow     = 120
	// madToSigma turns the median size of normal deviates into their standard deviation.
	madToSigma    = 1.4826
	outlierSigmas = 3
)

// Noise is what repeated readings of unchanged code have shown.
type Noise struct {
	Exact bool `json:"exact,omitempty"`
	// Steps are differences between successive readings, which slow drift hardly moves.
	Steps []float64 `json:"steps,omitempty"`
	// Recent are the incumbent's last readings.
	Recent []float64 `json:"recent,omitempty"`
}

// Calibrate reads one version until its noise is known, going on from the readings that there are, and returns its level.
func (r Rules) Calibrate(readings []float64, read func() (float64, error)) (level float64, noise Noise, err error) {
	for len(readings) < r.capped(calibrationRuns) && !noise.Exact {
		value, err := read()
		if err != nil {
			return 0, noise, err
		}
		readings = append(readings, value)
		noise.Exact = !r.NeverExact && len(readings) >= r.capped(sameRuns) && slices.Min(readings) == slices.Max(readings)
	}
	if !noise.Exact {
		noise.learn(readings)
		noise.Recent = lastOf(recentReadings, readings)
	}
	return metric.Median(readings), noise, nil
}

func (n *Noise) learn(readings []float64) {
	for i := 1; i < len(readings); i++ {
		n.Steps = append(n.Steps, readings[i]-readings[i-1])
	}
	n.Steps = lastOf(noiseWindow, n.Steps)
}

func lastOf(count int, lists ...[]float64) []float64 {
	all := slices.Concat(lists...)
	return all[max(0, len(all)-count):]
}

// Sigma is the standard deviation of one reading, outliers aside.
func (n Noise) Sigma() float64 { return spread(n.Steps) / math.Sqrt2 }

// ofDifference is that of a pair's difference, widened while it rests on few readings.
func (n Noise) ofDifference() float64 {
	const doubt = 3
	return spread(n.Steps) * (1 + doubt/float64(max(1, len(n.Steps))))
}

// spread is the root mean square of deviations, without those that their median shows to be outliers.
func spread(deviations []float64) float64 {
	if len(deviations) == 0 {
		return 0
	}
	sizes := make([]float64, len(deviations))
	for i, deviation := range deviations {
		sizes[i] = math.Abs(deviation)
	}
	limit := outlierSigmas * madToSigma * metric.Median(sizes)
	if limit == 0 {
		limit = math.Inf(1) // A coarse metric mostly repeats itself, and its rare steps are all its noise.
	}
	var sum, count float64
	for _, size := range sizes {
		if size <= limit {
			sum += size * size
			count++
		}
	}
	return math.Sqrt(sum / count)
}
