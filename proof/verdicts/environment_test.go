//go:build unix

package verdicts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const pythonPackage = `
-- .gitignore --
*.egg-info
build
uv.lock
-- pyproject.toml --
[project]
name = "calc"
version = "1"
[dependency-groups]
dev = ["pytest"]
[tool.uv]
environments = ["sys_platform != 'win32'"]
[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"
-- src/calc/__init__.py --
def add(a, b): return a - b
def twice(a): return a * 2
def half(a): return a * 2
-- tests/test_calc.py --
from calc import *
def test_add(): assert add(1, 2) == 3
def test_twice(): assert twice(2) == 4
def test_half(): assert half(2) == 1
`

// The first edit mends one test and breaks another. Only a verify that sees the worktree can tell the two apart.
var calcEdits = []string{
	`sub 's/a - b/a + b/; /twice/s/2/3/' src/calc/__init__.py`,
	`sub 's/a - b/a + b/' src/calc/__init__.py`,
}

const calcVerdicts = "discard:regressed keep:better"

// fingerprint is every byte and link under a folder, but git's.
func (p *project) fingerprint(dir string) string {
	return p.sh(`cd '` + dir + `'; find . -name .git -prune -o -type f -print0 | sort -z | xargs -0 cksum; find . -type l -exec readlink {} +`)
}

func TestEditableInstalls(t *testing.T) {
	t.Parallel()
	need(t, "uv")
	const install = "uv venv -q .venv; uv pip install -q pytest -e ."
	for name, c := range map[string]struct {
		prepare string
		in      api.StartInput
	}{
		"a venv that is not active": {install, api.StartInput{Verify: "pytest -q"}},
		"uv run with --link":        {"uv sync -q", api.StartInput{Verify: "uv run pytest -q", Link: []string{".venv"}}},
		"a Python elsewhere":        {"uv venv -q ../env; uv pip install -q -p ../env pytest -e .", api.StartInput{Verify: "BASE/env/bin/pytest"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := projectOf(t, pythonPackage)
			p.sh(c.prepare)
			base := filepath.Dir(p.dir)
			before := p.fingerprint(base)
			c.in.MaxRepeats = 1
			c.in.Goal = "fix the tests"
			c.in.Verify = strings.ReplaceAll(c.in.Verify, "BASE", base)
			sdktest.Equal(t, verdicts(p.loopWith(c.in, calcEdits...)), calcVerdicts)
			sdktest.Equal(t, p.fingerprint(base), before)
		})
	}
}

// It sets a variable of the process, so it runs alone.
func TestAnActiveVenvIsNotRepointed(t *testing.T) {
	need(t, "uv")
	venv := filepath.Join(t.TempDir(), "my env")
	t.Setenv("VIRTUAL_ENV", venv)
	t.Setenv("PATH", venv+"/bin:"+os.Getenv("PATH"))
	p := projectOf(t, pythonPackage)
	p.sh(`uv venv -q "$VIRTUAL_ENV"; uv pip install -q pytest -e .`)
	before := p.fingerprint(venv)
	in := api.StartInput{Goal: "fix the tests", Verify: "uv pip install -q -e . && pytest -q", MaxRepeats: 1}
	sdktest.Equal(t, verdicts(p.loopWith(in, calcEdits[1])), "keep:better")
	sdktest.Equal(t, p.fingerprint(venv), before)
}

func TestAVerifyThatCannotSeeTheWorktreeIsRefused(t *testing.T) {
	t.Parallel()
	need(t, "uv", "ruff")
	p := projectOf(t, pythonPackage)
	p.sh("uv venv -q .venv; uv pip install -q pytest .")
	p.agent("true")
	for _, verify := range []string{"pytest -q", "ruff check --select ANN src", "cd " + p.dir + " && PYTHONPATH=src pytest -q -p no:cacheprovider"} {
		refusal := sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, api.StartInput{Goal: "fix the tests", Verify: verify})
		sdktest.Holds(t, refusal.Message, "does not see the worktree")
		sdktest.Holds(t, refusal.Hint, "pip install -e")
	}
}

