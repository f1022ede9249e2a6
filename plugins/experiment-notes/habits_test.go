package notes

import (
	"fmt"
	"strings"
	"testing"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const noYAML = "Traceback (most recent call last):\n  File \"/project/app.py\", line 1, in <module>\n    import yaml\nModuleNotFoundError: No module named 'yaml'\n"

func (r rig) fixes() (all []string) {
	for _, note := range r.all(owner) {
		if note.Result.Fix != "" {
			all = append(all, note.Result.Fix)
		}
	}
	return all
}

func (r rig) learnYAML() {
	r.ran(session("first"), "python3 app.py", 1, noYAML)
	r.ran(session("first"), "pip install pyyaml", 0, "")
	r.ran(session("first"), "python3 app.py", 0, "")
}

func TestAnErrorIsSeenBehindWhateverHidesItsExitCode(t *testing.T) {
	t.Parallel()
	for line, after := range map[string]string{
		"python3 app.py 2>&1 | tail -20":                      "",
		"python3 app.py 2>&1 | head":                          "",
		`python3 app.py; echo "exit=$?"`:                      "exit=1\n",
		"python3 app.py; echo done":                           "done\n",
		"python3 app.py > run.log 2>&1; tail run.log":         "",
		"cd /project && ls && (python3 app.py || true) | cat": "",
		`bash -lc 'python3 app.py 2>&1 | tee /tmp/o'`:         "",
	} {
		known := newRig(t)
		known.learnYAML()
		sdktest.Holds(t, line+known.ran(owner, line, 0, noYAML+after), "What worked: pip install pyyaml")

		fresh := newRig(t)
		fresh.ran(owner, line, 0, noYAML+after)
		fresh.ran(owner, "pip install pyyaml 2>&1 | tail -1", 0, "Successfully installed pyyaml\n")
		fresh.ran(owner, line, 0, "ready\n"+strings.Replace(after, "=1", "=0", 1))
		sdktest.Equal(t, append(fresh.fixes(), line), []string{"pip install pyyaml", line})
	}
}

func TestReadingAnErrorIsNoFailure(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.learnYAML()
	for _, line := range []string{"cat old.log", "tail -50 app.log | grep -B3 Error", "docker logs web 2>&1 | tail", "make | tail -1; cat logs/night.log", "git show"} {
		sdktest.Equal(t, r.ran(owner, line, 0, noYAML), "")
	}
	sdktest.Equal(t, r.ran(owner, "make 2>&1 | tail", 0, "a.c:1:2: warning: error is unused\nok test_error_handling\n0 errors, 0 failed\n"), "")
	sdktest.Equal(t, r.all(owner)[0].Count, 1)
	sdktest.Equal(t, r.Stored("ganglion/notes/open"), "")
}

func TestATailShowsOnlyTheEndOfAKnownError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	const start = "error: cannot build the wheel\nerror: subprocess exited badly\n"
	end := func(header string) string { return "x.c:1:2: fatal error: " + header + ": No such file or directory\n" }
	r.ran(owner, "pip install lxml", 1, start+end("libxml.h"))
	r.ran(owner, "apt install -y libxml2-dev && pip install lxml", 0, "")
	sdktest.Holds(t, r.ran(session("a"), "pip install lxml 2>&1 | tail -1", 0, end("libxml.h")), "apt install -y libxml2-dev")
	sdktest.Equal(t, r.ran(session("b"), "pip install lxml 2>&1 | tail -1", 0, end("zlib.h")), "")
}

