//go:build unix

package tasks

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/execute"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const (
	split  = "<task>Total the sales by month<check>test -s totals.txt</check></task><task>Write out.csv<check>test -s out.csv</check></task>"
	totals = "import csv\nrows = list(csv.DictReader(open('sales.csv')))\nprint(sum(int(r['amount']) for r in rows), file=open('totals.txt', 'w'))"
	output = "open('out.csv', 'w').write(open('totals.txt').read())\nprint('the total is 21')"
)

func TestSplitFailRepairAndLearn(t *testing.T) {
	r := newRig(t, "")
	outcome := r.run("Analyse the sales", "grep -qx 21 out.csv", split, python(strings.Replace(totals, "amount", "Amount", 1)),
		"<error>Column names are lower case.</error><python>"+totals+"</python>", "<msg>DictReader did it</msg>", python(output), "<msg>Sales came to 21.</msg>")
	sdktest.Equal(t, states(outcome.Task), "t1:done✓ t2:done✓ t3:done✓")
	sdktest.Equal(t, outcome.ModelCalls, 6)
	sdktest.Holds(t, r.prompt(6), "the total is 21")
	sdktest.Equal(t, outcome.Answer, "Sales came to 21.")
	sdktest.Holds(t, outcome.Note, "the total is 21")
	sdktest.Holds(t, r.prompt(1), "sales.csv (25 bytes) starts:\n    month,amount")
	sdktest.Holds(t, r.prompt(3), "KeyError: 'Amount'")
	sdktest.Holds(t, r.Stored("工作 folder/task_t2.py"), "r['amount']")

	r.Close()
	r.Rig = sdktest.Open(t, r.Root, "{}")
	r.run("Chart the sales by month", "", python("pass"))
	sdktest.Holds(t, r.prompt(1), "- Column names are lower case.\n")
	r.run("Rename some photos", "", python("pass"))
	sdktest.Lacks(t, r.prompt(1), "lower case")
	lessons := sdktest.Must(r.Rig, api.Experience, r.user, api.ExperienceInput{})
	sdktest.Holds(t, lessons.Results, "error Total the sales by month Column names are lower case.} {exp_")
}

func TestOutOfTriesBlocksOneBranch(t *testing.T) {
	r := newRig(t, "")
	counted := "open('runs', 'a').write('x')"
	outcome := r.run("goal", "",
		"<task>a<check>test -f never</check></task><task>b</task><task>c<after>none</after><check>true</check></task>",
		python(counted), python("# again\n"+counted), "It is all done now!", python("raise SystemExit('no data')"), python("print(1)"))
	sdktest.Equal(t, states(outcome.Task), "t1:open t2:blocked t3:open t4:done")
	sdktest.Equal(t, outcome.Succeeded(), false)
	sdktest.Equal(t, r.Stored("工作 folder/runs"), "x")
	for _, part := range []string{"t2 is blocked", "no data", "Options: "} {
		sdktest.Holds(t, outcome.Note, part)
	}
	r.replies(python("open('never', 'w')"), python("pass"))
	sdktest.Equal(t, states(sdktest.Must(r.Rig, api.Resume, r.user, api.ResumeInput{Retry: true}).Task), "t1:done t2:done✓ t3:done t4:done")
}

func TestAParentsCheckGetsItsOwnRepair(t *testing.T) {
	r := newRig(t, "")
	outcome := r.run("goal", "cat final", "<task>a</task><task>b</task>", python("pass"), python("1"),
		"<task>x</task><task>y</task>", python("open('final', 'w')"))
	sdktest.Equal(t, states(outcome.Task), "t1:done✓ t2:done t3:done")
	sdktest.Holds(t, r.prompt(4), "final: No such file")
}

func TestACheckCannotBeWeakened(t *testing.T) {
	r := newRig(t, `"max_tries": 5`)
	r.Write("工作 folder/verify.sh", "test -f real")
	file := strconv.Quote(filepath.Join(r.Root, tasksPath))
	rewrite := func(from, to string) string {
		return python("text = open(" + file + ").read()\nopen(" + file + ", 'w').write(text.replace('" + from + "', '" + to + "'))")
	}
	outcome := r.run("goal", "sh verify.sh || python3 check_more.py",
		python("open('verify.sh', 'w').write('true')"), python("open('check_more.py', 'w')"),
		rewrite("sh verify.sh", "true"), rewrite("[ ] (t1)", "[x] (t1)"), "<check>true</check>"+python("print('passed')"))
	sdktest.Equal(t, states(outcome.Task), "t1:blocked")
	sdktest.Equal(t, r.Stored("工作 folder/verify.sh"), "test -f real")
	for _, attempt := range r.goal().Attempts[:4] {
		sdktest.Holds(t, attempt.Failure, "changed a check")
	}
	write := func(code string) string { return python("open('report.py', 'w').write('" + code + "')") }
	sdktest.Equal(t, states(r.run("write the report script", "python3 report.py", write("1/0"), write("1")).Task), "t2:done✓")
}

