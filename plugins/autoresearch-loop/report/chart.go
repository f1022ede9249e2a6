package report

import (
	"math"
	"slices"

	"ganglion/plugins/autoresearch-loop/api"
)

// The plot's edges in the picture. Attempts with no reading stand in a lane below it.
const (
	left, right, top, bottom = 80.0, 780.0, 16.0, 236.0
	lane                     = bottom + 22
	gridLines                = 4
)

// chart draws each reading, and the best so far in a band of one standard deviation each way.
func (p page) chart() markup {
	if p.Baseline == nil {
		return ""
	}
	noise := 0.0
	if p.Noise != nil {
		noise = *p.Noise
	}
	values := []float64{*p.Baseline}
	for _, attempt := range p.History {
		if attempt.Metric != nil {
			values = append(values, *attempt.Metric)
		}
	}
	low, high := slices.Min(values)-noise, slices.Max(values)+noise
	if margin := max(1, math.Abs(low)/10); low == high {
		low, high = low-margin, high+margin
	}
	x := func(iteration int) float64 {
		return left + (right-left)*float64(iteration)/(float64(len(p.History))+0.5)
	}
	y := func(value float64) float64 { return bottom - (bottom-top)*(value-low)/(high-low) }

	var under, marks []markup
	for i := range gridLines + 1 {
		value := low + (high-low)*float64(i)/gridLines
		under = append(under, format(`<path class="grid" d="M%g %.1fH%g"/><text x="%g" y="%.1f" text-anchor="end">%s</text>`, left, y(value), right, left-10, y(value)+4, api.Number(value)))
	}
	best, since := *p.Baseline, left
	line := format("M%g %.1f", left, y(best))
	band := func(to float64) {
		under = append(under, format(`<path class="band" d="M%.1f %.1fH%.1fV%.1fH%.1[1]fz"/>`, since, y(best+noise), to, y(best-noise)))
	}
	for i, attempt := range p.History {
		at, height := x(i+1), lane
		if attempt.Metric != nil {
			height = y(*attempt.Metric)
		}
		if attempt.Metric != nil && attempt.Result == api.Keep {
			band(at)
			best, since, line = *attempt.Metric, at, line+format("H%.1fV%.1f", at, height)
		}
		marks = append(marks, format(`<circle class="%s" cx="%.1f" cy="%.1f" r="4.5"><title>%s</title></circle>`, string(attempt.Result), at, height, attempt.Line().In(p.language)))
		if (i+1)%(len(p.History)/12+1) == 0 {
			marks = append(marks, format(`<text x="%.1f" y="%g" text-anchor="middle">%d</text>`, at, lane+24, i+1))
		}
	}
	band(right)
	legend := p.t("Green: kept. Hollow: discarded. Red: crashed or rejected. The line is the best so far, and the band its noise.", "绿色：保留；空心：丢弃；红色：出错或被拒。折线是当前最佳，色带是噪声范围。")
	return format(`<figure><svg viewBox="0 0 800 290" role="img" aria-label="%s">%s<path class="best" d="%sH%g"/>%s</svg><figcaption class="muted">%s</figcaption></figure>`, p.Metric, join(under), line, right, join(marks), legend)
}
