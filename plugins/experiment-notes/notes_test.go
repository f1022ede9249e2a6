package notes

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const experiments = "memory/experiments/experiments.jsonl"

var owner = sdktest.Owner

func TestMain(m *testing.M) {
	sdktest.Register(New(), neighbour())
	os.Exit(m.Run())
}

type rig struct{ *sdktest.Rig }

func newRig(t testing.TB) rig { return rig{sdktest.New(t, "")} }

func session(name string) sdk.Caller {
	caller := owner
	caller.Session = name
	caller.Run = name
	return caller
}

// ran reports a command as the entry does, and returns what the model is told.
func (r rig) ran(caller sdk.Caller, command string, exitCode int, output string) string {
	r.T.Helper()
	return r.report(caller, sdk.ToolResult{Command: command, Dir: "/project", ExitCode: exitCode, Output: output})
}

func (r rig) report(caller sdk.Caller, result sdk.ToolResult) string {
	r.T.Helper()
	return sdktest.Must(r.Rig, sdk.Op[sdk.ToolResult, sdk.Attachment]{Name: "event.tool_result"}, caller, result).Context
}

func (r rig) all(caller sdk.Caller) []api.Note {
	r.T.Helper()
	return sdktest.Must(r.Rig, api.Search, caller, api.SearchInput{Limit: 1000}).Results
}

func (r rig) log(in api.LogInput) {
	r.T.Helper()
	if in.Outcome == "" {
		in.Outcome = "failure"
	}
	sdktest.Must(r.Rig, api.Log, owner, in)
}

func tasks(notes []api.Note) (all []string) {
	for _, note := range notes {
		all = append(all, note.Task)
	}
	return all
}

func TestSharesItsFilesWithExpnote(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	theirs := "\uFEFF" + `{"id": "exp_0123456789ab", "timestamp": "2026-05-02T09:15:00+08:00", "task": "安装前端依赖", "outcome": "failure", ` +
		`"attempt": {"command": "npm ci", "description": "x"}, "result": {"error": "No Lockfile", "fix": "改用 pnpm"}, ` +
		`"tags": ["node", ""], "lesson": "先看锁文件"}` +
		"\r\n\r\n[1, 2]\n" + `{"id": "exp_torn", "ta`
	r.Write(experiments, theirs)
	r.log(api.LogInput{Task: "部署 <服务>", Outcome: "partial", Tags: "ops, node,"})
	added, ok := strings.CutPrefix(r.Stored(experiments), theirs+"\n")
	shape := `^\{"id":"exp_[0-9a-f]{12}","timestamp":"[-\dT:]+\.\d{6}\+08:00","task":"部署 <服务>","outcome":"partial",` +
		`"attempt":\{"command":"","description":"部署 <服务>"\},"result":\{"error":"","fix":""\},"tags":\["ops","node"\],"lesson":""\}\n$`
	if !ok || !regexp.MustCompile(shape).MatchString(added) {
		t.Errorf("appended %q", added)
	}
	sdktest.Must(r.Rig, api.Distill, owner, api.DistillInput{Tag: "node", Lesson: "统一用 pnpm"})
	sdktest.Holds(t, r.Stored("memory/experiments/lessons.jsonl"), `"tags":["node"],"lesson":"统一用 pnpm","source":"distilled"}`)

	sdktest.Equal(t, tasks(sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: "NODE"}).Results),
		[]string{"", "部署 <服务>", "安装前端依赖"})
	sdktest.Equal(t, tasks(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "给项目装一下依赖"}).Results),
		[]string{"安装前端依赖"})
	sdktest.Equal(t, len(sdktest.Must(r.Rig, api.Lessons, owner, api.LessonsInput{Tag: "node", Limit: 1}).Results), 2)
	stats := sdktest.Must(r.Rig, api.Stats, owner, sdk.None{})
	sdktest.Equal(t, []int{stats.Total, stats.Failure, stats.Partial, stats.Lessons}, []int{2, 1, 1, 2})
	sdktest.Equal(t, stats.Tags[0], api.TagCount{Tag: "node", Count: 2})
	sdktest.Holds(t, stats.Problems, "experiments.jsonl:3 ")
	sdktest.Holds(t, stats.Problems, "experiments.jsonl:4]")
	sdktest.Holds(t, r.ran(owner, "npm ci", 1, "npm error there is no lockfile in this folder"), "改用 pnpm")
}