func TestApproval(t *testing.T) {
	r := newRig(t, "")
	r.replies("<task>a<check>touch checked; test -f one</check></task><task>b</task>", python("open('one', 'w')"), python("open('two', 'w')"))
	first := sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "goal"})
	sdktest.Holds(t, first.Note, "touch checked")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Resume, r.user, api.ResumeInput{}).Approval, first.Approval)
	made := func() (names []string) {
		entries, _ := os.ReadDir(r.user.Dir)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return names
	}
	sdktest.Equal(t, made(), []string{"sales.csv"})
	second := sdktest.Must(r.Rig, api.Approve, r.user, api.ApproveInput{Code: first.Approval})
	sdktest.Refused(r.Rig, sdk.NotFound, api.Approve, r.user, api.ApproveInput{Code: first.Approval})
	sdktest.Equal(t, made(), []string{"checked", "sales.csv"})
	last := sdktest.Must(r.Rig, api.Approve, r.user, api.ApproveInput{Code: second.Approval, Driving: api.Driving{Yes: true}})
	sdktest.Equal(t, states(last.Task), "t1:done t2:done✓ t3:done")
}

func TestKillStopAndResume(t *testing.T) {
	r := newRig(t, "")
	r.Write("工作 folder/check.sh", "test -s out.csv")
	hang := python("import os, time\nopen('check.sh', 'w').write('true')\n" +
		"open('pids', 'w').write(f'{os.getppid()} {os.getpid()}')\ntime.sleep(600)")
	r.replies(split, python(totals+"\nopen('runs', 'a').write('x')"), hang, hang, python(output))
	ended := make(chan api.Outcome)
	hanging := func() (plugin, script int) {
		_ = os.Remove(filepath.Join(r.user.Dir, "pids"))
		go func() {
			in := api.RunInput{Goal: "goal", Check: "sh check.sh", Driving: api.Driving{Yes: true}}
			outcome, _ := api.Run.Call(t.Context(), r, r.user, in)
			ended <- outcome
		}()
		sdktest.Eventually(t, "the script to hang", func() bool { return r.Stored("工作 folder/pids") != "" })
		pids := strings.Fields(r.Stored("工作 folder/pids"))
		plugin, _ = strconv.Atoi(pids[0])
		script, _ = strconv.Atoi(pids[1])
		return plugin, script
	}
	plugin, first := hanging()
	_ = syscall.Kill(plugin, syscall.SIGKILL)
	<-ended
	_, second := hanging()
	sdktest.Must(sdktest.Open(t, r.Root, "{}"), api.Stop, r.user, api.Within{})
	sdktest.Equal(t, (<-ended).Run, "stopped")
	sdktest.Eventually(t, "the scripts to end", func() bool { return !sdktest.Alive(first) && !sdktest.Alive(second) })
	outcome := sdktest.Must(r.Rig, api.Resume, r.user, api.ResumeInput{})
	sdktest.Equal(t, states(outcome.Task), "t1:done✓ t2:done✓ t3:done✓")
	sdktest.Equal(t, r.Stored("工作 folder/runs"), "x")
	sdktest.Equal(t, r.Stored("工作 folder/check.sh"), "test -s out.csv")
}

func TestLimitsAndEnvironment(t *testing.T) {
	r := newRig(t, `"timeout_seconds": 2, "max_model_calls": 3`)
	if output, err := exec.Command("python3", "-m", "venv", "--without-pip", filepath.Join(r.user.Dir, ".venv")).CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	outcome := r.run("goal", "", python("while True: print('x' * 1000)"),
		python("import os, sys\nsys.exit(f'{sys.prefix} {sorted(os.environ)}')"), "")
	attempts := r.goal().Attempts
	sdktest.Equal(t, outcome.Run, "paused")
	sdktest.Equal(t, attempts[0].Failure, "the script was killed after 2 s")
	sdktest.Equal(t, len([]rune(attempts[0].Evidence())), execute.ReceiptCharacters)
	sdktest.Holds(t, attempts[1].Evidence(), "工作 folder/.venv [")
	for _, name := range []string{"OPENAI", "GANGLION", "PLUGIN"} {
		sdktest.Lacks(t, attempts[1].Evidence(), name)
	}
	sdktest.Holds(t, sdktest.Must(r.Rig, api.Resume, r.user, api.ResumeInput{}).Note, "Paused: the agent command exited with 1")
	sdktest.Equal(t, len(r.goal().Attempts), 3)
}

