package measure

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/durable"
	"ganglion/kit/run/slurm"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A round's jobs are named for their place in it and for what they run. After a crash the round is simply done again:
// it gets the results of the jobs that had ended, waits for the one that had not, and touches no file until then.

func roundDir(r *record.Record, seed int) string {
	return filepath.Join(r.JobsDir(), strconv.Itoa(seed))
}

// submit runs an order as a Slurm job.
func (b *Bench) submit(ctx context.Context, o order) (check.Result, error) {
	b.jobs++
	name := fmt.Sprintf("%d-%.6x", b.jobs, sha256.Sum256(fmt.Append(nil, o.commit, o.seed)))
	job := slurm.Job{Options: b.machine.Slurm, Dir: filepath.Join(roundDir(b.run, b.Seed), name)}
	job.Exclusive = b.run.IsTimed()
	job.UsualTime = o.timeout > usualTimeout && o.timeout == b.patience() && b.run.Unset.Timeout
	for range slurm.MaxTries {
		result, err := b.runJob(ctx, job, o)
		if !errors.Is(err, slurm.ErrLost) {
			return result, err
		}
	}
	return check.Result{}, sdk.Fail(sdk.Unavailable,
		lang.T("the cluster ended one job %d times before it had finished", "集群连续 %d 次在作业完成前终止了它", slurm.MaxTries),
		lang.T("Choose a partition that is not pre-empted, and go on with `ganglion loop resume --reopen`.",
			"请换用不会被抢占的分区，再用 `ganglion loop resume --reopen` 继续。"))
}

func (b *Bench) runJob(ctx context.Context, job slurm.Job, o order) (check.Result, error) {
	reports := filepath.Join(job.Dir, "reports")
	if !job.Submitted() {
		if err := b.dropLaterJobs(ctx); err != nil {
			return check.Result{}, err
		}
		if err := errors.Join(os.RemoveAll(reports), os.MkdirAll(reports, 0o700), b.layOut(ctx, o)); err != nil {
			return check.Result{}, err
		}
	}
	started, ended := b.Clock.Queue()
	defer ended()
	job.OnStart = started
	return b.follow(o.line).RunWith(ctx, job, b.command(b.run.VerifyTree(), o.seed, o.timeout), reports)
}

// dropLaterJobs is for a round that goes another way than before the crash, as it may under a new limit. They would share its tree.
func (b *Bench) dropLaterJobs(ctx context.Context) (err error) {
	if b.live {
		return nil
	}
	b.live = true
	dir := roundDir(b.run, b.Seed)
	entries, _ := os.ReadDir(dir) // A new round has none.
	for _, entry := range entries {
		place, _, _ := strings.Cut(entry.Name(), "-")
		if number, _ := strconv.Atoi(place); number >= b.jobs && entry.IsDir() {
			err = errors.Join(err, slurm.Job{Dir: filepath.Join(dir, entry.Name())}.Remove(ctx))
		}
	}
	return err
}

// leftBehind looks at what the last job left in the tree. A round that is done again gets what was seen the first time.
func (b *Bench) leftBehind(look func() ([]string, error)) ([]string, error) {
	if !b.run.OnSlurm() {
		return look()
	}
	var seen struct {
		Names []string `json:"names"`
	}
	file := filepath.Join(roundDir(b.run, b.Seed), fmt.Sprintf("after-%d.json", b.jobs))
	found, err := durable.ReadDocument(file, 1, &seen)
	if found || err != nil {
		return seen.Names, err
	}
	if seen.Names, err = look(); err != nil {
		return nil, err
	}
	return seen.Names, durable.WriteDocument(file, seen)
}

// RemoveJobs cancels and deletes a run's jobs, but for those of some rounds and of the trials that its flights are in.
func RemoveJobs(ctx context.Context, r *record.Record, spared ...int) (err error) {
	for _, flight := range r.Flights {
		if flight.Trial != nil {
			spared = append(spared, flight.Trial.Seed)
		}
	}
	rounds, _ := os.ReadDir(r.JobsDir()) // Most runs have none.
	for _, round := range rounds {
		if seed, _ := strconv.Atoi(round.Name()); !slices.Contains(spared, seed) {
			err = errors.Join(err, removeRound(ctx, filepath.Join(r.JobsDir(), round.Name())))
		}
	}
	return err
}

func removeRound(ctx context.Context, dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			err = errors.Join(err, slurm.Job{Dir: filepath.Join(dir, entry.Name())}.Remove(ctx))
		}
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(dir)
}
