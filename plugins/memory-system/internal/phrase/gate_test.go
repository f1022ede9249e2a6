package phrase

import (
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/sdk/sdktest"
)

var gatePatterns = sync.OnceValue(func() (patterns []words.Pattern) {
	for _, gate := range Gates() {
		patterns = append(patterns, words.NewPattern(gate.Pattern))
	}
	return patterns
})

// passes matches as the host does.
func passes(message string) bool {
	folded := words.Fold(strings.TrimSpace(message))
	return slices.ContainsFunc(gatePatterns(), func(gate words.Pattern) bool { return gate.In(folded) })
}

func corpus(t *testing.T) (messages []string) {
	files, _ := filepath.Glob("testdata/*.jsonl")
	for _, file := range files {
		cases, err := durable.ReadLines[struct{ Message string }](file)
		sdktest.NoError(t, err)
		for _, c := range cases {
			messages = append(messages, c.Message)
		}
	}
	if len(messages) == 0 {
		t.Fatal("there is no corpus")
	}
	return messages
}

func TestTheGatePassesEveryPhraseOfTheCorpus(t *testing.T) {
	for _, message := range corpus(t) {
		if Parse(message).Intent != "" && !passes(message) {
			t.Errorf("%q is a phrase, and does not pass", message)
		}
	}
}

func TestTheGateStopsOrdinaryMessages(t *testing.T) {
	for _, message := range []string{
		"Please review the change in file number 7", "我对什么过敏？", "2", "ping", "Tell me a joke", "Hi everyone, what does this say?",
		"Save the file and run the tests", "帮我写一个快速排序", "内存不够了怎么办", "不过我觉得这个方案可以",
	} {
		if passes(message) {
			t.Errorf("%q passes", message)
		}
	}
}

func TestTheGatePassesWhateverParseTakes(t *testing.T) {
	var sources []*rapid.Generator[string]
	for _, f := range slices.Concat(chinese.forms, english.forms) {
		sources = append(sources, rapid.StringMatching(f.pattern().String()))
	}
	sources = append(sources, rapid.SampledFrom(corpus(t)), rapid.StringMatching(forgetsID().String()))
	padding := rapid.SampledFrom([]string{"", "", " ", "\n", "好的，", "OK, ", "小竹，", "。", "，谢谢", " please"})
	taken := 0
	sdktest.PropertyTimes(t, 3000, func(t *rapid.T) {
		message := padding.Draw(t, "before") + rapid.OneOf(sources...).Draw(t, "message") + padding.Draw(t, "after")
		if rapid.Bool().Draw(t, "capitals") {
			message = strings.ToUpper(message)
		}
		if Parse(message).Intent == "" {
			return
		}
		taken++
		if !passes(message) {
			t.Fatalf("%q is a phrase, and does not pass", message)
		}
	})
	if taken < 500 {
		t.Errorf("only %d of the messages were phrases", taken)
	}
}

func TestEveryMatchOfAFormHoldsItsCuesAndTheGates(t *testing.T) {
	gates := zhGate + "|" + enGate
	for cue := range strings.SplitSeq(gates, "|") {
		sdktest.Equal(t, regexp.QuoteMeta(cue), cue)
	}
	for _, f := range slices.Concat(chinese.forms, english.forms, []form{{pattern: forgetsID}}) {
		for _, cues := range []string{f.cues, gates} {
			if text, found := matchWithoutCue(t, f.pattern().String(), cues); found {
				t.Errorf("%q holds none of %q, and matches %s", text, cues, f.pattern())
			}
		}
	}
}

func TestAMissingCueIsFound(t *testing.T) {
	text, found := matchWithoutCue(t, `^(?:请)?(?:记住|[存留]下)(.+)$`, "记住|存下")
	sdktest.Equal(t, found, true)
	sdktest.Holds(t, text, "留下")
}

// matchWithoutCue looks for a text that an expression matches and that holds no cue, by walking every path of its automaton.
// It takes anchors and word boundaries to hold everywhere, so it may find a text too many, and never misses one.
func matchWithoutCue(t *testing.T, expression, cues string) (text string, found bool) {
	if hasCue("", cues) {
		return "", false
	}
	parsed, err := syntax.Parse(expression, syntax.Perl)
	sdktest.NoError(t, err)
	program, err := syntax.Compile(parsed.Simplify())
	sdktest.NoError(t, err)

	// A state is an instruction, and the end of the text so far that may be the start of a cue.
	type state struct {
		pc   uint32
		tail string
	}
	start := state{pc: uint32(program.Start)}
	reachedBy := map[state]string{start: ""}
	for queue := []state{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		reach := func(pc uint32, read string) {
			tail := at.tail + read
			if read != "" && hasCue(tail, cues) {
				return
			}
			next := state{pc: pc, tail: cueStartIn(tail, cues)}
			if _, seen := reachedBy[next]; !seen {
				reachedBy[next] = reachedBy[at] + read
				queue = append(queue, next)
			}
		}
		switch step := program.Inst[at.pc]; step.Op {
		case syntax.InstMatch:
			return reachedBy[at], true
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			reach(step.Out, "")
			reach(step.Arg, "")
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			reach(step.Out, "")
		default:
			for _, r := range runesToTry(step, cues) {
				reach(step.Out, string(r))
			}
		}
	}
	return "", false
}

// cueStartIn gives the longest end of a text that a cue starts with.
func cueStartIn(text, cues string) string {
	for at := range text {
		if strings.Contains("|"+cues, "|"+text[at:]) {
			return text[at:]
		}
	}
	return ""
}

// runesToTry gives one that is in no cue if the step takes any such, since no other avoids the cues better. Otherwise it gives all.
func runesToTry(step syntax.Inst, cues string) (all []rune) {
	if len(step.Rune) == 1 {
		return step.Rune
	}
	for bounds := range slices.Chunk(step.Rune, 2) {
		for r := bounds[0]; r <= bounds[1]; r++ {
			if !strings.ContainsRune(cues, r) {
				return []rune{r}
			}
			all = append(all, r)
		}
	}
	return all
}
