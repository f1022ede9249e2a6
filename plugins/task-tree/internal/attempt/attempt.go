// Package attempt takes one step on a task: it asks the model, has its answer approved and run, and records what came of that.
package attempt

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"ganglion/kit/check/report"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/approval"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/execute"
	"ganglion/plugins/task-tree/internal/experience"
	"ganglion/plugins/task-tree/internal/fingerprint"
	"ganglion/plugins/task-tree/internal/guard"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// maxSaid is the most characters that are kept of a reply that had no script.
const maxSaid = 500

// A Worker makes attempts. It holds no state of a run.
type Worker struct {
	Host     sdk.Host
	Boards   board.Store
	Logs     evidence.Store
	Executor *execute.Executor
	Notebook experience.Notebook

	MaxTries  int
	MaxTokens int
}

// step is what one call of Step works on.
type step struct {
	active *runs.Active
	task   board.Snapshot
	log    evidence.Log // As it was before the model was asked.
}

// Step does one thing for a ready task: closes it on its own check, blocks it, splits it, or makes one attempt.
// An attempt that fails is no error.
func (w *Worker) Step(ctx context.Context, caller sdk.Caller, active *runs.Active, task board.Snapshot) error {
	log, err := w.Logs.Read(caller, task.ID)
	if err != nil {
		return err
	}
	s := &step{active: active, task: task, log: log}
	isFresh := log.Tries == 0 && active.Record.PendingFor(task.ID) == nil
	needsBaseline := s.needsBaseline()
	if isFresh && task.Check != "" && (len(task.Children) > 0 || task.ModelsCheck) || needsBaseline {
		closed, err := w.checkFirst(ctx, caller, s, needsBaseline)
		if closed || err != nil {
			return err
		}
	}
	if s.log.Tries >= w.MaxTries {
		return w.close(ctx, caller, s, api.Blocked, "")
	}

	answer, refusal, err := w.nextAnswer(ctx, caller, s)
	if err != nil {
		return err
	}
	attempt := api.Attempt{
		Time:       time.Now(),
		Script:     lang.Clip(redact.Secrets(answer.Code()), maxScript),
		Reflection: lang.Clip(redact.Secrets(answer.Error), experience.MaxLesson),
		Said:       lang.Clip(lang.OneLine(redact.Secrets(answer.Prose)), maxSaid),
	}
	attempt.Fail(refusal, caller.Lang)
	if attempt.Failure != "" {
		return w.record(ctx, caller, s, answer, attempt)
	}
	if err := approval.Obtain(ctx, w.Host, caller, active, task.ID, answer); err != nil {
		return err
	}
	switch {
	case answer.Steps != nil:
		return w.list(ctx, caller, s, answer.Steps)
	case answer.Subtasks != nil:
		return w.split(ctx, caller, s, answer.Subtasks)
	case answer.Looks:
		return w.look(ctx, caller, s, answer)
	}
	if err := w.try(ctx, caller, s, answer.Script, &attempt); err != nil {
		return err
	}
	if attempt.Failure == "" && s.task.GoalSize == 1 && s.task.Check == "" && attempt.Receipt.Output != "" {
		inWords, finished, err := w.answerUnchecked(ctx, caller, s, attempt)
		if err != nil || !finished {
			return err
		}
		if err := w.keepAnswer(ctx, caller, active, task.ID, inWords); err != nil {
			return err
		}
		answer.Message = cmp.Or(answer.Message, inWords)
	}
	return w.record(ctx, caller, s, answer, attempt)
}

// list makes a goal into steps that a person ticks off. No run works on them.
func (w *Worker) list(ctx context.Context, caller sdk.Caller, s *step, steps []string) error {
	// The mark comes first, so that a crash cannot leave the steps to be scripted.
	s.active.Record.ByHand = true
	if err := s.active.Save(); err != nil {
		return err
	}
	var parts []reply.Subtask
	for _, step := range steps {
		parts = append(parts, reply.Subtask{Title: lang.Clip(step, maxSaid)})
	}
	return w.split(ctx, caller, s, parts)
}

// checkFirst closes a parent whose parts were enough. For a leaf, it finds out whether the model's check can fail at all,
// and which tests there are to keep.
func (w *Worker) checkFirst(ctx context.Context, caller sdk.Caller, s *step, needsBaseline bool) (closed bool, err error) {
	attempt := api.Attempt{Time: time.Now()}
	isParent := len(s.task.Children) > 0
	said, _, err := w.check(ctx, caller, s, &attempt)
	if err != nil {
		return false, err
	}
	passed := attempt.Failure == ""
	err = w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) {
		if isParent {
			log.Add(attempt)
		} else if passed && s.task.ModelsCheck && len(log.Attempts) == 0 {
			log.Vacuous = fingerprint.Of(s.task.Check)
		}
		if needsBaseline {
			log.TakeBaseline(s.task.Check, guard.Terms(s.ownCheck()), guard.Code(s.ownCheck()), said)
		}
		s.log = *log
	})
	if err != nil || !isParent || !passed {
		return false, err
	}
	return true, w.close(ctx, caller, s, api.Finished, "")
}