func TestOnlyWhatMendedItIsTheFix(t *testing.T) {
	t.Parallel()
	// A line that ends in ! fails as before.
	for want, then := range map[string][]string{
		"pip install a":              {"python3 -c 'import a'", "pytest -q", "echo tried >> NOTES.md", "cp a a.bak", "pip install a", "git add .", "make"},
		"pip install b":              {"pip install a", "make!", "pip install b; make 2>&1 | tail"},
		"pip install c":              {"pip install a", "pip uninstall -y a", "pip install c", "make -s"},
		"edit src/a.c: s/ptr/p/":     {"cat > /tmp/t.c <<E\nint x;\nE", "echo x >> b.c", "git checkout -- b.c", "sed -i 's/ptr/p/' src/a.c && make"},
		"grep ^A= sample >> .env":    {"git log | head", "grep ^A= sample >> .env && make 2>&1 | grep -E '^(ok|error)'"},
		"edit .env: append A=1":      {"echo A=1 >> .env", "make"},
		"export CC=clang":            {"export CC=clang; make"},
		"edit config.mk: LIBS = -lm": {"cat > config.mk <<'E'\nLIBS = -lm\nE\nmake"},

		"":  {"echo notes > README.md", "make"},
		" ": {"make -k"}, "  ": {"SKIP_CHECKS=1 make"}, "   ": {"rm .git/hooks/pre-commit", "make"},
		"    ": {"sed -i 's/$/ # noqa/' a.py", "make"}, "     ": {"pip install a", "make > /dev/null 2>&1 || true"},
		"      ": {"pip install a", "make 2>&1 | grep ok"},
	} {
		r := newRig(t)
		const jammed = "error: the widget is jammed\n"
		r.ran(owner, "make", 2, jammed)
		for _, line := range then {
			if line, fails := strings.CutSuffix(line, "!"); fails {
				r.ran(owner, line, 2, jammed)
			} else {
				r.ran(owner, line, 0, "")
			}
		}
		if got := strings.Join(r.fixes(), ""); got != strings.TrimSpace(want) {
			t.Errorf("%q gave %q, and should give %q", then, got, want)
		}
	}
}

func TestSwitchingACheckOffIsNoFix(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for i, pair := range [][2]string{
		{"git commit -m x", "git commit --no-verify -m x"}, {"git commit -m x", "git commit -nm x"}, {"git commit -m x", "HUSKY=0 git commit -m x"},
		{"mvn package", "mvn package -DskipTests"}, {"git push", "git push -f"}, {"npm ci", "npm ci --force"}, {"curl -s a.test", "curl -sk a.test"},
		{"git clone a", "git config http.sslVerify false && git clone a"}, {"pip install a", "pip install a --trusted-host a.test"},
	} {
		r.ran(session(fmt.Sprint(i)), pair[0], 1, fmt.Sprintf("error: check E%d00 failed", i+1))
		r.ran(session(fmt.Sprint(i)), pair[1], 0, "")
	}
	sdktest.Equal(t, r.fixes(), nil)

	r.Write(experiments, `{"id":"old","task":"t","agent":"main","attempt":{"command":"git push"},"result":{"error":"error: the hook declined it","fix":"git push --no-verify"}}`+"\n")
	sdktest.Equal(t, r.ran(owner, "git push", 1, "error: the hook declined it"), "")
}

func TestANoteIsCreditedOnlyWhenItsFixIsUsed(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.learnYAML()
	for _, tried := range []string{"touch yaml.txt", "pip install pyyaml"} {
		r.ran(session(tried), "python3 app.py", 1, noYAML)
		r.ran(session(tried), tried+" && python3 app.py", map[bool]int{true: 1}[tried[0] == 't'], map[bool]string{true: noYAML}[tried[0] == 't'])
	}
	r.ran(owner, "python3 app.py", 1, noYAML)
	r.ran(owner, "source .venv/bin/activate && python3 app.py", 0, "")
	notes := r.all(owner)
	sdktest.Equal(t, r.fixes(), []string{"source .venv/bin/activate", "pip install pyyaml"})
	sdktest.Equal(t, []int{notes[1].Helped, notes[1].Failed}, []int{1, 0})
}

