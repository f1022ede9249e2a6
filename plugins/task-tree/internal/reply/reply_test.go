package reply

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

func TestOneScriptHoweverItIsWrapped(t *testing.T) {
	const code = "for i in range(2):\n    print(i < 1)"
	for _, form := range []string{
		"<python>CODE</python>",
		"Sure!\r\n<Python>\r\nCODE\r\n</PYTHON>\r\nHope that helps.",
		"<python>\nCODE",
		"<python>\nCODE\n<msg>counts</msg>",
		"<python>\n~~~python\nCODE\n~~~\n</python>",
		"~~~xml\n<python>\nCODE\n</python>\n~~~",
		"~~~\n<python>\nCODE\n~~~\nThat is all.",
		"~~~py\nCODE\n~~~",
		"~~~\nCODE\n~~~\n",
		"~~~python\nCODE",
		"Install it:\n~~~bash\npip install x\n~~~\n~~~python\nCODE\n~~~\n~~~text\nTrue\n~~~",
		"<think>maybe <python>no()</python></think><python>CODE</python>",
		"I will use a `<python>` block, in the <python> tag:\n<python>CODE</python>",
		"<python>wrong()</python>\nWait, that is wrong.\n<python>CODE</python>",
		"<python>CODE</python> Again: <python>CODE</python>",
		"<error>This failed:\n~~~python\nold()\n~~~\n</error>\n<python>CODE</python>",
		"<error>A typo.\n~~~python\nCODE\n~~~",
		`<python lang="3">` + "\n    for i in range(2):\n        print(i < 1)\n</python>",
	} {
		text := strings.NewReplacer("CODE", code, "~~~", "```").Replace(form)
		if got := Parse(text).Script; len(got) != 1 || got[0] != (Block{Python, code}) {
			t.Errorf("%q gives %q", form, got)
		}
	}
}

func TestSeveralParts(t *testing.T) {
	mixed := Parse("<error>列名错了</error><bash>mkdir out</bash><python>a = 1</python> Then: <python>print('<msg>', a)</python><msg>好了")
	sdktest.Equal(t, mixed,
		Reply{Script: []Block{{Shell, "mkdir out"}, {Python, "a = 1\nprint('<msg>', a)"}}, Error: "列名错了", Message: "好了"})
	split := Parse("<tasks><task>1. Load<check>`test -s a`</check></task>\n" +
		"<subtask><title>Plot</title><after>none</after></subtask><task>Sum <after>1, 2, 3</after><task>Send<check>true</tasks>")
	sdktest.Equal(t, split.Subtasks[:3],
		[]Subtask{{Title: "Load", Check: "test -s a"}, {Title: "Plot"}, {Title: "Sum", After: []int{1, 2}}})
	sdktest.Equal(t, Parse("<python>print(").Unclosed, true)
	sdktest.Equal(t, Parse("```python\nprint(").Unclosed, true)
	sdktest.Equal(t, Parse("<python>x</python><msg>cut").Unclosed, false)
	const prose = "I have finished the task.\n```\nall done\n```"
	sdktest.Equal(t, Parse(prose), Reply{Prose: prose})
}

func TestAnythingParses(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		piece := rapid.SampledFrom([]string{
			"<python>", "</python>", "<SH>", "<task>", "</task>", "<check>", "<after>9", "<error>", "<msg>", "<think>",
			"```", "```python", "\n", " ", "İ", "中", "x", "\xff",
		})
		r := Parse(strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), ""))
		for i, subtask := range r.Subtasks {
			if subtask.Title == "" || len(subtask.After) > 0 && subtask.After[0] > i {
				t.Fatalf("%+v", r)
			}
		}
	})
}

func TestATranscriptGivesItsCommands(t *testing.T) {
	for shown, want := range map[string]string{
		"ls\nwc a":                               "ls\nwc a",
		"# look\n$ ls\na.txt\n$ wc \\\n  a\n3 a": "ls\nwc \\\n  a",
		"$ cat > a <<'EOF'\n$ 5\nEOF\ndone":      "cat > a <<'EOF'\n$ 5\nEOF",
		"$ for i in 1; do\n> ls\n> done\n> app":  "for i in 1; do\nls\ndone",
	} {
		sdktest.Equal(t, Parse("```console\n"+shown+"\n```").Script, []Block{{Shell, want}})
	}
}

var parsers = sdktest.Parsers{{
	Name:   "model replies",
	Sample: "<python>\nprint(1)\n</python><error>no</error>\n```python\nx\n```\n<msg>ok</msg>\n",
	Parse:  func(_ testing.TB, text string) { Parse(text) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
