package platforms

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheMainJob(t *testing.T) {
	m := newMachine(t)
	m.says("已记住：我对花生过敏", "say", "记住 我对花生过敏")
	m.says("encrypted", "say", "Remember that my bank PIN is 4417")
	m.says("花生", "say", "你还记得我对什么过敏吗")
	m.says("4417", "memory", "search", "bank PIN")
	m.says("已忘记", "say", "忘记 我对花生过敏")
	if found := m.says("bank PIN", "memory", "export"); strings.Contains(found, "花生") {
		t.Error(found)
	}
}

func TestChecksRunInTheShell(t *testing.T) {
	m := newMachine(t)
	m.says("t1", "task", "add", "Release", "--check", "helper exit 3")
	m.says("exited with 3…退出 3", "task", "done", "t1")
	check := `test -f cost && echo "汉字 $(cat cost)"`
	if isWindows {
		check = `if (-not (Test-Path cost)) { exit 1 }; Write-Output "汉字 $(Get-Content cost)"`
	}
	m.says("", "task", "edit", "t1", "--check", check)
	m.says("", "task", "done", "t1")
	m.says("汉字 100", "task", "show", "t1")
}

func TestTheHelpsExamplesWork(t *testing.T) {
	m := newMachine(t)
	check := regexp.MustCompile(`--check "([^"]*report.pdf[^"]*)"`).FindStringSubmatch(m.says("", "task", "add", "--help"))[1]
	m.says("t1", "task", "add", "Publish the report", "--check", check)
	write(filepath.Join(m.dir, "report.pdf"), "")
	m.says("exited with 1", "task", "done", "t1")
	write(filepath.Join(m.dir, "report.pdf"), "%PDF")
	m.says("", "task", "done", "t1")
	// PowerShell leaves the ~ to the program.
	m.says("", "backup", "~/ganglion.tar.gz")
	must(os.Stat(filepath.Join(m.state, "..", "ganglion.tar.gz")))
}

func TestJobs(t *testing.T) {
	m := newMachine(t)
	m.says("", "heartbeat", "add", "备份", "--schedule", "1h", "--command", "helper exit 0", "--check", "helper exit 0")
	m.says("", "heartbeat", "add", "坏的", "--schedule", "1h", "--command", "helper exit 7")
	m.says("坏的", "heartbeat", "tick", "--now", "2099-01-01T12:00:00")
	m.says(`退出 0…"exit_code":7`, "heartbeat", "history", "--json")
}

func TestSetupsFiles(t *testing.T) {
	m := newMachine(t)
	const before = `{"agents":{"defaults":{"sandbox":{"mode":"all"}}}}`
	config := write(filepath.Join(m.state, "openclaw.json"), before)
	release := filepath.Join(m.dir, "发布 包")
	write(filepath.Join(release, "release.json"), `{"version": "1.0.0", "binaries": {"darwin-x64": ""}}`)
	write(filepath.Join(release, "bin", "darwin-x64.br"), "")
	m.env = append(m.env, "GANGLION_PACKAGE="+release)
	m.says("tools.sandbox.tools.alsoAllow…Ready", "setup", "--yes")
	if left, err := os.ReadDir(filepath.Join(m.state, "extensions", "ganglion", "bin")); err != nil || len(left) > 0 {
		t.Error(left, err)
	}
	m.says("Nothing needs changing", "setup", "--yes")
	m.says("已记住", "say", "记住 车位是 B2-117")
	m.says("", "setup", "--uninstall", "--yes")
	if after := string(must(os.ReadFile(config))); after != before {
		t.Error(after)
	}
	m.says("B2-117", "memory", "search", "车位")
}

func TestALoop(t *testing.T) {
	m := newMachine(t)
	m.makeRepository()
	m.says("100 → 80", "loop", "start", "--goal", "降低 cost", "--verify", "helper measure", "--agent-cmd", "helper edit", "--max-iterations", "2")
	m.says("", "loop", "apply")
	if cost, status := string(must(os.ReadFile(filepath.Join(m.dir, "cost")))), m.git("status", "--porcelain"); cost != "80" || status != "" {
		t.Error(cost, status)
	}
}

