// Package measure runs a run's commands on its commits, and turns what they print into a baseline and into verdicts.
//
// A Bench runs the commands. A Meter takes readings on a bench, and leaves the statistics to package judge.
package measure

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/kit/run"
	"ganglion/kit/run/slurm"
	"ganglion/plugins/autoresearch-loop/internal/budget"
	"ganglion/plugins/autoresearch-loop/internal/environment"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// receiptCharacters of a command's output are stored with each attempt.
const receiptCharacters = 1200

var errOvertaken = errors.New("another attempt has been kept meanwhile")

// Machine is where commands run. The setup always runs on Runner, and the others do unless the run is on Slurm.
type Machine struct {
	Runner   run.Runner
	Slurm    slurm.Options
	Encoding string // Of what commands print there.
}

// Bench runs one round of a run's commands, such as its baseline or one trial, in a verify tree. Hold the run's lease.
type Bench struct {
	Round
	machine Machine
	run     *record.Record
	seeds   *rand.Rand

	checkedOut   string // The commit in the verify tree, if that is known.
	lastVerified string
	verifyRuns   int
	jobs         int           // How many it has asked for.
	live         bool          // It has come to the first job that no earlier process submitted.
	longest      time.Duration // Of the commands that ended by themselves.
}

// Round is what a bench is given for its work.
type Round struct {
	// Seed decides all its other seeds, and names its jobs. A round that is repeated with the same one finds those jobs again.
	Seed int
	// Device is the GPU that it has to itself, if there is one.
	Device string
	// Devices are all that the run's lanes share.
	Devices []string
	// Overtaken reports whether there is a new best so far. It, Purse and Clock may be nil.
	Overtaken func() bool
	Purse     *budget.Purse
	Clock     *budget.Clock
}

// NewBench touches no file; see Prepare.
func NewBench(machine Machine, r *record.Record, round Round) *Bench {
	return &Bench{Round: round, machine: machine, run: r, seeds: rand.New(rand.NewPCG(uint64(round.Seed), 0))}
}

// VerifyRuns counts how often this bench has run the verify command.
func (b *Bench) VerifyRuns() int { return b.verifyRuns }

func (b *Bench) newSeed() int { return b.seeds.IntN(seeds.Limit) }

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
	line := b.run.Settings.Setup
	result, err := check.OnDisk(env.Tree.WorkDir()).Follow(line).Run(ctx, b.machine.Runner, b.command(env.Tree, b.run.Seed, b.patience()))
	result.Receipt = run.ForStorage(result.Receipt, receiptCharacters)
	if err != nil {
		return err
	}
	if !result.Passed() {
		return failsBeforeAnyEdit(lang.T("the setup command", "准备命令"), result.Receipt)
	}
	return env.TakeStock(ctx)
}

// Check runs the guard on a commit.
func (b *Bench) Check(ctx context.Context, line, commit string) (check.Result, error) {
	return b.execute(ctx, order{line: line, commit: commit, seed: b.newSeed(), timeout: b.timeout()})
}

// Holdout may take longer than the other commands, as when it tries several seeds.
func (b *Bench) Holdout(ctx context.Context, commit string) (check.Result, error) {
	return b.execute(ctx, order{line: b.run.HoldoutCmd, commit: commit, seed: b.newSeed(), timeout: b.patience()})
}

// verify runs the verify command on a commit. A timed run keeps what an earlier run on that commit built, so the first is not the one timed.
func (b *Bench) verify(ctx context.Context, commit string, seed int) (check.Result, error) {
	isWarm := b.lastVerified == commit
	b.lastVerified = commit
	v, err := b.verifyAs(ctx, order{commit: commit, seed: seed, warm: b.run.Built, variesSeeds: b.run.Varied != ""})
	if err == nil && !isWarm && b.run.Metric == metric.WallTime && v.Passed() {
		return b.verify(ctx, commit, seed)
	}
	return v, err
}

// verifyAs pays for a run of the verify command, and makes it.
func (b *Bench) verifyAs(ctx context.Context, o order) (check.Result, error) {
	// Scarce runs are not spent on confirming a lead that will have to be shown again.
	if b.verifyRuns > 0 && b.Overtaken != nil && b.run.Outlook != nil && b.run.Outlook.Screens && b.Overtaken() {
		return check.Result{}, errOvertaken
	}
	if err := b.Purse.Spend(); err != nil {
		return check.Result{}, err
	}
	b.verifyRuns++
	o.line = b.run.Verify
	o.timeout = b.timeout()
	return b.execute(ctx, o)
}

// checkOut makes the verify tree a clean clone of a commit, with its environment.
// If it held that commit before, what matches a pattern in warm stays.
func (b *Bench) checkOut(ctx context.Context, commit string, warm []string) (err error) {
	tree := b.run.VerifyTree()
	env := b.run.EnvironmentOf(tree)
	changed := b.checkedOut != commit
	b.checkedOut = ""
	if changed {
		warm = nil
		err = cmp.Or(tree.Reset(ctx, commit, commit), env.RestoreDependencies(ctx))
	} else {
		err = tree.Revert(ctx, commit)
	}
	if err != nil {
		return err
	}
	if _, err := env.Sweep(ctx, warm); err != nil {
		return err
	}
	b.checkedOut = commit
	return nil
}

// follow reads a command's scripts as the verify tree has them.
func (b *Bench) follow(line string) check.Check {
	return check.OnDisk(b.run.VerifyTree().WorkDir()).Follow(line)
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
