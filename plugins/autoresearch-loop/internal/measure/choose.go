package measure

import (
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/internal/bounds"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/program"
	"ganglion/sdk/lang"
)

const listedKeys = 12

// metricMeant lets the project's own rules name the metric, where the goal does not.
func (m Meter) metricMeant(offer metric.Offer, v check.Result) (string, error) {
	name, err := chooseMetric(offer, m.run.Goal, v.Report.RanTests())
	if err == nil {
		return name, nil
	}
	// A bound names its number too, as in "lower val_bpb, with peak_vram_mb under 40 GB".
	for _, text := range []string{bounds.Without(m.run.Goal), program.Aim(m.run.ProgramText)} {
		if named := namedIn(text, slices.Concat(offer.Declared, offer.Keys)); len(slices.Compact(named)) == 1 {
			return named[0], nil
		}
	}
	return "", err
}

// chooseMetric gives the one metric that the goal names or the verify offers, else the time for a goal about speed.
func chooseMetric(offer metric.Offer, goal string, ranTests bool) (string, error) {
	if named := namedIn(goal, offer.Declared); len(named) == 1 {
		return named[0], nil
	}
	// A test runner's own "Time: 0.8 s" or "Tests: 18" is not what "speed up the tests" means.
	keys := namedIn(goal, offer.Keys)
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return ranTests && offer.Benchmark == "" && metric.AboutSpeed(goal) || metric.DirectionOf(key, "", goal) == ""
	})
	switch {
	case len(offer.Declared) == 1:
		return offer.Declared[0], nil
	case len(offer.Declared) > 1:
		return "", several(offer.Declared)
	case len(keys) == 1:
		return keys[0], nil
	case offer.Benchmark != "":
		return offer.Benchmark, nil
	case len(keys) > 1:
		return "", several(keys)
	case metric.AboutSpeed(goal):
		return metric.WallTime, nil
	case len(offer.Keys) > 0 && !ranTests:
		return "", invalid.Field("metric",
			lang.T("the verify passes already, and the goal names none of the numbers that it prints: %s",
				"验证已经通过，而目标没有提到它输出的任何一个数值：%s", listed(offer.Keys)),
			lang.T("Choose one with --metric.", "请用 --metric 选择其中一个。"))
	}
	return "", invalid.Field("metric",
		lang.T("the verify passes already and prints no metric, so no edit could count as better",
			"验证已经通过，且没有输出指标，因此无法判断改动是否更好"),
		lang.T("Have it print a line such as `METRIC name=41.5`, or give --pattern, or --metric wall_ms for its time.",
			"请让它输出形如 `METRIC name=41.5` 的一行，或给出 --pattern，或用 --metric wall_ms 以耗时为准。"))
}

// namedIn leaves out a name that the goal has only as part of another, as "the eval loss" has loss.
func namedIn(goal string, names []string) []string {
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !metric.NamedIn(goal, name) })
	return slices.DeleteFunc(slices.Clone(named), func(name string) bool {
		return slices.ContainsFunc(named, func(other string) bool {
			return len(other) > len(name) && words.Contains(strings.ReplaceAll(other, "_", " "), strings.ReplaceAll(name, "_", " "))
		})
	})
}

func several(names []string) error {
	return invalid.Field("metric",
		lang.T("the verify prints several metrics: %s", "验证命令输出了多个指标：%s", listed(names)),
		lang.T("Choose one with --metric.", "请用 --metric 选择其中一个。"))
}

func listed(names []string) string { return strings.Join(names[:min(len(names), listedKeys)], ", ") }
