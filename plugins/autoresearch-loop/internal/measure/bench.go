// Package measure runs a run's commands on its commits, and turns what they print into a baseline and into verdicts.
//
// A Bench runs the commands. A Meter takes readings on a bench, and leaves the statistics to package judge.
package measure

import (
	"cmp"
	"context"
	"math/rand/v2"
	"regexp"
	"strconv"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/internal/environment"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// receiptCharacters of a command's output are stored with each attempt.
const receiptCharacters = 1200

// Machine is where the setup, the verify, the guard and the holdout run.
type Machine struct {
	Runner   run.Runner
	Encoding string // Of what commands print there.
}

// Bench runs one run's commands in its verify tree. Hold the run's lease.
type Bench struct {
	machine Machine
	run     *record.Record

	checkedOut string // The commit in the verify tree, if that is known.
	verifyRuns int
}

// NewBench touches no file; see Prepare.
func NewBench(machine Machine, r *record.Record) *Bench { return &Bench{machine: machine, run: r} }

// VerifyRuns counts how often this bench has run the verify command.
func (b *Bench) VerifyRuns() int { return b.verifyRuns }

// Prepare makes one of the run's worktrees if it is missing, or a crash left it half made.
// Only a tree in which commands will run needs an environment.
func (b *Bench) Prepare(ctx context.Context, tree worktree.Tree, runsCommands bool) error {
	r := b.run
	tree.Unlock()
	if tree.Ready() {
		return nil
	}
	if err := tree.Create(ctx, r.Head); err != nil {
		return err
	}
	env := r.EnvironmentOf(tree)
	if !runsCommands {
		env = environment.Environment{Tree: tree, Links: env.Links}
	}
	if err := env.Install(ctx); err != nil {
		return err
	}
	if runsCommands && r.Settings.Setup != "" {
		if err := b.setUp(ctx, env); err != nil {
			return err
		}
	}
	if err := tree.Seal(ctx); err != nil {
		return err
	}
	return tree.Reset(ctx, r.Head, r.StartingTree())
}

func (b *Bench) setUp(ctx context.Context, env environment.Environment) error {
	result, err := b.runIn(ctx, env.Tree, b.run.Settings.Setup)
	if err != nil {
		return err
	}
	if !result.Passed() {
		return failsBeforeAnyEdit(lang.T("the setup command", "准备命令"), result.Receipt)
	}
	return env.TakeStock(ctx)
}

// Check runs the guard or the holdout on a commit.
func (b *Bench) Check(ctx context.Context, line, commit string) (check.Result, error) {
	if _, err := b.checkOut(ctx, commit, nil); err != nil {
		return check.Result{}, err
	}
	return b.runIn(ctx, b.run.VerifyTree(), line)
}

// verify runs the verify command on a commit. A timed run keeps what an earlier run on that commit built, so the first is not the one timed.
func (b *Bench) verify(ctx context.Context, commit string) (check.Result, error) {
	changed, err := b.checkOut(ctx, commit, b.run.Built)
	if err != nil {
		return check.Result{}, err
	}
	v, err := b.verifyAsItIs(ctx)
	if err == nil && changed && b.run.Metric == metric.WallTime && v.Passed() {
		return b.verify(ctx, commit)
	}
	return v, err
}

// verifyAsItIs runs the verify command on whatever is in the tree.
func (b *Bench) verifyAsItIs(ctx context.Context) (check.Result, error) {
	b.verifyRuns++
	return b.runIn(ctx, b.run.VerifyTree(), b.run.Verify)
}

// checkOut makes the verify tree a clean clone of a commit, with its environment, and reports whether it held another before.
// If it did not, what matches a pattern in warm stays.
func (b *Bench) checkOut(ctx context.Context, commit string, warm []string) (changed bool, err error) {
	tree := b.run.VerifyTree()
	env := b.run.EnvironmentOf(tree)
	changed = b.checkedOut != commit
	b.checkedOut = ""
	if changed {
		warm = nil
		err = cmp.Or(tree.Reset(ctx, commit, commit), env.RestoreDependencies(ctx))
	} else {
		err = tree.Revert(ctx, commit)
	}
	if err != nil {
		return changed, err
	}
	if _, err := env.Sweep(ctx, warm); err != nil {
		return changed, err
	}
	b.checkedOut = commit
	return changed, nil
}

// follow reads a command's scripts as the verify tree has them.
func (b *Bench) follow(line string) check.Check {
	return check.OnDisk(b.run.VerifyTree().WorkDir()).Follow(line)
}

// runIn gives a result whose receipt is fit to store.
func (b *Bench) runIn(ctx context.Context, tree worktree.Tree, line string) (check.Result, error) {
	env := b.run.EnvironmentOf(tree).Variables()
	env.Set("PYTHONDONTWRITEBYTECODE", "1") // Python would take an edit of the same size, within a second, for the cached version.
	env.Append("GOFLAGS", " ", "-count=1")
	env.Set("GANGLION_SEED", strconv.Itoa(rand.IntN(1<<31)))
	result, err := check.OnDisk(tree.WorkDir()).Follow(line).Run(ctx, b.machine.Runner, run.Command{
		Dir:      tree.WorkDir(),
		Env:      env,
		Timeout:  time.Duration(b.run.Settings.Timeout) * time.Second,
		Encoding: b.machine.Encoding,
	})
	result.Receipt = run.ForStorage(result.Receipt, receiptCharacters)
	result.Report = result.Report.Excusing(b.run.FlakyTests)
	return result, err
}

func specOf(r *record.Record) metric.Spec {
	spec := metric.Spec{Name: r.Metric}
	if r.Settings.Pattern != "" {
		spec.Pattern, _ = regexp.Compile(r.Settings.Pattern) // The plan has checked it.
	}
	return spec
}

func failsBeforeAnyEdit(command lang.Text, receipt sdk.Receipt) error {
	if receipt.TimedOut {
		return sdk.Fail(sdk.InvalidInput,
			command.Then(lang.T(" timed out before any edit", "在做任何改动之前就超时了")),
			lang.T("Raise --timeout, or timeout_seconds in the config.", "请调大 --timeout，或配置中的 timeout_seconds。"))
	}
	output := run.Last(receipt.Output, 300)
	return sdk.Fail(sdk.InvalidInput,
		command.Then(lang.T(" exits with %d before any edit: %s", "在做任何改动之前就以 %d 退出：%s", receipt.ExitCode, output)),
		lang.T("It runs in a worktree, which lacks your uncommitted files. Check it, and see --link and --setup.",
			"它在工作树中运行，那里没有你未提交的文件。请检查该命令，并参考 --link 和 --setup。"))
}
