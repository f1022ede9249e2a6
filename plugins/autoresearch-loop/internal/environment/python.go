package environment

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/shell"
)

const probeTimeout = 20 * time.Second

// listImportRoots prints the folders that Python imports from, with those that `pip install -e` reaches through a finder.
const listImportRoots = `
import os, sys
roots = [root for root in sys.path if root and "site-packages" not in root]
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        roots += [os.path.dirname(target) for target in getattr(module, "MAPPING", {}).values()]
sys.stdout.buffer.write("\n".join(os.path.realpath(root) for root in roots).encode())
`

// ImportedFromCheckout gives a Plan's PythonPath. It asks each Python that some commands may use, such as conda's or the system's.
func (e Environment) ImportedFromCheckout(ctx context.Context, runner run.Runner, commands string) (names []string) {
	for _, python := range e.pythons(commands) {
		roots := run.NewTail(64 << 10)
		command := run.Command{Args: []string{python, "-c", listImportRoots}, Dir: e.Tree.WorkDir(), Stdout: roots, Timeout: probeTimeout}
		command.Env = e.Variables()
		_, _ = runner.Run(ctx, command) // One that is not there imports nothing.
		for root := range strings.SplitSeq(roots.String(), "\n") {
			name, err := filepath.Rel(e.Tree.Repo.Top, root)
			if err == nil && filepath.IsLocal(name) && !holds(e.Tree.Dir, root) {
				names = append(names, filepath.ToSlash(name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (e Environment) pythons(commands string) (programs []string) {
	switch {
	case e.Venv == "":
		programs = []string{"python3", "python"}
	case runtime.GOOS == "windows" && !filepath.IsAbs(e.Venv):
		// There a tool such as pytest.exe is a binary, which starts the user's own Python.
		programs = []string{filepath.Join(programsOf(sourceOf(e.Tree.Repo, e.Venv)), "python")}
	}
	for _, call := range shell.Calls(commands) {
		if args := shell.Unwrapped(call); len(args) > 0 && filepath.IsAbs(args[0]) {
			programs = append(programs, filepath.Join(filepath.Dir(args[0]), "python3"))
		}
	}
	return programs
}