func TestAFileOfManySlicesFollowsAppends(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var lines strings.Builder
	for i := range 3000 {
		line, _ := json.Marshal(api.Record{Task: fmt.Sprintf("task number%d %s", i, strings.Repeat("x", i%200)), Outcome: "success"})
		lines.WriteString(string(line) + "\n")
	}
	r.Write(experiments, lines.String())
	r.log(api.LogInput{Task: "the last"})
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Stats, owner, sdk.None{}).Total, 3001)
	sdktest.Equal(t, r.all(owner)[0].Task, "the last")
	sdktest.Holds(t, tasks(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "number1717"}).Results), "number1717")
}

const npmFailure = "npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type \"workspace:\": workspace:*\n" +
	"npm error A complete log of this run can be found in: /tmp/%d/debug.log"

func (r rig) learnPnpm() {
	first := session("first")
	r.Say(first, "帮我安装前端项目的依赖")
	r.Say(first, "好的，继续")
	sdktest.Equal(r.T, r.ran(first, "npm install", 1, fmt.Sprintf(npmFailure, 1)), "")
	r.ran(first, "ls -la", 0, "pnpm-lock.yaml")
	r.ran(first, "pnpm install", 0, "done")
}

func TestAFixReturnsWithItsError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.learnPnpm()
	sdktest.Equal(t, strings.Count(r.Stored(experiments), "\n"), 1)
	note := r.all(owner)[0]
	sdktest.Equal(t, []string{note.Task, note.Result.Fix, note.Project}, []string{"帮我安装前端项目的依赖", "pnpm install", "/project"})

	later := rig{sdktest.Open(t, r.Root, "")}
	sdktest.Holds(t, later.ran(session("second"), "npm install", 1, fmt.Sprintf(npmFailure, 2)), "What worked: pnpm install")
	later.ran(session("second"), "pnpm install", 0, "")
	note = r.all(owner)[0]
	sdktest.Equal(t, []int{len(r.all(owner)), note.Count, note.Helped}, []int{1, 2, 1})
	sdktest.Holds(t, later.Say(session("third"), "安装一下前端依赖").Context, "pnpm install")
	sdktest.Equal(t, later.Say(session("third"), "帮我写一首诗").Context, "")
	r.log(api.LogInput{Task: "ping the host", Lesson: "use -c 1"})
	sdktest.Equal(t, r.Say(owner, "ping").Context, "")

	proposal := sdktest.Must(r.Rig, api.Distill, owner, api.DistillInput{}).Proposals[0]
	sdktest.Holds(t, proposal.Lesson, "EUNSUPPORTEDPROTOCOL → pnpm install")
	sdktest.Equal(t, proposal.Evidence, []string{note.ID})
}

func TestNotesAreTheOwnersAndStayWithTheirAgent(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.learnPnpm()
	other, incognito := owner, owner
	other.Agent = "other"
	incognito.Incognito = true
	for _, caller := range []sdk.Caller{sdktest.Stranger, sdktest.OwnerInGroup, {}, other} {
		sdktest.Equal(t, r.ran(caller, "npm install", 1, fmt.Sprintf(npmFailure, 2)), "")
		sdktest.Equal(t, r.Say(caller, "安装前端项目的依赖").Context, "")
	}
	for _, caller := range []sdk.Caller{sdktest.Stranger, sdktest.OwnerInGroup, incognito} {
		r.ran(caller, "make", 2, "error: zebra")
		r.ran(caller, "make -B", 0, "")
		r.Say(caller, "不对，应该用 zebra")
		sdktest.Refused(r.Rig, sdk.Denied, api.Log, caller, api.LogInput{Task: "zebra", Outcome: "success"})
	}
	sdktest.Lacks(t, r.Stored("memory"), "zebra")
	sdktest.Must(r.Rig, api.Share, owner, api.IDInput{ID: r.all(owner)[0].ID})
	sdktest.Holds(t, r.ran(other, "npm install", 1, fmt.Sprintf(npmFailure, 2)), "pnpm install")
}

