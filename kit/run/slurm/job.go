package slurm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// Files are looked at often. The controller serves a whole cluster, so it is asked less often the longer a job takes.
	filePoll     = 50 * time.Millisecond
	slowestQuery = 30 * time.Second
	busyWait     = 5 * time.Second
	// maxOutage is how long the controller may give no answer.
	maxOutage = 30 * time.Minute
	// fileLag is how long a network filesystem may hide a node's new file.
	fileLag = 70 * time.Second
)

// Job is one command's job, known by its folder. Run it again, in any process, to pick it up or to get its receipt once more.
// It is a run.Runner but for one rule: the job goes on when ctx ends or this process dies, until Remove.
type Job struct {
	Options
	Dir string
	// OnStart is called when the job has left the queue. It may be nil.
	OnStart func()
}

// nameFile is written before the job is submitted, so that a crash in between cannot lose it.
func (j Job) nameFile() string { return filepath.Join(j.Dir, "name") }

// submission is one try at a job. Each has files of its own, since a node that was given up may still write to them.
type submission struct{ name, dir string }

func (s submission) file(name string) string { return filepath.Join(s.dir, name) }

func (s submission) has(name string) bool {
	_, err := os.Stat(s.file(name))
	return err == nil
}

func (j Job) submission() (_ submission, found bool) {
	name, _ := os.ReadFile(j.nameFile()) // There is none before the first try.
	return submission{name: string(name), dir: filepath.Join(j.Dir, string(name))}, len(name) > 0
}

// Submitted reports whether Run would pick the job up, and not submit it.
func (j Job) Submitted() bool {
	_, found := j.submission()
	return found
}

// Queued reports whether the job has been submitted, and has not started.
func (j Job) Queued() bool {
	s, found := j.submission()
	return found && !s.has(startedFile)
}

// Run submits the command unless that has been done, and waits for it. After ErrLost, the next call submits it anew.
func (j Job) Run(ctx context.Context, command run.Command) (receipt sdk.Receipt, err error) {
	s, found := j.submission()
	if !found {
		s, err = j.submit(ctx, command)
	}
	state := ""
	if err == nil {
		state, err = j.wait(ctx, s)
	}
	if err == nil {
		receipt, err = s.receipt(ctx, state, command)
	}
	if err == nil {
		return receipt, nil
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	} else {
		err = errors.Join(err, j.withdraw(ctx))
	}
	return sdk.Receipt{Command: command.Line(), ExitCode: -1}, err
}

func (j Job) submit(ctx context.Context, command run.Command) (submission, error) {
	name := "ganglion-" + strings.ToLower(rand.Text()[:10])
	s := submission{name: name, dir: filepath.Join(j.Dir, name)}
	if err := durable.WriteCache(s.file(stdinFile), []byte(command.Stdin)); err != nil {
		return s, err
	}
	script, err := s.script(command)
	if err != nil {
		return s, err
	}
	if err := durable.Write(j.nameFile(), []byte(name)); err != nil {
		return s, err
	}
	err = sbatch(ctx, j.arguments(name, command.Timeout), script, command.Env)
	// A busy controller may have taken the job all the same. If it has not, the wait finds it lost.
	if err != nil && passing.In(err.Error()) {
		return s, job.Sleep(ctx, busyWait)
	}
	return s, err
}

// wait gives the state in which the job ended. A result counts only then, since a command may well exit when it is told to make room.
func (j Job) wait(ctx context.Context, s submission) (state string, err error) {
	began := time.Now()
	answered := began
	nextQuery := began
	hadStarted := false
	hadResult := false
	for {
		started := s.has(startedFile)
		if started && !hadStarted && j.OnStart != nil {
			j.OnStart()
		}
		hadStarted = started
		if !hadResult && s.has(resultFile) {
			hadResult = true
			began = time.Now()
			nextQuery = began
		}
		if !time.Now().Before(nextQuery) {
			status, err := squeue(ctx, s.name)
			switch {
			case err != nil && (ctx.Err() != nil || time.Since(answered) > maxOutage):
				return "", err
			case err != nil:
			case status.isOver():
				return status.state, nil
			case started && status.isQueued(), status.failedToLaunch():
				return "", ErrLost // Slurm would start it again on top of what it left.
			case status.neverStarts():
				return "", sdk.Fail(sdk.InvalidInput, lang.T("Slurm will never start the job: %s", "Slurm 永远不会启动这个作业：%s", status.reason), checkOptions)
			default:
				answered = time.Now()
			}
			nextQuery = time.Now().Add(min(slowestQuery, filePoll+time.Since(began)/4))
		}
		if err := job.Sleep(ctx, filePoll); err != nil {
			return "", err
		}
	}
}

// withdraw cancels the latest try, and forgets it.
func (j Job) withdraw(ctx context.Context) error {
	s, found := j.submission()
	if !found {
		return nil
	}
	if !s.has(resultFile) {
		if err := scancel(ctx, s.name); err != nil {
			return fmt.Errorf("the job %s may still be running: %w", s.name, err)
		}
	}
	return durable.Remove(j.nameFile())
}

// Remove cancels the job if it has not ended, and deletes its folder.
func (j Job) Remove(ctx context.Context) error {
	if err := j.withdraw(ctx); err != nil {
		return err
	}
	return os.RemoveAll(j.Dir)
}
