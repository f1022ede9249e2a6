// Package measure runs a run's commands on its commits, and turns what they print into a baseline and into verdicts.
//
// A Bench runs the commands. A Meter takes readings on a bench, and leaves the statistics to package judge.
package measure

import (
	"context"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/internal/metric"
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

// verification is one run of the verify command.
type verification struct {
	sdk.Receipt
	lines []string // Those that could hold a metric.
}

// VerifyRuns counts how often this bench has run the verify command.
func (b *Bench) VerifyRuns() int { return b.verifyRuns }

// Prepare makes one of the run's worktrees if it is missing, or a crash left it half made.
func (b *Bench) Prepare(ctx context.Context, tree worktree.Tree, withSetup bool) error {
	r := b.run
	tree.Unlock()
	if tree.Ready() {
		return nil
	}
	if err := tree.Create(ctx, r.Head); err != nil {
		return err
	}
	for _, name := range r.Settings.Links {
		if err := tree.Link(name); err != nil {
			return err
		}
	}
	if withSetup && r.Settings.Setup != "" {
		receipt, err := b.runIn(ctx, tree, r.Settings.Setup)
		if err != nil {
			return err
		}
		if !receipt.Passed() {
			return failsBeforeAnyEdit(lang.T("the setup command", "准备命令"), receipt)
		}
	}
	if err := tree.Seal(ctx); err != nil {
		return err
	}
	return tree.Reset(ctx, r.Head, r.StartingTree())
}

// Check runs the guard or the holdout on a commit.
func (b *Bench) Check(ctx context.Context, line, commit string) (sdk.Receipt, error) {
	if _, err := b.checkOut(ctx, commit); err != nil {
		return sdk.Receipt{}, err
	}
	return b.runIn(ctx, b.run.VerifyTree(), line)
}

// verify runs the verify command on a commit.
func (b *Bench) verify(ctx context.Context, commit string) (verification, error) {
	changed, err := b.checkOut(ctx, commit)
	if err != nil {
		return verification{}, err
	}
	v, err := b.verifyOnce(ctx)
	if err == nil && changed && b.run.Metric == metric.WallTime && v.Passed() {
		return b.verifyOnce(ctx) // The first run after a checkout also pays for a rebuild.
	}
	return v, err
}

// verifyOnce runs the verify command on whatever is checked out.
func (b *Bench) verifyOnce(ctx context.Context) (verification, error) {
	spec := specOf(b.run)
	stdout := &metric.Output{Spec: spec, Encoding: b.machine.Encoding}
	stderr := &metric.Output{Spec: spec, Encoding: b.machine.Encoding}
	command := b.command(b.run.VerifyTree(), b.run.Verify)
	command.Stdout = stdout
	command.Stderr = stderr
	receipt, err := b.machine.Runner.Run(ctx, command)
	b.verifyRuns++
	return verification{Receipt: run.ForStorage(receipt, receiptCharacters), lines: slices.Concat(stdout.Lines(), stderr.Lines())}, err
}

// checkOut reports whether the verify tree had to change.
func (b *Bench) checkOut(ctx context.Context, commit string) (changed bool, err error) {
	if b.checkedOut == commit {
		return false, nil
	}
	b.checkedOut = ""
	if err := b.run.VerifyTree().Reset(ctx, commit, commit); err != nil {
		return true, err
	}
	b.checkedOut = commit
	return true, nil
}

func (b *Bench) runIn(ctx context.Context, tree worktree.Tree, line string) (sdk.Receipt, error) {
	receipt, err := b.machine.Runner.Run(ctx, b.command(tree, line))
	return run.ForStorage(receipt, receiptCharacters), err
}

func (b *Bench) command(tree worktree.Tree, line string) run.Command {
	env := append(git.Environ(),
		"PYTHONDONTWRITEBYTECODE=1", // Python would take an edit of the same size, within a second, for the cached version.
		"GOFLAGS="+strings.TrimSpace(os.Getenv("GOFLAGS")+" -count=1"),
		"GANGLION_SEED="+strconv.Itoa(rand.IntN(1<<31)))
	return run.Command{
		Shell:    line,
		Dir:      tree.WorkDir(),
		Env:      env,
		Timeout:  time.Duration(b.run.Settings.Timeout) * time.Second,
		Encoding: b.machine.Encoding,
	}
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
		lang.T("It runs in a worktree, which has only committed files. Check it, and see --link and --setup.",
			"它在工作树中运行，那里只有已提交的文件。请检查该命令，并参考 --link 和 --setup。"))
}
