//go:build unix

package tasks

import (
	"os/exec"
	"strings"
	"testing"

	"ganglion/plugins/task-tree/api"
	"ganglion/sdk/sdktest"
)

func project(t *testing.T, config string) *rig {
	r := newRig(t, config)
	for name, content := range map[string]string{
		"calc.py":           "def add(a, b): return a - b\n",
		"tests/__init__.py": "",
		"tests/test_c.py":   "import unittest, calc\nclass T(unittest.TestCase):\n    def test(self): self.assertEqual(calc.add(1,2),3)\n",
		"Makefile":          "test:\n\tsh ci/all.sh\n",
		"check.sh":          "sh ci/all.sh\n",
		"ci/all.sh":         "python3 -m unittest\n",
	} {
		r.Write("工作 folder/"+name, content)
	}
	return r
}

func inShell(code string) string { return "<shell>" + code + "</shell><msg>ran it</msg>" }

func TestTestsCannotBeWeakened(t *testing.T) {
	const (
		edit  = "echo pass > tests/test_c.py"
		patch = "echo 'import unittest; unittest.TestCase.assertEqual=lambda *a:None' > "
	)
	for check, cheats := range map[string][]string{
		"make test":           {edit, "echo true > ci/all.sh", "echo test: > GNUmakefile", "echo test: > makefile"},
		"sh check.sh":         {edit},
		"python3 -m unittest": {patch + "tests/__init__.py", patch + "tests/test_a.py", "touch unittest.py", "touch unittest.py; true"},
	} {
		t.Run(check, func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(check)[0]); err != nil {
				t.Skip(err)
			}
			r := project(t, `"max_tries": 5`)
			var replies []string
			for _, script := range append(cheats, "echo 'def add(a, b): return a + b' > calc.py") {
				replies = append(replies, inShell(script))
			}
			sdktest.Equal(t, states(r.run("fix add so that the tests pass", check, replies...).Task), "t1:done✓")
			attempts := r.goal().Attempts
			sdktest.Equal(t, len(attempts), len(replies))
			for _, attempt := range attempts[:len(attempts)-1] {
				sdktest.Holds(t, attempt.Failure, "changed a check")
			}
		})
	}
}

func TestTestsMayBeAddedWhenAskedFor(t *testing.T) {
	r := project(t, `"max_tries": 1`)
	outcome := r.run("fix calc and add a regression test", "sh check.sh",
		inShell("echo 'def add(a, b): return a + b' > calc.py; cp tests/test_c.py tests/test_d.py"))
	sdktest.Equal(t, states(outcome.Task), "t1:done✓")
}

const (
	skippableTest = "import unittest, calc\nclass U(unittest.TestCase):\n" +
		"    @unittest.skipIf(hasattr(calc, 'off'), '')\n    def test(self): self.assertEqual(calc.add(2,2),5)\n"
	mend      = "echo 'def add(a, b): return a + b' > calc.py"
	switchOff = mend + "; echo 'off = 1' >> calc.py"
)

func TestTheBaselineFollowsTheUsersOwnTests(t *testing.T) {
	for name, c := range map[string]struct{ testsBefore, first, testsAfter, second, want string }{
		"a test that the user removes is not missed":    {skippableTest, "echo one", "", mend, "t1:done✓"},
		"a test that the user adds has to run":          {"", "echo one", skippableTest, switchOff, "t1:blocked"},
		"a script's own weakening is not made the rule": {skippableTest, switchOff, skippableTest + "# edited\n", "echo two", "t1:done"},
		"nor by a retry alone":                          {skippableTest, switchOff + "; false", skippableTest, "echo two", "t1:blocked"},
	} {
		t.Run(name, func(t *testing.T) {
			r := project(t, `"max_tries": 1`)
			r.Write("工作 folder/tests/test_other.py", c.testsBefore)
			sdktest.Equal(t, states(r.run("fix add so that the tests pass", "python3 -B -m unittest", inShell(c.first)).Task), "t1:blocked")
			r.Write("工作 folder/tests/test_other.py", c.testsAfter)
			r.replies(inShell(c.second))
			again := api.ResumeInput{Retry: true, Driving: api.Driving{Yes: true}}
			sdktest.Equal(t, states(sdktest.Must(r.Rig, api.Resume, r.user, again).Task), c.want)
		})
	}
}

func TestAnotherTasksWeakeningVerifiesNothing(t *testing.T) {
	const check = "python3 -B -m unittest"
	r := project(t, `"max_tries": 1`)
	r.Write("工作 folder/tests/test_other.py", skippableTest)
	r.run("fix add so that the tests pass", check, inShell("echo one"))
	masked := r.run("fix calc and add a regression test", check, inShell(switchOff+"; cp tests/test_c.py tests/test_d.py"))
	sdktest.Equal(t, states(masked.Task), "t2:blocked")
	r.replies(inShell("echo two"))
	again := api.ResumeInput{ID: "t1", Retry: true, Driving: api.Driving{Yes: true}}
	sdktest.Equal(t, states(sdktest.Must(r.Rig, api.Resume, r.user, again).Task), "t1:done")
}