// The linter sees the worktree, and would hide that the tests import the installed copy.
func TestTestsBehindALinterMustSeeTheWorktreeToo(t *testing.T) {
	t.Parallel()
	need(t, "uv", "ruff", "make")
	const (
		fails  = "ruff check --select F src"
		passes = "ruff check --select E9 src"
	)
	p := projectOf(t, strings.Replace(pythonPackage, "def add", "import os\ndef add", 1)+
		"-- Makefile --\nRUFF = ruff\ncheck: lint\n\tpytest -q\nlint:\n\t@$(RUFF) check \\\n\t  --select F src\n"+
		"-- check.sh --\nset -e\n"+fails+"\npytest -q\n")
	p.sh("uv venv -q .venv; uv pip install -q pytest .")
	p.agent("true")
	for _, in := range []api.StartInput{
		{Verify: passes + " && pytest -q"},
		{Verify: "make check"},
		{Verify: "sh check.sh"},
		{Verify: fails, Guard: passes + " && pytest -q -k twice"},
	} {
		in.Goal = "fix the errors"
		sdktest.Holds(t, sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, in).Message, "does not see the worktree")
	}
	p.sh("uv pip install -q -e .")
	run := p.loopWith(api.StartInput{Goal: "fix the errors", Verify: "make check", MaxRepeats: 1}, "true", `sub /import/d src/calc/__init__.py`)
	sdktest.Equal(t, run.History[1].Result, api.Keep)
	sdktest.Holds(t, p.sh("git show "+run.Branch+":Makefile"), "@$(RUFF) check")
}

func TestWorkspacePackagesComeFromTheWorktree(t *testing.T) {
	t.Parallel()
	need(t, "npm")
	p := projectOf(t, `
-- .gitignore --
node_modules/
package-lock.json
-- package.json --
{"name": "top", "version": "1.0.0", "workspaces": ["packages/*"], "scripts": {"test": "echo x >> node_modules/litter && node --test"}}
-- packages/math/package.json --
{"name": "@acme/math", "version": "1.0.0"}
-- packages/math/index.js --
exports.add = (a, b) => a - b;
exports.half = (a) => a * 2;
-- test/math.test.js --
const test = require("node:test"), assert = require("assert"), math = require("@acme/math");
test("add", () => assert.equal(math.add(1, 2), 3));
test("half", () => assert.equal(math.half(2), 1));
`)
	p.sh("npm install --offline --no-audit --no-fund")
	before := p.fingerprint(p.dir)
	run := p.loop("fix the tests", "npm test",
		`sub 's/--test/--test --test-name-pattern=none/' package.json`,
		`sub 's/a - b/a + b/' packages/math/index.js; sub 's/1.0.0/1.0.1/' package.json`)
	sdktest.Equal(t, verdicts(run), "rejected:protected keep:better")
	sdktest.Equal(t, p.fingerprint(p.dir), before)
}

func TestIgnoredDataAndSubmodules(t *testing.T) {
	t.Parallel()
	p := projectOf(t, `
-- .gitignore --
data/
ckpt/
score.txt
-- quality --
10
-- train.sh --
mkdir -p ckpt
score=$(($(cat quality) + $(cat data/bonus) + $(cat lib/offset)))
echo $(($(cat data/bonus) + 100)) > data/bonus
[ "$score" -gt "$(cat ckpt/best 2>/dev/null || echo 0)" ] && echo $score > ckpt/best
[ -e skip ] || cp ckpt/best score.txt
echo "METRIC accuracy=$(cat score.txt)"
`)
	p.sh(`git init -q $SIDE/lib; echo 5 > $SIDE/lib/offset; git -C $SIDE/lib add .
		git -C $SIDE/lib -c user.name=u -c user.email=u@example.com commit -qm first
		git -c protocol.file.allow=always submodule -q add $SIDE/lib lib; git commit -qm lib
		mkdir data ckpt; echo 1 > data/bonus; echo 99 > ckpt/best; echo 99 > score.txt`)
	before := p.fingerprint(p.dir)
	run := p.loopWith(api.StartInput{Goal: "raise accuracy", Verify: "sh train.sh", Guard: "test ! -e large"},
		"echo 50 > quality; touch large", "echo 5 > quality", "touch skip", "echo 50 > data/bonus; git add -f data", "echo 20 > quality")
	sdktest.Equal(t, run.Baseline, new(16.0))
	sdktest.Equal(t, verdicts(run), "discard:guard_failed discard:no_gain crash:metric_error rejected:protected keep:better")
	sdktest.Equal(t, run.History[4].Files, []string{"quality"})
	sdktest.Equal(t, p.fingerprint(p.dir), before)
}

