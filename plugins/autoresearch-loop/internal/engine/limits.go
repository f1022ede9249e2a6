package engine

import (
	"slices"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/record"
)

const maxAgentErrors = 3

// stopReason gives the reason why a run should end now, or "" if it should go on.
func stopReason(r *record.Record) api.StopReason {
	limits := r.Settings
	budget := job.Budget{MaxTokens: limits.MaxTokens, Tokens: r.Tokens - r.Spent.Tokens}
	switch {
	case hasConverged(r):
		return api.Converged
	case streak(r, api.Crash) > limits.ConvergenceThreshold:
		return api.ConsecutiveFailures
	case streak(r, api.AgentError) >= min(maxAgentErrors, limits.MaxIterations):
		return api.AgentFailed
	case r.Iteration >= limits.MaxIterations:
		return api.MaxIterations
	case attemptsWithoutGain(r) >= limits.Plateau:
		return api.Plateau
	case budget.Exhausted():
		return api.TokenBudget
	// A cap that cannot be kept must not be taken for no cap.
	case limits.MaxCost > 0 && (r.Cost()-r.Spent.CostUSD >= limits.MaxCost || r.Tokens > 0 && r.CostUSD == nil):
		return api.CostBudget
	case r.Mode != "" && r.RunsLeft() < measure.RunsToKeep(r):
		return api.RunBudget
	}
	return ""
}

func hasConverged(r *record.Record) bool {
	return r.Iteration > 0 && r.History[r.Iteration-1].Reason == api.Passes
}

// streak counts the last attempts that have one result.
func streak(r *record.Record, result api.Result) (count int) {
	for _, attempt := range slices.Backward(r.SinceReopened()) {
		if attempt.Result != result {
			break
		}
		count++
	}
	return count
}

// attemptsWithoutGain counts since the last keep. Crashes and agent errors have limits of their own.
func attemptsWithoutGain(r *record.Record) (count int) {
	for _, attempt := range r.SinceReopened() {
		switch attempt.Result {
		case api.Keep:
			count = 0
		case api.Discard, api.Rejected:
			count++
		}
	}
	return count
}

// setLimits gives the purse and the clock the run's limits as they are now.
func (d *driver) setLimits() {
	r := d.run
	d.purse.SetLimit(r.VerifyRuns + r.RunsLeft())
	d.clock.SetLimit(time.Duration((r.Settings.MaxMinutes*60 + r.Spent.Seconds) * float64(time.Second)))
}
