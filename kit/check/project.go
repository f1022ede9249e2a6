package check

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// maxSampled is how many test files are read to learn what they use.
const maxSampled = 40

var (
	pythonTestFile = words.NewPattern(`(?:^|/)(?:test_[^/]*|[^/]*_test|tests?)\.py$`)
	// pytestStyle is a test that unittest would not find.
	pytestStyle     = words.NewPattern(`(?m)^(?:(?:async )?def test|class Test\w*:|(?:import|from) pytest)`)
	pytestBenchmark = words.NewPattern(`def test\w*\([^)]*\bbenchmark\b`)
	makeBenchmark   = words.NewPattern(`(?m)^(bench\w*):`)
	scriptTestFile  = words.NewPattern(`\.test\.[cm]?js$|^test/.*\.[cm]?js$`)
)

// Project is a folder with the names of its files, which have forward slashes.
type Project struct {
	Folder
	Files []string
}

// Tests gives the command that runs a project's own tests, or "" if it has none that we know how to run.
// A Makefile's test target is not taken, since it may install or deploy.
func (p Project) Tests() string {
	var commands []string
	if p.Has("go.mod") {
		commands = append(commands, "go test ./...")
	}
	if p.Has("Cargo.toml") {
		commands = append(commands, "cargo test")
	}
	if script := p.scripts()["test"]; len(toolsNamed(script)) > 0 && !strings.Contains(script, "watch") {
		commands = append(commands, "npm test")
	} else if script == "" && p.anyHolds(scriptTestFile.In, func(text string) bool { return strings.Contains(text, "node:test") }) {
		commands = append(commands, "node --test")
	}
	switch tests := slices.IndexFunc(p.Files, pythonTestFile.In); {
	case p.anyHolds(pythonTestFile.In, pytestStyle.In) || p.Has("pytest.ini") || strings.Contains(p.Read("pyproject.toml"), "[tool.pytest"):
		commands = append(commands, python()+" -m pytest -q")
	case tests >= 0 && p.anyHolds(pythonTestFile.In, func(text string) bool { return strings.Contains(text, "unittest") }):
		commands = append(commands, p.unittest(path.Dir(p.Files[tests])))
	}
	return strings.Join(commands, " && ")
}

// unittest enters only the folders that are packages, unless it is told to start in one.
func (p Project) unittest(testsDir string) string {
	if testsDir == "." || p.Has(testsDir+"/__init__.py") || !plainWord.In(testsDir) {
		return python() + " -m unittest"
	}
	return python() + " -m unittest discover -s " + testsDir
}

var plainWord = words.NewPattern(`^\w[\w/.-]*$`)

// Benchmarks gives the command that runs a project's own benchmarks, or "".
func (p Project) Benchmarks() string {
	isGoTest := func(name string) bool { return strings.HasSuffix(name, "_test.go") }
	switch target := makeBenchmark().FindStringSubmatch(p.Read("Makefile")); {
	case target != nil:
		return "make " + target[1]
	case p.scripts()["bench"] != "":
		return "npm run bench"
	case p.anyHolds(isGoTest, func(text string) bool { return strings.Contains(text, "func Benchmark") }):
		return "go test -run '^$' -bench . ./..."
	case p.anyHolds(pythonTestFile.In, pytestBenchmark.In):
		return python() + " -m pytest --benchmark-only"
	case slices.ContainsFunc(p.Files, func(name string) bool { return strings.HasPrefix(name, "benches/") }):
		return "cargo bench"
	case slices.ContainsFunc(p.Files, func(name string) bool { return strings.Contains(name, ".bench.") }):
		return "npx vitest bench --run"
	}
	return ""
}

func (p Project) scripts() map[string]string { return npmScripts(p.Read("package.json")) }

// anyHolds reads a sample of the files of one kind, those named as benchmarks first.
func (p Project) anyHolds(isOfKind, holds func(string) bool) bool {
	var first, rest []string
	for _, name := range p.Files {
		if isOfKind(name) && strings.Contains(name, "bench") {
			first = append(first, name)
		} else if isOfKind(name) {
			rest = append(rest, name)
		}
	}
	names := append(first, rest...)
	return slices.ContainsFunc(names[:min(len(names), maxSampled)], func(name string) bool { return holds(p.Read(name)) })
}

func python() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}