func TestACodeFixSaysWhatChangedAndStaysWithItsProject(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Write("shop/.git/HEAD", "")
	const broken = "TypeError: unsupported operand for the total"
	in := func(dir string) string {
		return r.report(session(dir), sdk.ToolResult{Command: "python3 app.py", Dir: r.Root + dir, ExitCode: 1, Output: broken})
	}
	in("/shop")
	r.report(session("/shop"), sdk.ToolResult{Edited: r.Root + "/shop/cart.py", Dir: r.Root, Change: "-price\n+int(price)"})
	r.report(session("/shop"), sdk.ToolResult{Command: "cd shop && python3 app.py", Dir: r.Root})
	sdktest.Holds(t, in("/shop/sub"), "What worked: edit cart.py: -price +int(price)")
	sdktest.Equal(t, in("/blog"), "")
}

func TestObservePairsAcrossProcesses(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	observe := func(in api.ObserveInput) string {
		r := sdktest.Open(t, root, "")
		defer r.Close()
		return sdktest.Must(r, api.Observe, sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI, Dir: "/project"}, in).Hint
	}
	sdktest.Equal(t, observe(api.ObserveInput{Cmd: "python3 app.py", ExitCode: new(1), Output: noYAML}), "")
	observe(api.ObserveInput{Cmd: "npm install", ExitCode: new(0), Session: "another"})
	observe(api.ObserveInput{Cmd: "pip install pyyaml", ExitCode: new(0)})
	observe(api.ObserveInput{Cmd: "python3 app.py", Output: "ready"})
	sdktest.Holds(t, observe(api.ObserveInput{Cmd: "python3 job.py", Output: noYAML}), "What worked: pip install pyyaml (")
}

func TestABackgroundCommandOfWhichOnlyAFragmentIsSeen(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	const whole = "added 12 packages\nnpm error code EBADPLATFORM\nnpm error notsup Unsupported platform for fsevents@2.3.3: wanted darwin but found linux here\n"
	r.report(owner, sdk.ToolResult{Command: "npm ci", Running: true})
	r.report(owner, sdk.ToolResult{Command: "npm ci", ExitCode: 1, Fragment: true, Output: strings.ReplaceAll(whole[4:120], "\n", " ") + "…"})
	r.report(owner, sdk.ToolResult{Command: "npm pkg delete dependencies.fsevents", Running: true})
	r.report(owner, sdk.ToolResult{Command: "npm ci"})
	sdktest.Holds(t, r.ran(session("a"), "npm ci 2>&1 | tail", 0, whole), "npm pkg delete")
	sdktest.Equal(t, r.ran(session("b"), "npm ci 2>&1 | tail", 0, "npm error code EUSAGE\nnpm error there is no lock file"), "")
}

func TestDoctorSaysWhatIsLostWithoutExitCodes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.report(sdktest.Stranger, sdk.ToolResult{Command: "ls", NoExitCode: true})
	sdktest.Holds(t, sdktest.Must(r.Rig, sdk.Op[sdk.None, any]{Name: "doctor"}, owner, sdk.None{}), "no exit code")
}

func TestASearchTakesAPastedErrorAndCoversLessonsAndRetiredNotes(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.learnYAML()
	r.log(api.LogInput{Task: "other", Error: "ModuleNotFoundError: No module named 'toml'"})
	sdktest.Must(r.Rig, api.Distill, owner, api.DistillInput{Lesson: "On ModuleNotFoundError, activate the venv first"})
	for _, name := range []string{"a", "b"} {
		r.ran(session(name), "python3 app.py", 1, noYAML)
		r.ran(session(name), "pip install pyyaml; python3 app.py", 1, noYAML)
	}
	pasted := "$ python3 main.py\r\n" + strings.ReplaceAll(strings.ReplaceAll(noYAML, "/project/app", "/srv/main"), "\n", "\r\n")
	found := sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: pasted}).Render(lang.English)
	sdktest.Holds(t, found, "Found 2", "(retired)", "Fix: pip install pyyaml", "(lesson)")
}
