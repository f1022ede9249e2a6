package attempt

import (
	"context"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/guard"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// needsBaseline reports whether a leaf's check runs tests or a linter, and has not been heard since someone else last changed it.
func (s *step) needsBaseline() bool {
	if len(s.task.Children) > 0 || len(check.OnDisk(s.task.Dir).Follow(s.task.Check).Tools()) == 0 {
		return false
	}
	_, taken := s.log.BaselineOf(s.task.Check)
	return !taken || s.log.Before.Terms != guard.Terms(s.ownCheck())
}

func (s *step) ownCheck() board.Check { return board.Check{Dir: s.task.Dir, Line: s.task.Check} }

// lostIn says what a run of the check lacks of its baseline, if it has one.
func (s *step) lostIn(said report.Report) lang.Text {
	if _, taken := s.log.BaselineOf(s.task.Check); !taken {
		return lang.Text{}
	}
	return s.log.Before.Lost(said, guard.Terms(s.ownCheck()))
}

// noteAfterScript keeps the baseline in force over what a script was allowed to change. isWhole says that no test was lost.
func (w *Worker) noteAfterScript(ctx context.Context, caller sdk.Caller, s *step, isWhole bool) error {
	if _, taken := s.log.BaselineOf(s.task.Check); !taken {
		return nil
	}
	baseline := *s.log.Before
	baseline.Terms = guard.Terms(s.ownCheck())
	baseline.IsAmended = baseline.IsAmended || baseline.Terms != s.log.Before.Terms
	if isWhole {
		baseline.Code = guard.Code(s.ownCheck())
	}
	return w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) { log.Before = &baseline })
}
