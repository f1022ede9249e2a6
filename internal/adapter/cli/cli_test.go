package cli_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestFlagsAndWordsBecomeInput(t *testing.T) {
	for line, want := range map[string]everyType{
		"":                                   {},
		"two --count 3 words":                {Text: "two words", Count: 3},
		"-- --count 3":                       {Text: "--count 3"},
		"--pen-name 小竹 --ratio=-0.5":         {PenName: "小竹", Ratio: -0.5},
		"--pen_name Jo --dry_run word":       {PenName: "Jo", DryRun: new(true), Text: "word"},
		"--dry-run=false --level p0":         {DryRun: new(false), Level: "P0"},
		"--tags a,b --tags c --sizes 1":      {Tags: []string{"a,b", "c"}, Sizes: []int{1}},
		`--position {"x":4} --count 1e1`:     {Position: &point{X: 4}, Count: 10},
		"--count 1 --count 2 --pen-name 007": {Count: 2, PenName: "007"},
	} {
		t.Run(line, func(t *testing.T) {
			args := strings.Fields("probe echo " + line)
			sdktest.Equal(t, printed[everyType](newShell(t, "{}"), 0, args...), want)
		})
	}
}

func TestMisuseExitsWith2AndNamesTheCause(t *testing.T) {
	for line, cause := range map[string]string{
		"nonsense":                   `unknown command "nonsense"`,
		"probe ecko":                 `did you mean "echo"?`,
		"probe echo --colour red":    "unknown flag: --colour",
		"probe echo --text hi":       "unknown flag: --text",
		"probe echo --count":         "needs an argument",
		"probe echo --count many":    "not a number",
		"probe echo --ratio NaN":     "not a number",
		"probe echo --sizes big":     "not a number",
		"probe echo --dry-run=maybe": "--dry-run",
		"probe echo --position {":    "not JSON",
		"probe echo --count 1.5":     "count",
		"probe echo --count 101":     "count",
		"probe echo --level P9":      "level",
		"probe echo \xff":            "not UTF-8",
		"probe echo --agent ../x":    "not an agent id",
		"probe show":                 "text",
		"probe who-am-i extra":       `"extra"`,
		"probe read one two":         "at most 1",
	} {
		t.Run(strings.ToValidUTF8(line, "?"), func(t *testing.T) {
			got := newShell(t, "{}").run(strings.Fields(line)...)
			sdktest.Equal(t, got.Code, 2)
			sdktest.Equal(t, got.Out, "")
			sdktest.Holds(t, got.Err, "ganglion: ", cause)
		})
	}
}

func TestHelpDescribesTheInput(t *testing.T) {
	s := newShell(t, "{}")
	got := s.run("probe", "echo", "--help")
	sdktest.Equal(t, got.Code, 0)
	sdktest.Holds(t, got.Out, "probe echo [TEXT]", "--pen-name text", "--tags list", "--count integer", "One of: P0, P1.")
	sdktest.Holds(t, s.run("probe", "show", "--help").Out, "probe show TEXT")
	sdktest.Holds(t, s.run("probe").Out, "who-am-i")
}

func TestAFileIsPassedByItsAbsolutePath(t *testing.T) {
	s := newShell(t, "{}")
	t.Chdir(s.root)
	sdktest.NoError(t, os.WriteFile("my notes.txt", []byte("on disk"), 0o600))
	want := file{Path: filepath.Join(s.root, "my notes.txt"), Content: "on disk"}
	sdktest.Equal(t, printed[file](s, 0, "probe", "read", "my notes.txt"), want)
	sdktest.Equal(t, printed[sdk.ErrorReport](s, 1, "probe", "read", "missing.txt").Error.Code, sdk.Storage)
}

func TestStandardInputIsPassedAsAFileThatIsThenRemoved(t *testing.T) {
	s := newShell(t, "{}")
	s.stdin = "piped in\n"
	for _, name := range []string{"-", "/dev/stdin"} {
		got := printed[file](s, 0, "probe", "read", name)
		sdktest.Equal(t, got.Content, s.stdin)
		if _, err := os.Stat(got.Path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the copy of %s is still there: %v", name, err)
		}
	}
}