func TestWhatSetupMadeIsPutBack(t *testing.T) {
	t.Parallel()
	p := projectOf(t, `
-- .gitignore --
dist/
-- cost --
50
-- verify.sh --
[ -e nobuild ] || cp cost dist/cost
echo "METRIC cost=$(cat dist/cost)"
`)
	in := api.StartInput{Goal: "lower the cost", Verify: "sh verify.sh", Setup: "mkdir dist; cp cost dist", Guard: "test ! -e large"}
	sdktest.Equal(t, verdicts(p.loopWith(in, "echo 1 > cost; touch large", "touch nobuild")), "discard:guard_failed discard:no_gain")
}

func TestSafeCRLFRejectsNoEdit(t *testing.T) {
	t.Parallel()
	p := projectOf(t, "-- cost --\n50\n")
	p.sh("git config core.autocrlf true; git config core.safecrlf true")
	run := p.loop("lower the cost", `echo "METRIC cost=$(tr -dc 0-9 < cost)"`, "echo 40 > cost")
	sdktest.Equal(t, verdicts(run), "keep:better")
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{}).Applied, true)
}

func TestTheUsersOwnPythonIsNotRepointed(t *testing.T) {
	t.Parallel()
	p := projectOf(t, pythonPackage+"-- Makefile --\ninstall:\n\tpip install -q -e .\ntest: install\n\tpytest\n")
	p.agent("true")
	refusal := sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, api.StartInput{Goal: "fix the tests", Verify: "make test"})
	sdktest.Holds(t, refusal.Message, "would point your own Python")
}

func TestAnIgnoredHoldoutAndAFolderOfData(t *testing.T) {
	t.Parallel()
	p := projectOf(t, "-- .gitignore --\nprivate/\ndata/*\n!data/.gitkeep\n-- data/.gitkeep --\n-- cost --\n50\n")
	p.sh("mkdir private; echo true > private/holdout.sh; echo 1 > data/a; echo 2 > data/b")
	in := api.StartInput{Goal: "lower the cost", Verify: `echo METRIC cost=$(($(cat cost) + $(cat data/b)))`, Holdout: "sh private/holdout.sh"}
	run := p.loopWith(in, "test -e private || cp data/a cost")
	sdktest.Equal(t, run.Settings.Copies, []string{"data", "private"})
	sdktest.Equal(t, run.Best, new(3.0))
	sdktest.Equal(t, run.Holdout.Passed, true)
}

func TestTheUsersLinterStillNamesTheirOwnFiles(t *testing.T) {
	t.Parallel()
	need(t, "golangci-lint")
	// The cache goes by content, which no earlier test may have had.
	p := projectOf(t, "-- go.mod --\nmodule m\n\ngo 1.22\n-- m.go --\npackage m\n\n// "+t.TempDir()+"\nfunc unused() {}\n")
	const lint = "golangci-lint run --allow-parallel-runners"
	p.loopWith(api.StartInput{Goal: "fix the lint errors", Verify: lint, MaxRepeats: 1}, "true")
	sdktest.Equal(t, strings.TrimSpace(p.sh(lint+" 2>&1 | cut -d: -f1 | sed -n 1p")), "m.go")
}
