package measure

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/internal/gpus"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
)

const (
	// usualTimeout is the least that a command gets when nobody has set a timeout.
	usualTimeout = 300 * time.Second
	// maxSeedFile keeps data out of the search for seeds.
	maxSeedFile = 1 << 20
)

// order is one command to run on a commit, in the verify tree.
type order struct {
	line, commit string
	seed         int
	timeout      time.Duration
	warm         []string
	variesSeeds  bool
	// alter changes the files once they are checked out. It may be nil.
	alter func() error
}

// timeout is the one that is set. Before the baseline has set it, nothing is known of how long the commands take.
func (b *Bench) timeout() time.Duration {
	if b.run.Settings.Timeout == 0 {
		return b.patience()
	}
	return time.Duration(b.run.Settings.Timeout) * time.Second
}

// patience is for a command of unknown length. A run whose verify took more than a quarter of its time could judge nothing.
func (b *Bench) patience() time.Duration {
	set := time.Duration(b.run.Settings.Timeout) * time.Second
	if !b.run.Unset.Timeout {
		return set
	}
	return max(set, usualTimeout, time.Duration(b.run.Settings.MaxMinutes/4*float64(time.Minute)))
}

// timeoutAfterBaseline leaves an edit room to be slower, and ends a hang at the cost of about two runs.
func (b *Bench) timeoutAfterBaseline() time.Duration {
	return max(usualTimeout, 2*b.longest+time.Minute)
}

// execute gives a result whose receipt is fit to store.
func (b *Bench) execute(ctx context.Context, o order) (result check.Result, err error) {
	if o.variesSeeds {
		o.line = seeds.Vary(o.line, o.seed-b.run.Seed)
	}
	if b.run.OnSlurm() {
		result, err = b.submit(ctx, o)
	} else if err = b.layOut(ctx, o); err == nil {
		result, err = b.follow(o.line).Run(ctx, b.machine.Runner, b.command(b.run.VerifyTree(), o.seed, o.timeout))
	}
	if !result.TimedOut {
		b.longest = max(b.longest, result.Duration)
	}
	result.Receipt = run.ForStorage(result.Receipt, receiptCharacters)
	result.Report = result.Report.Excusing(b.run.FlakyTests)
	return result, err
}

// layOut gives the verify tree the files that an order is to run on.
func (b *Bench) layOut(ctx context.Context, o order) error {
	if err := b.checkOut(ctx, o.commit, o.warm); err != nil {
		return err
	}
	if o.alter != nil {
		b.checkedOut = ""
		return o.alter()
	}
	if !o.variesSeeds || o.seed == b.run.Seed {
		return nil
	}
	names, err := seedFiles(ctx, b.run, o.commit, b.run.Varied)
	for _, name := range names {
		err = errors.Join(err, b.alterFile(name, func(file string) error { return varyFile(file, o.seed-b.run.Seed) }))
	}
	return err
}

// alterFile changes a plain file in the verify tree. A link may lead to a file of the user's.
func (b *Bench) alterFile(name string, change func(file string) error) error {
	file := filepath.Join(b.run.VerifyTree().Dir, filepath.FromSlash(name))
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
		return change(file)
	}
	return nil
}

// rewriteScript changes a file as a check names it. One that lies outside the verify tree is the user's, and is left alone.
func (b *Bench) rewriteScript(name string, rewrite func(text string) string) error {
	tree := b.run.VerifyTree()
	root, err := os.OpenRoot(tree.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	inTree, _ := filepath.Rel(tree.Dir, filepath.Join(tree.WorkDir(), name)) // Both are absolute.
	if content, unreadable := root.ReadFile(inTree); unreadable == nil {
		return root.WriteFile(inTree, []byte(rewrite(string(content))), 0o600)
	}
	return nil
}

// seedFiles lists the files that may fix a seed which is to be varied. Tests keep theirs, since they may expect exact numbers.
func seedFiles(ctx context.Context, r *record.Record, commit string, which record.Varied) (files []string, err error) {
	names, err := r.Checkout.Grep(ctx, commit, seeds.MaySeed)
	for _, name := range names {
		_, forbidden := scope.Forbids(r.Settings, name)
		if seeds.MayHold(name) && (!forbidden || which == record.InAll && !scope.IsPartly(r.Settings, name)) {
			files = append(files, name)
		}
	}
	return files, err
}

func varyFile(file string, offset int) error {
	content, err := os.ReadFile(file)
	if err != nil || len(content) > maxSeedFile {
		return err
	}
	if varied := seeds.Vary(string(content), offset); varied != string(content) {
		return os.WriteFile(file, []byte(varied), 0o600)
	}
	return nil
}

func (b *Bench) command(tree worktree.Tree, seed int, timeout time.Duration) run.Command {
	env := b.run.EnvironmentOf(tree).Variables()
	env.Set("PYTHONDONTWRITEBYTECODE", "1") // Python would take an edit of the same size, within a second, for the cached version.
	env.Append("GOFLAGS", " ", "-count=1")
	env.Set(seeds.Variable, strconv.Itoa(seed))
	if b.Device != "" {
		env.Set(gpus.Variable, b.Device)
	}
	return run.Command{Dir: tree.WorkDir(), Env: env, Timeout: timeout, Encoding: b.machine.Encoding}
}
