package measure

import (
	"math"
	"slices"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk/lang"
)

// What the thorough test takes: for the baseline, and for each idea.
const (
	thoroughBaseline = 13
	thoroughIdea     = 5
)

// followLengthOf sets the timeout and the budget by the verify's first run.
func (m Meter) followLengthOf(v check.Result) {
	r := m.run
	if r.Unset.Timeout {
		r.Settings.Timeout = int(math.Ceil(m.bench.timeoutAfterBaseline().Seconds()))
	}
	r.RunsPerMinute = float64(r.Lanes()) / max(v.Duration.Minutes(), 1e-6)
}

// runsInBudget is how many runs the limits allow in all. It leaves the model's time out, which is not known yet.
func (m Meter) runsInBudget() int {
	return min(m.run.RunsLeft(), int(m.run.Settings.MaxMinutes*m.run.RunsPerMinute))
}

// shareOutBudget has ideas screened if the runs would not last for a thorough test of each.
func (m Meter) shareOutBudget() {
	r := m.run
	places := len(Places(r, m.bench.Devices))
	r.RunsPerMinute *= float64(places) / float64(r.Lanes())
	switch {
	case r.Lanes() > 1 && r.IsTimed() && !r.OnSlurm():
		m.remark(lang.T("%s is a timing, so the edits are written side by side and measured one at a time", "%s 是计时指标，因此改动会并行编写，但逐个测量", r.Metric))
	case len(m.bench.Devices) > 0:
		m.remark(lang.T("Each measurement has one GPU to itself, and there are %d", "每次测量独占一块 GPU，共有 %d 块", len(m.bench.Devices)))
	}
	runs := m.runsInBudget()
	r.Outlook = &api.Outlook{Screens: runs < thoroughBaseline+thoroughIdea*r.Settings.MaxIterations}
	if r.Outlook.Screens {
		r.LiftLimits(runs)
	}
}

// settleOutlook says what is left for ideas once the baseline is over, and settles the timeout now that the guard has run too.
func (m Meter) settleOutlook() {
	r := m.run
	if r.Unset.Timeout {
		r.Settings.Timeout = int(math.Ceil(m.bench.timeoutAfterBaseline().Seconds()))
	}
	if r.Outlook == nil {
		return
	}
	runsPerIdea := float64(thoroughIdea)
	switch {
	case r.Readings.Exact || r.Settings.MaxRepeats == 1:
		runsPerIdea = 1
	case r.Outlook.Screens:
		runsPerIdea = judge.RunsPerIdea
	}
	if r.Metric == metric.WallTime {
		runsPerIdea *= 2 // Each checkout has a run that is not timed.
	}
	r.Outlook.Runs = m.runsInBudget()
	left := max(0, r.Outlook.Runs-m.bench.verifyRuns)
	r.Outlook.Ideas = min(r.Settings.MaxIterations, int(float64(left)/runsPerIdea))
	r.Outlook.SmallestGain = m.rules().SmallestGain(r.Readings)
}

// Places has an entry for each trial that may run at once: its GPU, or "". A timing has this machine to itself.
func Places(r *record.Record, devices []string) []string {
	places := make([]string, r.Lanes())
	if len(devices) > 0 {
		places = slices.Clone(devices[:min(len(devices), len(places))])
	}
	if r.IsTimed() && !r.OnSlurm() {
		return places[:1]
	}
	return places
}

// RunsToKeep is the fewest verify runs in which an edit could be kept.
func RunsToKeep(r *record.Record) int {
	switch {
	case r.Mode == api.MakeItPass:
		return r.Settings.ConvergenceThreshold
	case r.Readings.Exact:
		return 1
	case r.Settings.MaxRepeats > 0:
		return min(judge.RunsToKeep, 2*r.Settings.MaxRepeats-1)
	}
	return judge.RunsToKeep
}
