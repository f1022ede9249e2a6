// Package environment gives a worktree what git does not carry: virtual environments, node_modules, ignored data and submodules.
//
// All of it is copied, so that no command can change the user's own, and paths to the checkout are turned to the worktree.
// Before each measurement the copy is put back as it was, so that nothing one attempt leaves can score the next.
package environment

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
)

// The most ignored data that is copied. Dependencies have no limit.
const (
	MaxDataGB    = 4
	maxDataFiles = 200_000
)

var (
	// product is named as what a build or an earlier run makes. A stale one would be measured in an edit's place.
	product = words.NewPattern(`(?i)^(?:dist|build|out|target|coverage|htmlcov|\.next|\.nuxt|ckpts?|checkpoints?|runs|wandb|mlruns|` +
		`lightning_logs|results?|outputs?|logs?|tmp)$|^best[_.-]`)
	// litter is of use to no check.
	litter = words.NewPattern(`^(?:__pycache__|\.\w*cache|\.coverage.*|\.tox|\.nox|\.turbo|\.benchmarks|\.hypothesis|\.idea|\.vscode|\.DS_Store)$` +
		`|\.(?:log|pyc|tsbuildinfo)$`)
)

// Found is what a checkout has beside its commit. Names are from the repository's top.
type Found struct {
	Copies   []string
	Products []string
	TooLarge []string
}

// Survey finds what a commit's worktree should be given. It passes over the names in skip, and the folder that holds ours.
func Survey(ctx context.Context, repo worktree.Repo, commit string, skip []string, ours string) (Found, error) {
	submodules, err := repo.Submodules(ctx, commit)
	if err != nil {
		return Found{}, err
	}
	candidates, err := candidatesIn(ctx, repo, commit)
	if err != nil {
		return Found{}, err
	}
	var found Found
	type sized struct {
		name string
		size amount
	}
	var data []sized
	for _, name := range slices.Concat(submodules, candidates) {
		source := sourceOf(repo, name)
		isSkipped := slices.ContainsFunc(skip, func(other string) bool { return scope.Under(name, other) || scope.Under(other, name) })
		switch base := path.Base(name); {
		case isSkipped || source == "" || holds(source, ours):
		case IsDependencies(filepath.Join(repo.Top, name)) || slices.Contains(submodules, name):
			found.Copies = append(found.Copies, name)
		case litter.In(base):
		case product.In(base):
			found.Products = append(found.Products, name)
		default:
			data = append(data, sized{name, measure(source)})
		}
	}
	slices.SortStableFunc(data, func(a, b sized) int { return int((a.size.bytes - b.size.bytes) >> 10) })
	var total amount
	for _, part := range data {
		with := amount{total.bytes + part.size.bytes, total.files + part.size.files}
		if with.tooLarge() {
			found.TooLarge = append(found.TooLarge, part.name)
			continue
		}
		total = with
		found.Copies = append(found.Copies, part.name)
	}
	slices.Sort(found.Copies)
	return found, nil
}

// candidatesIn lists what is ignored, and the dependencies that nobody has told git to ignore.
func candidatesIn(ctx context.Context, repo worktree.Repo, commit string) ([]string, error) {
	committed, err := repo.Files(ctx, commit)
	if err != nil {
		return nil, err
	}
	ignored, err := repo.Ignored(ctx)
	if err != nil {
		return nil, err
	}
	untracked, err := repo.Untracked(ctx)
	untracked = slices.DeleteFunc(untracked, func(name string) bool { return !IsDependencies(filepath.Join(repo.Top, name)) })
	all := slices.Concat(ignored, untracked, dataFolders(ignored, committed))
	slices.Sort(all)
	all = slices.Compact(all)
	// Git lists a folder that holds only ignored things, and those things as well.
	var names []string
	for _, name := range all {
		if !slices.ContainsFunc(ancestorsOf(name), func(above string) bool { _, listed := slices.BinarySearch(all, above); return listed }) {
			names = append(names, name)
		}
	}
	return names, err
}

// placeholder is committed only so that its folder exists.
var placeholder = words.NewPattern(`(?i)^(?:\.gitkeep|\.keep|\.gitignore|readme(?:\.\w+)?)$`)

// dataFolders gives the folders that hold ignored files and placeholders only, as `data/*` with `!data/.gitkeep` makes them.
// Each is then one thing to copy, and not thousands.
func dataFolders(ignored, committed []string) (folders []string) {
	hasMore := map[string]bool{".": true}
	for _, name := range committed {
		if !placeholder.In(path.Base(name)) {
			for _, dir := range ancestorsOf(name) {
				hasMore[dir] = true
			}
		}
	}
	for _, name := range ignored {
		if dir := path.Dir(name); !hasMore[dir] && !litter.In(path.Base(name)) && path.Base(name) != "node_modules" {
			folders = append(folders, dir)
		}
	}
	return folders
}

func ancestorsOf(name string) (above []string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		above = append(above, dir)
	}
	return above
}

// IsDependencies reports whether a folder is a virtual environment or a node_modules.
func IsDependencies(dir string) bool { return filepath.Base(dir) == "node_modules" || isVenv(dir) }

func isVenv(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return err == nil
}

// sourceOf follows a link, so that what it leads to is copied and cannot be written through it. It gives "" for what is missing.
func sourceOf(repo worktree.Repo, name string) string {
	source, _ := filepath.EvalSymlinks(filepath.Join(repo.Top, filepath.FromSlash(name)))
	return source
}

// holds reports whether a path is a folder or lies in it. The path need not exist yet.
func holds(folder, inner string) bool {
	for dir := inner; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return resolved == folder || strings.HasPrefix(resolved, folder+string(filepath.Separator))
		}
	}
	return false
}

type amount struct {
	bytes int64
	files int
}

func (a amount) tooLarge() bool { return a.bytes > MaxDataGB<<30 || a.files > maxDataFiles }

// measure stops counting past the limit.
func measure(source string) (total amount) {
	_ = filepath.WalkDir(source, func(_ string, entry fs.DirEntry, err error) error { // What cannot be read is not copied either.
		if total.tooLarge() {
			return filepath.SkipAll
		}
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // The walk goes on.
		}
		if info, err := entry.Info(); err == nil {
			total.bytes += info.Size()
		}
		total.files++
		return nil
	})
	return total
}
