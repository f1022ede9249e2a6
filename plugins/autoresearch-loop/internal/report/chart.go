package report

import (
	"math"
	"slices"

	"ganglion/plugins/autoresearch-loop/api"
)

// The plot's edges in the picture. Attempts with no reading stand in a lane below it.
const (
	left   = 80.0
	right  = 780.0
	top    = 16.0
	bottom = 236.0
	lane   = bottom + 22
)

const (
	gridLines = 4
	maxLabels = 12 // Of attempts' numbers, under the plot.
)

const figure = `<figure><svg viewBox="0 0 800 290" role="img" aria-label="%s">%s<path class="best" d="%sH%g"/>%s</svg>` +
	`<figcaption class="muted">%s</figcaption></figure>`

// plot places attempts and readings in the picture.
type plot struct {
	attempts  int
	low, high float64
	noise     float64
}

// plotOf fits every reading of a run that has a baseline, with room for the noise.
func plotOf(r api.Run) plot {
	p := plot{attempts: len(r.History)}
	if r.Noise != nil {
		p.noise = *r.Noise
	}
	values := []float64{*r.Baseline}
	for _, attempt := range r.History {
		if attempt.Metric != nil {
			values = append(values, *attempt.Metric)
		}
	}
	p.low = slices.Min(values) - p.noise
	p.high = slices.Max(values) + p.noise
	if p.low == p.high {
		margin := max(1, math.Abs(p.low)/10)
		p.low -= margin
		p.high += margin
	}
	return p
}

func (p plot) x(iteration int) float64 {
	return left + (right-left)*float64(iteration)/(float64(p.attempts)+0.5)
}

func (p plot) y(value float64) float64 { return bottom - (bottom-top)*(value-p.low)/(p.high-p.low) }

func (p plot) grid() (lines []markup) {
	for i := range gridLines + 1 {
		value := p.low + (p.high-p.low)*float64(i)/gridLines
		lines = append(lines, format(`<path class="grid" d="M%g %.1fH%g"/><text x="%g" y="%.1f" text-anchor="end">%s</text>`,
			left, p.y(value), right, left-10, p.y(value)+4, api.Number(value)))
	}
	return lines
}

// band shades one standard deviation each way around a level.
func (p plot) band(level, fromX, toX float64) markup {
	return format(`<path class="band" d="M%.1f %.1fH%.1fV%.1fH%.1[1]fz"/>`, fromX, p.y(level+p.noise), toX, p.y(level-p.noise))
}

// chart draws each reading, and the best so far in its band of noise.
func (p page) chart() markup {
	if p.Baseline == nil {
		return ""
	}
	plot := plotOf(p.Run)
	background := plot.grid()
	best := *p.Baseline
	bestSince := left
	bestLine := format("M%g %.1f", left, plot.y(best))
	var marks []markup
	for i, attempt := range p.History {
		number := i + 1
		x := plot.x(number)
		y := lane
		if attempt.Metric != nil {
			y = plot.y(*attempt.Metric)
		}
		if attempt.Metric != nil && attempt.Result == api.Keep {
			background = append(background, plot.band(best, bestSince, x))
			best = *attempt.Metric
			bestSince = x
			bestLine += format("H%.1fV%.1f", x, y)
		}
		marks = append(marks, format(`<circle class="%s" cx="%.1f" cy="%.1f" r="4.5"><title>%s</title></circle>`,
			string(attempt.Result), x, y, attempt.Line().In(p.language)))
		if number%(len(p.History)/maxLabels+1) == 0 {
			marks = append(marks, format(`<text x="%.1f" y="%g" text-anchor="middle">%d</text>`, x, lane+24, number))
		}
	}
	background = append(background, plot.band(best, bestSince, right))
	legend := p.text("Green: kept. Hollow: discarded. Red: crashed or rejected. The line is the best so far, and the band its noise.",
		"绿色：保留；空心：丢弃；红色：出错或被拒。折线是当前最佳，色带是噪声范围。")
	return format(figure, p.Metric, join(background), bestLine, right, join(marks), legend)
}
