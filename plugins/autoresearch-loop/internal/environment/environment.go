package environment

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Plan is what a run has settled about its environment. Names are from the repository's top.
type Plan struct {
	// Products were left out for their names, and Outputs because the verify writes them.
	Products []string `json:"products,omitempty"`
	Outputs  []string `json:"outputs,omitempty"`
	// Unseen are the copies that hold the holdout, which the edit tree does not get.
	Unseen []string `json:"unseen,omitempty"`
	// Venv is the virtual environment that commands run in: one of the copies, or the absolute path of one that is copied beside the tree.
	Venv string `json:"venv,omitempty"`
	// PythonPath are the folders that a Python which we cannot copy imports from the checkout.
	PythonPath []string `json:"python_path,omitempty"`
}

// Environment is a plan, in one worktree.
type Environment struct {
	Plan
	Tree          worktree.Tree
	Copies, Links []string
}

// stock is what a setup command made.
type stock struct {
	// Restored have a copy in the tree's side folder. Trusted are dependencies, or too large for one.
	Restored []string `json:"restored"`
	Trusted  []string `json:"trusted"`
}

func (e Environment) inTree(name string) string {
	return filepath.Join(e.Tree.Dir, filepath.FromSlash(name))
}

func (e Environment) inStock(name string) string {
	return filepath.Join(e.Tree.Side(), "stock", filepath.FromSlash(name))
}

func (e Environment) stockFile() string { return filepath.Join(e.Tree.Side(), "stock.json") }

func (e Environment) outerVenv() string { return filepath.Join(e.Tree.Side(), "venv") }

func (e Environment) moves() moves {
	checkout := move{e.Tree.Repo.Top, e.Tree.Dir}
	if filepath.IsAbs(e.Venv) {
		return moves{{e.Venv, e.outerVenv()}, checkout}
	}
	return moves{checkout}
}

// Install copies everything into a new tree.
func (e Environment) Install(ctx context.Context) error {
	for _, name := range e.Links {
		if err := e.Tree.Link(name); err != nil {
			return err
		}
	}
	if err := e.RestoreDependencies(ctx); err != nil {
		return err
	}
	_, err := e.restoreData(ctx)
	return err
}