func TestOnlyEvidencePairsAFix(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		failed string
		then   []string
		fix    string
	}{
		{"python app.py", []string{"cat app.py", "pip install pyyaml", "python app.py"}, "pip install pyyaml"},
		{"./run.sh", []string{"chmod +x run.sh", "./run.sh"}, "chmod +x run.sh"},
		{"./run.sh", []string{"bash run.sh"}, "bash run.sh"},
		{"git push", []string{"git status", "git pull --rebase", "git push"}, "git pull --rebase"},
		{"git push", []string{"git push -u origin topic"}, "git push -u origin topic"},
		{"npm ci", []string{"npm install"}, "npm install"},
		{"go build ./...", []string{"edit main.go", "go build ./..."}, "edit main.go"},
		{"make", []string{"cd src && CC=clang make"}, "cd src && CC=clang make"},

		{"make build", []string{"ls", "echo ok", "git status"}, ""},
		{"make build", []string{"make build"}, ""},
		{"pytest", []string{"pytest --collect-only", "pytest --ignore=tests/a.py"}, ""},
		{"kubectl apply -f a", []string{"kubectl apply -f a --dry-run=client", "kubectl get pods", "kubectl apply -f a"}, ""},
		{"make", []string{"make clean"}, ""},
		{"make build", []string{"make build || true", "make --version"}, ""},
		{"go test ./a", []string{"go test ./b", "go test -run One ./a"}, ""},
		{"python app.py", []string{"python other.py", "chmod +x app.py"}, ""},
	} {
		r := newRig(t)
		r.ran(owner, c.failed, 1, "error: the widget is jammed")
		for _, command := range c.then {
			if file, ok := strings.CutPrefix(command, "edit "); ok {
				r.report(owner, sdk.ToolResult{Edited: file})
			} else {
				r.ran(owner, command, 0, "")
			}
		}
		sdktest.Must(r.Rig, sdk.Op[sdk.SessionEnd, sdk.None]{Name: "event.session_end"}, owner, sdk.SessionEnd{})
		r.Close()
		if notes := (rig{sdktest.Open(t, r.Root, "")}).all(owner); len(notes) != 1 || notes[0].Result.Fix != c.fix {
			t.Errorf("%s, then %q, gave %s", c.failed, c.then, r.Stored(experiments))
		}
	}
}

func TestAnAnswerOfNoIsNoFailure(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for range 3 {
		for _, command := range []string{
			"grep -r foo .", "ps aux | grep foo", "test -f x", "diff a b", "which foo", "cd src && grep foo a", "git diff --exit-code",
		} {
			sdktest.Equal(t, r.ran(owner, command, 1, ""), "")
		}
		r.ran(owner, "sleep 100", 130, "")
	}
	sdktest.Equal(t, len(r.all(owner)), 0)
}

func TestRepeatsAreOneNoteAndTheThirdSaysStop(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for i := range 4 {
		output := fmt.Sprintf("2026-05-02T09:1%d:00Z [pid %d] error: HTTP 401 for /tmp/tmp%d/a3f9c%d.json", i, 400+i, i*77, i)
		told := r.ran(owner, "deploy", 1, output)
		sdktest.Equal(t, strings.Contains(told, "change your approach"), i >= 2)
	}
	sdktest.Equal(t, r.ran(owner, "deploy", 1, "2026-05-02T09:15:00Z [pid 7] error: HTTP 404 for /tmp/x.json"), "")
	sdktest.Equal(t, []int{len(r.all(owner)), r.all(owner)[0].Count}, []int{1, 4})
	r.ran(owner, "login", 0, "")
	r.ran(owner, "deploy", 0, "")
	notes := r.all(owner)
	sdktest.Equal(t, []int{len(notes), notes[1].Count}, []int{2, 4})
	sdktest.Equal(t, notes[1].Result.Fix, "login")
}

