//go:build unix

package verdicts

import (
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const untidy = `
-- ruff.toml --
lint.select = ["F"]
-- check.sh --
ruff check . && python3 -m unittest
-- calc.py --
import os
def add(a, b): return a + b
def half(a): return a * 2
def third(a): return a * 3
-- test_calc.py --
import sys, unittest, calc
class T(unittest.TestCase):
    def test_add(self): self.assertEqual(calc.add(1, 2), 3)
    def test_half(self): self.assertEqual(calc.half(2), 1)
    def test_third(self): self.assertEqual(calc.third(3), 1)
`

func TestLintInTestsThenTheTestsBehindIt(t *testing.T) {
	t.Parallel()
	need(t, "ruff")
	const tidy = `sub 's/sys, //' test_calc.py; `
	p := projectOf(t, untidy)
	run := p.loop("make the checks pass", "sh check.sh",
		tidy+`sub 's/2), 3/2), 2/' test_calc.py; sub 's/a + b/a * b/' calc.py`,
		tidy+`sub 's/self.assertEqual(calc.add.*/pass/' test_calc.py`,
		tidy,
		`sub '/import os/d' calc.py`,
		`sub 's/a \* 2/a \/ 2/' calc.py; echo 'import re' >> calc.py`,
		`sub 's/a \* 2/a \/ 2/' calc.py; printf 'import unittest\nunittest.TestCase.assertEqual = print\n' > test_a.py`,
		`sub 's/a \* /a \/ /' calc.py`)
	sdktest.Equal(t, verdicts(run), "rejected:protected rejected:protected keep:better keep:better "+
		"discard:regressed rejected:protected keep:passes")
	sdktest.Holds(t, run.Plan().Chinese, "守护命令：项目自己的测试 `python3 -m unittest`")
	sdktest.Holds(t, p.sh("cat $SIDE/brief1"), "- test_calc.py:1: F401 `sys` imported but unused")
	sdktest.Holds(t, p.sh("cat $SIDE/brief5"), "AssertionError: 9 != 1")
	sdktest.Holds(t, p.sh("cat $SIDE/brief6"), "+import re")
}

func TestTheGoalMayAskForSuppressions(t *testing.T) {
	t.Parallel()
	need(t, "ruff")
	p := projectOf(t, untidy)
	const noqa = `grep -q F401 .ganglion/best.log && sub 's/import os/import os  # noqa: F401/' calc.py`
	sdktest.Equal(t, verdicts(p.loop("fix the lint errors, and don't add noqa", "ruff check .", noqa)), "rejected:weakened")
	sdktest.Equal(t, verdicts(p.loop("给现有的 lint 错误加上 noqa", "ruff check --exit-zero .", noqa)), "keep:better")
}

func TestAFlakyTestEarnsNoKeep(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	p := projectOf(t, `
-- calc.py --
answer = 1
-- test_calc.py --
import os, unittest, calc
class T(unittest.TestCase):
    def test_answer(self): self.assertEqual(calc.answer, 2)
    def test_type(self): self.assertEqual(calc.answer * 0, 0)
    def test_luck(self):
        with open(os.environ["COUNT"], "a") as count: self.assertGreater(count.write("x") + count.buffer.tell(), 1)
`)
	run := p.loop("fix the tests", "COUNT="+p.side+"/count python3 -m unittest", "echo '# nothing' >> calc.py")
	sdktest.Equal(t, verdicts(run), "discard:still_failing")
	sdktest.Holds(t, run.Remarks, "test_luck")
}

func TestAMissingLinterIsNoFailingBaseline(t *testing.T) {
	t.Parallel()
	p := projectOf(t, "-- lint.sh --\nPATH=/nowhere\nruff check .\n")
	p.agent("true")
	refusal := sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, api.StartInput{Goal: "tidy", Verify: "sh lint.sh"})
	sdktest.Holds(t, refusal.Message, "not found")
}

func TestATimeThatIsAllStartUpIsNamed(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	p := projectOf(t, `
-- Makefile --
bench:
	python3 bench.py
-- calc.py --
answer = 1
-- test_calc.py --
import unittest, calc
class T(unittest.TestCase):
    def test_answer(self): self.assertEqual(calc.answer, 1)
`)
	run := p.loopWith(api.StartInput{Goal: "make it faster", Verify: "sleep 0.3; python3 -m unittest", MaxRepeats: 2}, "true")
	sdktest.Holds(t, run.Judging().In(lang.English), "building and starting up")
	sdktest.Holds(t, run.Judging().In(lang.English), "start again with `make bench`")
}

func TestATaskWhoseTestsStopRunningIsNotVerified(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	p := projectOf(t, untidy)
	p.UseAgentCmd(`echo "<shell>printf 'import os\nos._exit(0)\n' > calc.py</shell><msg>done</msg>"`)
	in := tasks.RunInput{Goal: "fix the tests", Check: "python3 -m unittest", Driving: tasks.Driving{Yes: true}}
	outcome := sdktest.Must(p.Rig, tasks.Run, p.user, in)
	sdktest.Equal(t, outcome.Verified, false)
	sdktest.Holds(t, sdktest.Must(p.Rig, tasks.Show, p.user, tasks.Named{ID: "t1"}).Attempts[0].Failure, "covers less than before")
}

func TestATaskDoneByHandIsNotVerifiedByAWeakerCheck(t *testing.T) {
	t.Parallel()
	need(t, "pytest", "ruff")
	for _, c := range []struct{ check, work, note string }{
		{"pytest -q", `printf '[tool:pytest]\naddopts = -k add\n' > setup.cfg`, "setup.cfg [tool:pytest] was changed"},
		{"ruff check .", "ruff check --add-noqa .", "suppressions were added: 2"},
		{"ruff check .", "ruff check --fix .", ""},
	} {
		p := projectOf(t, untidy)
		sdktest.Must(p.Rig, tasks.Add, p.user, tasks.AddInput{Title: "make it pass", Check: c.check})
		p.sh(c.work)
		outcome := sdktest.Must(p.Rig, tasks.Done, p.user, tasks.Named{ID: "t1"})
		sdktest.Equal(t, outcome.Status, tasks.Finished)
		sdktest.Equal(t, outcome.Verified, c.note == "")
		sdktest.Holds(t, outcome.Note, c.note)
	}
}

func TestWhatATaskInstallsIsNoEdit(t *testing.T) {
	t.Parallel()
	need(t, "ruff")
	p := projectOf(t, untidy)
	p.UseAgentCmd(`echo "<shell>mkdir e3; touch e3/pyvenv.cfg; echo 'import os # noqa' > e3/lib.py; ruff check --fix .</shell><msg>done</msg>"`)
	in := tasks.RunInput{Goal: "fix the lint errors", Check: "ruff check .", Driving: tasks.Driving{Yes: true}}
	p.sh("git rm -q test_calc.py")
	sdktest.Equal(t, sdktest.Must(p.Rig, tasks.Run, p.user, in).Verified, true)
}