func TestSync(t *testing.T) {
	here, there := newMachine(t), newMachine(t)
	remote := filepath.Join(here.dir, "远端 库")
	here.git("init", "-q", "--bare", remote)
	here.says("", "memory", "save", "打印机在三楼", "--privacy", "P3")
	here.says("", "sync", remote, "--memories")
	there.says("", "sync", remote, "--memories")
	there.says("三楼", "memory", "search", "打印机")
}

func TestAnIndexThatIsInUseIsReplaced(t *testing.T) {
	m := newMachine(t)
	running := m.serve()
	for round := range 3 {
		var lines strings.Builder
		for i := range 3000 {
			fmt.Fprintf(&lines, "crate%dx%d is on a shelf\r\n", round, i)
		}
		m.says("Imported 3000", "memory", "import", write(filepath.Join(m.dir, "list.txt"), lines.String()))
		last := fmt.Sprintf("crate%dx2999", round)
		if found := running.call("memory_search", `{"query": "`+last+`"}`); !strings.Contains(string(found), last) {
			t.Fatalf("%s", found)
		}
		m.says("Forgot", "memory", "forget", last+" is on a shelf")
		if found := running.call("memory_search", `{"query": "`+last+`"}`); strings.Contains(string(found), last) {
			t.Fatalf("%s", found)
		}
		m.says(fmt.Sprintf(`"total":%d`, 2999*(round+1)), "memory", "stats", "--json")
	}
}

func TestATaskFindsTheRealPython(t *testing.T) {
	m := newMachine(t)
	standIns := filepath.Join(m.dir, "Microsoft", "WindowsApps")
	for _, name := range []string{"python3.exe", "python.exe", "bash.exe"} {
		write(filepath.Join(standIns, name), "no program")
	}
	m.env = append(m.env, "PATH="+standIns+string(os.PathListSeparator)+os.Getenv("PATH"))
	said := m.says("t1", "task", "run", "写出 out.txt", "--agent-cmd", "helper script", "--yes")
	if written, err := os.ReadFile(filepath.Join(m.dir, "out.txt")); string(written) != "21" {
		t.Error(err, said)
	}
}

func TestTheGuardKnowsTheShell(t *testing.T) {
	m := newMachine(t)
	remove := map[bool]string{false: "rm -rf ", true: "Remove-Item -Recurse -Force "}[isWindows]
	m.says(`"ask":true`, "persona", "judge", remove+filepath.FromSlash("~/Documents"), "--json")
	m.says(`"ask":false`, "persona", "judge", remove+filepath.FromSlash("./build"), "--json")
}

func TestMCPClientsGetFewToolsWithHintsAndProgress(t *testing.T) {
	m := newMachine(t)
	m.says("no tool or group", "mcp", "--tools", "memory_serch")
	m.says("--allow-run", "mcp", "--tools", "loop_step")
	c := m.serve("--allow-run", "--tools", "Memory_Search, memory_save,memory_forget,loop_start,loop_begin,loop_step", "--agent-cmd", "helper edit")
	var listed struct {
		Tools []struct {
			Name        string
			Annotations struct{ DestructiveHint, OpenWorldHint bool }
		}
	}
	must(0, json.Unmarshal(c.request("tools/list", "{}"), &listed))
	const hints = "[{loop_begin {true true}} {loop_start {true true}} {loop_step {true true}} {memory_forget {true false}} " +
		"{memory_save {false false}} {memory_search {false false}}]"
	if got := fmt.Sprint(listed.Tools); got != hints {
		t.Error(got)
	}
	m.makeRepository()
	if ended := c.call("loop_start", `{"goal": "降低 cost", "verify": "helper measure", "max_iterations": 1}`); c.progress == 0 {
		t.Errorf("%s", ended)
	}
	var run struct {
		Worktree string
		History  []struct{ Iteration int }
	}
	must(0, json.Unmarshal(c.call("loop_begin", `{"goal": "lower cost", "verify": "helper measure"}`), &run))
	for _, cost := range []string{"90", "80"} {
		write(filepath.Join(run.Worktree, "cost"), cost)
		must(0, json.Unmarshal(c.call("loop_step", "{}"), &run))
	}
	if fmt.Sprint(run.History) != "[{2}]" {
		t.Error(run)
	}
}