// RestoreDependencies undoes what a command has installed or changed in them.
func (e Environment) RestoreDependencies(ctx context.Context) error {
	if filepath.IsAbs(e.Venv) {
		// A setup command may have installed into it, and there is no copy of that.
		if _, err := os.Stat(e.stockFile()); err == nil {
			return nil
		}
		m := mirror{moves: e.moves(), dependencies: true}
		if err := m.sync(ctx, e.Venv, e.outerVenv()); err != nil {
			return notCopied(e.Venv, err)
		}
	}
	for _, name := range e.Copies {
		if IsDependencies(filepath.Join(e.Tree.Repo.Top, name)) {
			if err := e.copy(ctx, &mirror{dependencies: true}, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreData also names the files that had been written to.
func (e Environment) restoreData(ctx context.Context) (overwritten []string, err error) {
	m := &mirror{}
	for _, name := range e.Outputs {
		m.omitted = append(m.omitted, e.inTree(name))
	}
	for _, name := range e.Copies {
		if !IsDependencies(filepath.Join(e.Tree.Repo.Top, name)) {
			if err := e.copy(ctx, m, name); err != nil {
				return nil, err
			}
		}
	}
	for _, target := range m.overwritten {
		name, _ := filepath.Rel(e.Tree.Dir, target) // It was joined to that.
		overwritten = append(overwritten, filepath.ToSlash(name))
	}
	return overwritten, nil
}

func (e Environment) copy(ctx context.Context, m *mirror, name string) error {
	source := sourceOf(e.Tree.Repo, name)
	if source == "" {
		return nil // The user has deleted it since, and the copy serves on.
	}
	m.moves = append(moves{{source, e.inTree(name)}}, e.moves()...)
	if err := os.MkdirAll(filepath.Dir(e.inTree(name)), 0o700); err != nil {
		return err
	}
	return notCopied(name, m.sync(ctx, source, e.inTree(name)))
}

func notCopied(name string, err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return sdk.Fail(sdk.Failed,
		lang.T("%s cannot be copied to the worktree: %v", "无法把 %s 复制到工作树：%v", name, err),
		lang.T("Free some disk, or give --setup with a command that makes the environment. On Windows, links need Developer Mode.",
			"请腾出磁盘空间，或用 --setup 给出创建环境的命令。在 Windows 上，链接需要开启开发者模式。"))
}

// TakeStock notes what a setup command has made, so that Sweep can put it back.
func (e Environment) TakeStock(ctx context.Context) error {
	untracked, err := e.Tree.Untracked(ctx)
	if err != nil {
		return err
	}
	var made stock
	for _, name := range untracked {
		switch {
		case slices.ContainsFunc(slices.Concat(e.Copies, e.Links), func(ours string) bool { return scope.Under(ours, name) }):
			made.Trusted = append(made.Trusted, name)
		case IsDependencies(e.inTree(name)) || isBuildCache(e.inTree(name)) || measure(e.inTree(name)).tooLarge():
			made.Trusted = append(made.Trusted, name)
		default:
			made.Restored = append(made.Restored, name)
			err = errors.Join(err, copyAside(ctx, e.inTree(name), e.inStock(name)))
		}
	}
	return errors.Join(err, durable.WriteDocument(e.stockFile(), made))
}

func copyAside(ctx context.Context, source, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return (&mirror{moves: moves{{source, target}}}).sync(ctx, source, target)
}

// isBuildCache holds for Cargo's target folder. Cargo checks every input of what is in it, and a cold build can take minutes.
func isBuildCache(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, ".rustc_info.json"))
	return err == nil
}

// Sweep deletes what commands have left in the tree, and puts the data back as it was. It spares names that match a pattern in warm.
// It gives the user's ignored files that had been written to.
func (e Environment) Sweep(ctx context.Context, warm []string) (overwritten []string, err error) {
	var made stock
	if _, err := durable.ReadDocument(e.stockFile(), 1, &made); err != nil {
		return nil, err
	}
	untracked, err := e.Tree.Untracked(ctx)
	if err != nil {
		return nil, err
	}
	kept := map[string]bool{} // False for a folder that only holds something kept.
	for _, name := range slices.Concat(e.Copies, e.Links, made.Restored, made.Trusted) {
		kept[name] = true
		for _, above := range ancestorsOf(name) {
			if !kept[above] {
				kept[above] = false
			}
		}
	}
	for _, name := range untracked {
		if !slices.ContainsFunc(warm, func(pattern string) bool { return scope.Matches(pattern, name) }) {
			err = errors.Join(err, e.prune(name, kept))
		}
	}
	for _, name := range made.Restored {
		if !slices.Contains(warm, name) {
			err = errors.Join(err, copyAside(ctx, e.inStock(name), e.inTree(name)))
		}
	}
	if err != nil {
		return nil, err
	}
	return e.restoreData(ctx)
}

// prune deletes a file or folder, but for what is kept in it.
func (e Environment) prune(name string, kept map[string]bool) error {
	isKept, holdsKept := kept[name]
	if isKept || isBuildCache(e.inTree(name)) {
		return nil
	}
	if !holdsKept {
		return worktree.RemoveAll(e.inTree(name))
	}
	entries, err := os.ReadDir(e.inTree(name))
	for _, entry := range entries {
		err = errors.Join(err, e.prune(path.Join(name, entry.Name()), kept))
	}
	return err
}

// Built gives patterns for what a command has left in the tree: each folder, and each kind of file.
func (e Environment) Built(ctx context.Context) (patterns []string, err error) {
	untracked, err := e.Tree.Untracked(ctx)
	for _, name := range untracked {
		if info, err := os.Lstat(e.inTree(name)); err == nil && !info.IsDir() && path.Ext(name) != "" {
			name = "*" + path.Ext(name)
		}
		patterns = append(patterns, name)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), err
}