func (w *Worker) split(ctx context.Context, caller sdk.Caller, s *step, parts []reply.Subtask) error {
	err := w.Boards.UpdateTask(ctx, caller, s.task.ID, func(b *board.Board, parent *tree.Task) error {
		var ids []string
		for _, part := range parts {
			task := &tree.Task{Title: part.Title, Check: part.Check, Parent: parent}
			for _, place := range part.After {
				task.After = append(task.After, ids[place-1])
			}
			if err := b.Create(task); err != nil {
				return err
			}
			b.MarkModelsCheck(task)
			ids = append(ids, task.ID)
		}
		return nil
	})
	if err != nil {
		return err
	}
	s.active.Record.Pending = nil
	saveErr := s.active.Save()
	logErr := w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) { log.Tries = 0 })
	// What a try has shown is of use to the parts.
	if printed := s.log.Printed(); printed != "" && logErr == nil {
		logErr = w.noteLook(ctx, caller, s, evidence.Look{Script: s.log.LastScript(), Output: printed})
	}
	return errors.Join(saveErr, logErr)
}

// try runs a script with the checks pinned, and then the task's own check.
func (w *Worker) try(ctx context.Context, caller sdk.Caller, s *step, script []reply.Block, attempt *api.Attempt) error {
	if err := w.pin(ctx, caller, s); err != nil {
		return err
	}
	runErr := w.Executor.Script(ctx, caller, s.task, script, attempt)
	tampered, restoreErr := w.Unpin(ctx, caller, s.active)
	if len(tampered) > 0 {
		attempt.Fail(lang.T("the script changed a check (%s), which has been put back",
			"脚本改动了检查（%s），已还原", strings.Join(tampered, ", ")), caller.Lang)
	}
	if err := cmp.Or(runErr, restoreErr); err != nil {
		return err
	}
	isWhole := false
	if attempt.Failure == "" && s.task.Check != "" {
		var err error
		if _, isWhole, err = w.check(ctx, caller, s, attempt); err != nil {
			return err
		}
	}
	return w.noteAfterScript(ctx, caller, s, isWhole)
}

// check runs the task's check. A pass does not count if a test that ran before any work no longer does;
// isWhole says that all still run.
func (w *Worker) check(ctx context.Context, caller sdk.Caller, s *step, attempt *api.Attempt) (said report.Report, isWhole bool, err error) {
	said, err = w.Executor.Check(ctx, caller, s.task, attempt)
	lost := s.lostIn(said)
	isWhole = lost == lang.Text{}
	if attempt.Failure == "" && !isWhole {
		why := lang.T("the check passes, but covers less than before: ", "检查通过了，但覆盖范围比之前少：").Then(lost)
		attempt.Fail(why.Map(redact.Secrets), caller.Lang)
	}
	return said, isWhole, err
}

// pin stores the checks as they are. It also uses up the approval, so that a crash cannot run the script twice on one yes.
func (w *Worker) pin(ctx context.Context, caller sdk.Caller, s *step) error {
	before, _ := s.log.BaselineOf(s.task.Check)
	pins, toWrite := guard.Pin(s.task, s.log.Written, before)
	s.active.Record.Pins = &pins
	s.active.Record.Pending = nil
	saveErr := s.active.Save()
	logErr := w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) { log.Written = append(log.Written, toWrite...) })
	return errors.Join(saveErr, logErr)
}

// Unpin restores the checks that a run has pinned, if any, and names the files that were changed.
// It does so even if ctx has ended, since a stop must not leave a check weakened.
func (w *Worker) Unpin(ctx context.Context, caller sdk.Caller, active *runs.Active) (tampered []string, err error) {
	if active.Record.Pins == nil {
		return nil, nil
	}
	tampered, err = active.Record.Pins.Restore(context.WithoutCancel(ctx), caller, w.Boards)
	if err != nil {
		return tampered, err
	}
	active.Record.Pins = nil
	return tampered, active.Save()
}

// record logs an attempt, and closes the task if it succeeded.
func (w *Worker) record(ctx context.Context, caller sdk.Caller, s *step, answer reply.Reply, attempt api.Attempt) error {
	failed := attempt.Failure != ""
	err := w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) {
		log.Add(attempt)
		if failed {
			log.Tries++
		}
		if failed && attempt.Receipt != nil {
			log.Failed = append(log.Failed, fingerprint.OfScript(answer.Code()))
		}
	})
	if err != nil || failed {
		detail := cmp.Or(attempt.Quote().In(caller.Lang), run.LastLine(attempt.Evidence()))
		w.Progress(ctx, caller, lang.Plain(strings.TrimSpace("✗ "+s.task.ID+": "+attempt.Failure+"\n  "+detail)))
		return err
	}
	if err := w.close(ctx, caller, s, api.Finished, answer.Message); err != nil {
		return err
	}
	return w.keepAccount(ctx, caller, s, answer.Message, attempt)
}

// close marks the task as done or blocked, and gives it fresh tries for when it is reopened.
func (w *Worker) close(ctx context.Context, caller sdk.Caller, s *step, status api.Status, message string) error {
	err := w.Boards.UpdateTask(ctx, caller, s.task.ID, func(b *board.Board, task *tree.Task) error {
		// The user may have given it another check, or more parts, while the model was writing.
		if task.Check != s.task.Check || !task.ChildrenDone() {
			return nil
		}
		if status == api.Finished {
			b.Finish(task, s.log.Proves(task.Check))
		} else {
			b.Block(task)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.Logs.Update(ctx, caller, s.task.ID, func(log *evidence.Log) {
		log.Tries = 0
		log.Looked = 0
		log.Failed = nil
		if status == api.Finished {
			log.Before = nil
		}
		log.Message = storedMessage(message)
	})
}

func storedMessage(message string) string {
	return lang.Clip(redact.Secrets(message), experience.MaxLesson)
}

// Progress shows a line on the terminal that started the run, if one did.
func (w *Worker) Progress(ctx context.Context, caller sdk.Caller, text lang.Text) {
	_, _ = sdk.Progress.Call(ctx, w.Host, caller, sdk.Notice{Text: text.In(caller.Lang)}) // Nobody may be watching.
}
