package measure

import (
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/bounds"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/sdk/lang"
)

// maxTracked numbers are kept with each attempt, beside those that have a bound.
const maxTracked = 8

// settleSecondary chooses the other numbers to follow, and finds those that the bounds and the goal put limits on.
func (m Meter) settleSecondary(v check.Result, offer metric.Offer) error {
	r := m.run
	names := offer.Declared
	if !v.Report.RanTests() && r.Mode == api.ByMetric && offer.Benchmark == "" {
		names = slices.Concat(names, slices.DeleteFunc(slices.Clone(offer.Keys), func(key string) bool { return slices.Contains(names, key) }))
	}
	var printed []bounds.Printed
	for _, name := range names {
		if reading, err := (metric.Spec{Name: name}).Read(v.Printed); err == nil {
			printed = append(printed, bounds.Printed{Name: name, Reading: reading})
		}
	}
	if err := m.settleBounds(printed); err != nil {
		return err
	}
	r.Units = map[string]string{}
	// A summary comes last, and settings and progress before it.
	for i, p := range printed {
		isBounded := slices.ContainsFunc(r.Settings.Bounds, func(b api.Bound) bool { return b.Name == p.Name })
		if p.Name != r.Metric && (isBounded || i >= len(printed)-maxTracked) {
			r.Units[p.Name] = p.Unit
		}
	}
	r.Metrics = m.secondary(v)
	if why, out := m.outOfBounds(r.Metrics); out {
		m.remark(lang.T("The baseline is out of bounds (%s), and only an edit that is within them can be kept", "基线已经越界（%s），只有回到范围内的改动才会被保留", r.Localize(why)))
	}
	return nil
}

func (m Meter) settleBounds(printed []bounds.Printed) error {
	r := m.run
	var names []string
	for _, p := range printed {
		names = append(names, p.Name)
	}
	r.Settings.Bounds = nil
	for _, given := range r.GivenBounds {
		found, _ := bounds.In(given, r.Metric, printed)
		if len(found) == 0 {
			return invalid.Field("bound",
				lang.T("%q is no limit on one of the other numbers that the verify prints: %s", "%q 不是对验证命令输出的某个其他数值的限制：%s", given, listed(names)),
				lang.T("Write it like 'peak_vram_mb < 40 GB'.", "请写成 'peak_vram_mb < 40 GB' 的形式。"))
		}
		r.Settings.Bounds = append(r.Settings.Bounds, found...)
	}
	if len(r.GivenBounds) > 0 || !slices.ContainsFunc(names, func(name string) bool { return name != r.Metric }) {
		return nil
	}
	found, unplaced := bounds.In(r.Goal, r.Metric, printed)
	r.Settings.Bounds = found
	if len(unplaced) > 0 {
		m.remark(lang.T("“%s” is not enforced, since it is unclear which printed number it is about. To enforce it, give --bound 'NAME < VALUE'",
			"“%s”不会被强制执行，因为不清楚它指的是哪个输出数值。如需强制，请给出 --bound '名称 < 数值'", strings.Join(unplaced, "; ")))
	}
	return nil
}

// secondary gives the tracked numbers that a run of the verify shows, in the baseline's units.
func (m Meter) secondary(v check.Result) (values map[string]float64) {
	for name, unit := range m.run.Units {
		reading, err := metric.Spec{Name: name}.Read(v.Printed)
		if value, fits := reading.In(unit); err == nil && fits {
			if values == nil {
				values = map[string]float64{}
			}
			values[name] = value
		}
	}
	return values
}

// outOfBounds takes a number that is no longer printed to be out of its bound.
func (m Meter) outOfBounds(values map[string]float64) (why lang.Text, out bool) {
	for _, bound := range m.run.Settings.Bounds {
		value, isPrinted := values[bound.Name]
		if !isPrinted {
			return lang.T("%s is not printed", "输出中没有 %s", bound.Name), true
		}
		if !bounds.Holds(bound, value) {
			return lang.T("it read %s, and the bound is %s", "实测 %s，要求 %s", api.Number(value), bound.String()), true
		}
	}
	return why, false
}
