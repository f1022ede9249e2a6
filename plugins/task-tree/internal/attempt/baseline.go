package attempt

import (
	"context"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/guard"
	"ganglion/sdk"
)

// needsBaseline reports whether a leaf's check runs tests or a linter, and has not been heard since someone else last changed it.
func (s *step) needsBaseline() bool {
	if len(s.task.Children) > 0 || len(check.OnDisk(s.task.Dir).Follow(s.task.Check).Tools()) == 0 {
		return false
	}
	_, taken := s.log.BaselineOf(s.task.Check)
	return !taken || s.log.Before.Terms != s.terms()
}

func (s *step) terms() string { return guard.Terms(board.Check{Dir: s.task.Dir, Line: s.task.Check}) }

// since compares the tests in a run of the check with those at its baseline, if it has one.
func (s *step) since(said report.Report) report.Difference {
	before, _ := s.log.BaselineOf(s.task.Check)
	return report.Compare(before.Tests(), said.Tests(), nil)
}

// noteAfterScript keeps the baseline in force over what a script was allowed to change. isWhole says that no test was lost.
func (w *Worker) noteAfterScript(ctx context.Context, caller sdk.Caller, s *step, isWhole bool) error {
	if _, taken := s.log.BaselineOf(s.task.Check); !taken {
		return nil
	}
	terms := s.terms()
	return w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) {
		if log.Before != nil {
			log.Before.Terms = terms
			log.Before.Unchecked = !isWhole
		}
	})
}
