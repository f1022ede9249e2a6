package environment

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ganglion/kit/run"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
)

// ChooseVenv gives a Plan's Venv: the one that is active, else the copied one nearest to where commands run.
func ChooseVenv(repo worktree.Repo, copies []string) string {
	venvs := slices.DeleteFunc(slices.Clone(copies), func(name string) bool { return !isVenv(sourceOf(repo, name)) })
	if active, err := filepath.EvalSymlinks(os.Getenv("VIRTUAL_ENV")); err == nil && filepath.IsAbs(active) && isVenv(active) {
		if at := slices.IndexFunc(venvs, func(name string) bool { return sourceOf(repo, name) == active }); at >= 0 {
			return venvs[at]
		}
		return active
	}
	nearest := ""
	for _, name := range venvs { // They are sorted, so .venv comes before others beside it.
		dir := path.Dir(name)
		if (dir == "." || scope.Under(repo.Subdir, dir)) && (nearest == "" || strings.Count(name, "/") > strings.Count(nearest, "/")) {
			nearest = name
		}
	}
	return nearest
}

// Variables is our environment as it is for a command in the tree.
func (e Environment) Variables() run.Environ {
	var env run.Environ
	for _, entry := range git.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		env.Set(name, e.inValue(value))
	}
	if e.Venv != "" {
		venv := e.outerVenv()
		if !filepath.IsAbs(e.Venv) {
			venv = e.inTree(e.Venv)
		}
		env.Set("VIRTUAL_ENV", venv)
		env.Prepend("PATH", programsOf(venv))
	}
	// uv would install the worktree into the environment that this names.
	if named := env.Get("UV_PROJECT_ENVIRONMENT"); filepath.IsAbs(named) && named != env.Get("VIRTUAL_ENV") {
		env.Set("UV_PROJECT_ENVIRONMENT", ".venv")
	}
	// golangci-lint caches a finding with its path, and would report ours in the user's checkout, and theirs in ours.
	env.Set("GOLANGCI_LINT_CACHE", filepath.Join(e.Tree.Side(), "golangci-lint"))
	for _, name := range e.PythonPath {
		env.Prepend("PYTHONPATH", e.inTree(name))
	}
	env.Append("PATH", string(os.PathListSeparator), filepath.Join(e.Tree.WorkDir(), "node_modules", ".bin"))
	return env
}

// inValue moves each path in a variable that has its counterpart in the tree.
func (e Environment) inValue(value string) string {
	items := strings.Split(value, string(os.PathListSeparator))
	for i, item := range items {
		moved := e.moves().path(item)
		if moved == item {
			continue
		}
		if _, err := os.Stat(moved); err == nil {
			items[i] = moved
		}
	}
	return strings.Join(items, string(os.PathListSeparator))
}

func programsOf(venv string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(venv, "Scripts")
	}
	return filepath.Join(venv, "bin")
}