func TestWhatIsPrintedAndTheExitCode(t *testing.T) {
	for line, want := range map[string]outcome{
		"probe show hello":           {Out: "hello\n"},
		"probe show hello --json":    {Out: `{"text":"hello"}` + "\n"},
		"probe echo hello":           {Out: "{\n  \"text\": \"hello\"\n}\n"},
		"probe raw hello --json":     {Out: "hello"},
		"probe progress half --json": {Out: "{}\n", Err: "half\n"},
		"probe show bad news":        {Code: 1, Out: "bad news\n"},
		"probe show bad news --json": {Code: 1, Out: `{"text":"bad news"}` + "\n"},
		"probe fail <tea>":           {Code: 1, Err: "ganglion: there is no <tea>\nLook again.\n"},
		"probe fail <tea> --json": {
			Code: 1,
			Out:  `{"error":{"code":"not_found","message":"there is no <tea>","hint":"Look again."}}` + "\n",
		},
	} {
		t.Run(line, func(t *testing.T) {
			sdktest.Equal(t, newShell(t, "{}").run(strings.Fields(line)...), want)
		})
	}
}

// Parsing stops at the bad flag, before it comes to --json.
func TestALineThatDoesNotParseIsStillAnsweredInJSON(t *testing.T) {
	got := newShell(t, "{}").run("probe", "echo", "--colour", "--json")
	const report = `{"error":{"code":"invalid_input","message":"unknown flag: --colour",` +
		"\"hint\":\"See `ganglion probe echo --help`.\"}}\n"
	sdktest.Equal(t, got, outcome{Code: 2, Out: report})
}

func TestAConfigThatCannotBeReadFailsACommandButNotHelp(t *testing.T) {
	s := newShell(t, "{")
	sdktest.Equal(t, printed[sdk.ErrorReport](s, 1, "probe", "echo").Error.Code, sdk.InvalidConfig)
	sdktest.Equal(t, s.run("--help").Code, 0)
}

func TestTheLanguageOfAnError(t *testing.T) {
	fixedTo := func(language string) string {
		return `{plugins: {entries: {ganglion: {config: {host: {language: "` + language + `"}}}}}}`
	}
	for name, test := range map[string]struct{ config, lang, lcAll, word, want string }{
		"English by default":     {config: "{}", word: "tea", want: "there is no tea\nLook again."},
		"the locale's":           {config: "{}", lang: "zh_CN.UTF-8", word: "tea", want: "没有 tea\n请再找找。"},
		"LC_ALL before LANG":     {config: "{}", lang: "zh_CN.UTF-8", lcAll: "C", word: "tea", want: "there is no tea\nLook again."},
		"that of the words":      {config: "{}", word: "绿茶", want: "没有 绿茶\n请再找找。"},
		"the config's":           {config: fixedTo("zh"), word: "tea", want: "没有 tea\n请再找找。"},
		"the config's above all": {config: fixedTo("en"), lang: "zh_CN.UTF-8", word: "绿茶", want: "there is no 绿茶\nLook again."},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, test.config)
			t.Setenv("LANG", test.lang)
			t.Setenv("LC_ALL", test.lcAll)
			sdktest.Equal(t, s.run("probe", "fail", test.word).Err, "ganglion: "+test.want+"\n")
		})
	}
	t.Run("a line that does not parse", func(t *testing.T) {
		sdktest.Holds(t, newShell(t, fixedTo("zh")).run("probe", "echo", "--colour").Err, "请查看 `ganglion probe echo --help`。")
	})
}

func TestControlCharactersDoNotReachTheTerminal(t *testing.T) {
	const (
		stored = "a\x1b[1mb\r\u009bc\n\td"
		safe   = "a\uFFFD[1mb\uFFFD\uFFFDc\n\td"
	)
	s := newShell(t, "{}")
	sdktest.Equal(t, s.run("probe", "show", stored).Out, safe+"\n")
	sdktest.Equal(t, s.run("probe", "progress", stored).Err, safe+"\n")
	sdktest.Holds(t, s.run("probe", "fail", stored).Err, safe)

	// What is meant for a program keeps them.
	sdktest.Equal(t, printed[text](s, 0, "probe", "show", stored).Text, stored)
	sdktest.Equal(t, s.run("probe", "raw", stored).Out, stored)
}
