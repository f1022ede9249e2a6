//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

var (
	example = regexp.MustCompile("(?s)```(chat|console)\n(.*?)```")
	speaker = regexp.MustCompile(`^(?:(You:|你：)|(Agent:|智能体：)|(Model:|模型：)) *`)
	quoted  = regexp.MustCompile(`["“](.*)["”]`)
	// varying is what differs from run to run: an id, a date, a time taken, the folder.
	varying = regexp.MustCompile(`\b(?:m|exp)_\w+|\d{4}-\d\d-\d\d|\d\d-\d\d \d\d:\d\d|\d+ ms|/\S*/app\b`)
)

// An exchange is a command, and a pattern for all that it prints.
type exchange struct{ command, output string }

// patternOf reads … as anything: on a line of its own, any lines or none.
func patternOf(line string) string {
	if line == "…" {
		return `(?:.*\n)*`
	}
	return strings.ReplaceAll(regexp.QuoteMeta(varying.ReplaceAllString(line, "*")), "…", ".*") + `\n`
}

func readConsole(block string) (all []exchange) {
	for line := range strings.Lines(block) {
		line = strings.TrimSuffix(line, "\n")
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			all = append(all, exchange{command: command})
		} else {
			all[len(all)-1].output += patternOf(line)
		}
	}
	return all
}

// readChat sends each message through `say`. With no Gateway, a reply may end with a warning that a chat would not have.
func readChat(block string) (all []exchange) {
	for turn := range strings.SplitSeq(strings.TrimSpace(block), "\n\n") {
		var one exchange
		for line := range strings.SplitSeq(turn, "\n") {
			who := speaker.FindStringSubmatch(line)
			text := strings.TrimSpace(speaker.ReplaceAllString(line, ""))
			switch {
			case who != nil && who[1] != "":
				one.command = "ganglion say '" + text + "'"
			case who != nil && who[3] != "":
				one.output = patternOf("…") + patternOf("- "+quoted.FindStringSubmatch(text)[1]) + patternOf("…")
			default:
				one.output += patternOf(text)
			}
		}
		one.output += `(?:.*Gateway.*\n)?`
		all = append(all, one)
	}
	return all
}

func TestEachPageOpensWithARealRun(t *testing.T) {
	locales := map[string]string{"README.md": "en_US", "README.zh-CN.md": "zh_CN"}
	for _, plugin := range []string{"memory", "notes", "loop", "heartbeat", "tasks", "persona"} {
		locales["docs/"+plugin+".md"] = "en_US"
		locales["docs/zh-CN/"+plugin+".md"] = "zh_CN"
	}
	for page, locale := range locales {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile("../../" + page)
			sdktest.NoError(t, err)
			opening, _, _ := strings.Cut(string(content), "\n## ")
			block := example.FindStringSubmatch(opening)
			if block == nil {
				t.Fatal("it opens with no example")
			}
			read := readConsole
			if block[1] == "chat" {
				read = readChat
			}
			run := newReader(t, locale)
			if setup, err := os.ReadFile("testdata/manual/" + strings.TrimSuffix(filepath.Base(page), ".md") + ".sh"); err == nil {
				sdktest.Equal(t, run(string(setup)), "")
			}
			for _, one := range read(block[2]) {
				got := strings.TrimLeft(strings.TrimRight(run(one.command), "\n")+"\n", "\n")
				if !regexp.MustCompile(`\A` + one.output + `\z`).MatchString(varying.ReplaceAllString(got, "*")) {
					t.Errorf("$ %s\n%s", one.command, got)
				}
			}
		})
	}
}

// newReader gives a shell in a fresh home, which prints both streams whatever the exit code.
func newReader(t *testing.T, locale string) func(script string) string {
	home := t.TempDir()
	dir := filepath.Join(home, "app")
	sdktest.NoError(t, os.Mkdir(dir, 0o700))
	sdktest.NoError(t, os.MkdirAll(filepath.Join(home, ".openclaw", "workspace"), 0o700))
	return func(script string) string {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir = dir
		cmd.Env = []string{"HOME=" + home, "PATH=" + home + ":" + os.Getenv("PATH"), "LANG=" + locale}
		output, _ := cmd.CombinedOutput()
		return string(output)
	}
}

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z-]+)  `)
	exampleLines  = regexp.MustCompile(`(?m)^  ganglion .*\n`)
	chinese       = regexp.MustCompile(`\p{Han}`)
	// englishWords are three in a row.
	englishWords = regexp.MustCompile(`[A-Za-z]+ [a-z]+ [a-z]+\b`)
)

func TestAllHelpIsInChineseForAChineseReader(t *testing.T) {
	t.Parallel()
	run, runInEnglish := newReader(t, "zh_CN"), newReader(t, "en_US")
	var english strings.Builder
	for waiting := []string{"ganglion"}; len(waiting) > 0; waiting = waiting[1:] {
		help := run(waiting[0] + " --help")
		english.WriteString(runInEnglish(waiting[0] + " --help"))
		for line := range strings.Lines(exampleLines.ReplaceAllString(help, "")) {
			if strings.TrimSpace(line) != "" && (!chinese.MatchString(line) || englishWords.MatchString(line)) {
				t.Errorf("%s --help needs a line in internal/adapter/cli/help.zh.tsv for: %s", waiting[0], line)
			}
		}
		for _, match := range listedCommand.FindAllStringSubmatch(help, -1) {
			if match[1] != "help" && match[1] != "completion" {
				waiting = append(waiting, waiting[0]+" "+match[1])
			}
		}
	}
	wordings, err := os.ReadFile("../../internal/adapter/cli/help.zh.tsv")
	sdktest.NoError(t, err)
	for line := range strings.Lines(string(wordings)) {
		if source, _, _ := strings.Cut(line, "\t"); !strings.Contains(english.String(), source) {
			t.Errorf("no help says this any more: %s", source)
		}
	}
}