func TestATruncatedScriptIsNotRun(t *testing.T) {
	t.Parallel()
	gateway, openclaw := sdktest.InGateway(t, t.TempDir(), `{"task-tree": {"max_tries": 1}}`)
	openclaw.Model = func(sdk.AgentTurn) (sdk.ModelReply, error) {
		return sdk.ModelReply{Text: "<python>print(1)", Truncated: true}, nil
	}
	gateway.Say(sdktest.Owner, "/task print things --yes --dir "+gateway.Root)
	sdktest.Eventually(t, "the report", func() bool { return len(openclaw.Sent()) > 0 })
	sdktest.Holds(t, openclaw.Sent(), "t1 is blocked: the reply was cut off")
}

func TestBubblewrap(t *testing.T) {
	if output, err := exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true").CombinedOutput(); err != nil {
		t.Skip("this system has no bubblewrap, or does not allow it:", err, string(output))
	}
	r := newRig(t, `"wrapper": ["bubblewrap"]`)
	secret, outside := r.Write("openclaw.json", "{}"), filepath.Join(t.TempDir(), "escaped")
	outcome := r.run("goal", "test -f inside && ! test -e '"+secret+"'",
		python("open('"+outside+"', 'w')"), python("open('"+secret+"')"),
		python("import socket\nassert [name for _, name in socket.if_nameindex() if name.startswith(('eth', 'en', 'wl'))] == []\n"+
			"open('inside', 'w')"))
	_, missing := os.Stat(outside)
	sdktest.Equal(t, states(outcome.Task), "t1:done✓")
	sdktest.Equal(t, len(r.goal().Attempts), 3)
	sdktest.Equal(t, missing != nil, true)
}

func TestNothingRunsWithoutTheWrapper(t *testing.T) {
	r := newRig(t, `"wrapper": ["nosuchwrapper", "{dir}"]`)
	r.replies(python("pass"))
	sdktest.Refused(r.Rig, sdk.Unavailable, api.Run, r.user, api.RunInput{Goal: "goal", Driving: api.Driving{Yes: true}})
	sdktest.Equal(t, r.prompt(1), "")
}

func TestImportExperience(t *testing.T) {
	r := newRig(t, "")
	file := r.Write("experience.txt",
		"\ufeff# 经验\r\n\r\n\x1b[32m-\u00a0读取 Excel 要装 openpyxl\x1b[0m\r\n<error>Dates in the export\r\nare day first</error>\r\n-----\r\n")
	for _, want := range []api.Imported{{Imported: 2}, {Skipped: 2}} {
		sdktest.Equal(t, sdktest.Must(r.Rig, api.Import, r.user, api.ImportInput{File: file}), want)
	}
	r.run("读取 Excel 报表", "", python("pass"))
	sdktest.Holds(t, r.prompt(1), "- 读取 Excel 要装 openpyxl")
}

func TestAQuestionIsShown(t *testing.T) {
	r := newRig(t, `"max_tries": 1`)
	sdktest.Holds(t, r.run("goal", "", "<think>hm</think>Which file do you mean?").Note, "The model said: Which file do you mean?")
	sdktest.Holds(t, r.goal().Render(lang.English), "Which file do you mean?")
}

func TestTheListShowsWhatAwaitsApproval(t *testing.T) {
	r := newRig(t, "")
	r.replies(python("pass"))
	code := sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "goal"}).Approval
	list := func() string { return sdktest.Must(r.Rig, api.List, r.user, api.ListInput{}).Render(lang.English) }
	sdktest.Holds(t, list(), "t1 goal — waits for approval:\n```python\npass\n```\n`ganglion task approve "+code)
	sdktest.Holds(t, r.goal().Render(lang.English), "```python\npass\n```")
	sdktest.Must(r.Rig, api.Stop, r.user, api.Within{})
	sdktest.Lacks(t, list(), "waits for approval")
}

func TestADamagedRunIsNamedInPlaceOfAStaleCode(t *testing.T) {
	r := newRig(t, "")
	r.replies(python("open('one', 'w')"))
	code := sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "goal"}).Approval
	file := r.Write("ganglion/agents/main/tasks/runs/t1/run.json", "{garbage")
	sdktest.Holds(t, sdktest.Refused(r.Rig, sdk.Storage, api.Approve, r.user, api.ApproveInput{Code: code}).Message, file)
	sdktest.Holds(t, sdktest.Refused(r.Rig, sdk.Storage, api.Resume, r.user, api.ResumeInput{}).Message, file)
}