func TestAFixThatKeepsFailingIsRetired(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.learnPnpm()
	id := r.all(owner)[0].ID
	for _, name := range []string{"a", "b"} {
		sdktest.Holds(t, r.ran(session(name), "npm install", 1, fmt.Sprintf(npmFailure, 2)), "pnpm install")
		r.ran(session(name), "pnpm install", 1, fmt.Sprintf(npmFailure, 2))
	}
	sdktest.Equal(t, r.ran(session("c"), "npm install", 1, fmt.Sprintf(npmFailure, 2)), "")
	sdktest.Must(r.Rig, api.Restore, owner, api.IDInput{ID: id})
	sdktest.Holds(t, r.ran(session("d"), "npm install", 1, fmt.Sprintf(npmFailure, 2)), "pnpm install")
}

func TestACorrectionBecomesALessonThatRisesWithSuccess(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for request, correction := range map[string]string{
		"安装这个项目的依赖":              "不对，应该用 pnpm",
		"Format the Python code": "No, use ruff, not black.",
	} {
		r.Say(owner, request)
		sdktest.Equal(t, r.Say(owner, correction).Handled, false)
	}
	r.Say(owner, "不对，应该用哪个？")
	sdktest.Equal(t, len(sdktest.Must(r.Rig, api.Lessons, owner, api.LessonsInput{}).Results), 2)
	sdktest.Holds(t, r.Say(session("next"), "Please format my Python code").Context, "use ruff")
	sdktest.Holds(t, r.Say(session("next"), "把项目依赖安装一下").Context, "应该用 pnpm")
	r.ran(session("next"), "pnpm install", 0, "")
	r.Say(session("next"), "谢谢")
	for _, lesson := range sdktest.Must(r.Rig, api.Lessons, owner, api.LessonsInput{}).Results {
		sdktest.Equal(t, lesson.Helped == 1, lesson.Lesson == "应该用 pnpm")
	}
}

func TestACorrectionOfAFactIsKeptWholeOnTheRequestBeforeIt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Say(session("with no request"), "你记错了，是周三")
	r.Say(owner, "统计一下仓库的库存")
	r.Say(owner, "不对，我说的是北京的仓库")
	r.Say(owner, "No, don't run it.")
	lessons := sdktest.Must(r.Rig, api.Lessons, owner, api.LessonsInput{}).Results
	sdktest.Equal(t, tasks(lessons), []string{"统计一下仓库的库存"})
	sdktest.Equal(t, r.lessonTexts(), []string{"不对，我说的是北京的仓库"})
}

func TestSecretsReachNoFile(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	command := "curl -H 'Authorization: Bearer fake0token9' https://me:hunter22@example.test/"
	r.Say(owner, "try it with password=hunter22")
	r.ran(owner, command, 22, "error: keyboard tokenizer rejected Bearer fake0token9")
	r.ran(owner, "export API_KEY=hunter22; "+"setup", 0, "")
	r.ran(owner, command, 0, "")
	r.log(api.LogInput{Task: "t", Cmd: command})
	sdktest.Lacks(t, r.Stored(""), "fake0token9")
	sdktest.Lacks(t, r.Stored(""), "hunter22")
	sdktest.Holds(t, r.Stored(experiments), "keyboard tokenizer")
}

func TestPruneLeavesTheSharedFilesAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Write(experiments, `{"id": "old", "timestamp": "2020-01-01T00:00:00+08:00", "task": "old"}`+"\n")
	r.log(api.LogInput{Task: "new"})
	before := r.Stored("memory")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Prune, owner, api.PruneInput{DryRun: true}).Retired, 1)
	sdktest.Equal(t, len(r.all(owner)), 2)
	sdktest.Must(r.Rig, api.Prune, owner, api.PruneInput{})
	sdktest.Equal(t, tasks(r.all(owner)), []string{"new"})
	sdktest.Equal(t, r.Stored("memory"), before)
}
