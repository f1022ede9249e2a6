package tree

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ganglion/plugins/task-tree/api"
	"ganglion/sdk/sdktest"
)

func TestAsPeopleTypeIt(t *testing.T) {
	parsed, lastID := Parse("本周计划\n\n- [ ] (T2) 报表\n\t检查：test -s a\n\t1. 【x】读取 # verified\n\t\t[WIP] 清洗\n"+
		"  * [ ] (t2) copied\n    After: (t2)，t9\n# a note\n买牛奶\n[ ]\n", 5)
	sdktest.Equal(t, lastID, 9)
	sdktest.Equal(t, parsed.String(), "# 本周计划\n\n[ ] (t2) 报表\n    check: test -s a\n  [x] (t6) 读取  # verified\n    [ ] (t7) [WIP] 清洗\n"+
		"  [ ] (t8) copied\n      after: t2, t9\n# a note\n[ ] (t9) 买牛奶\n# [ ]\n")
}

func TestAsPeoplePasteIt(t *testing.T) {
	parsed, _ := Parse("\x1b[32m[ ] (t1) a\x1b[0m\n\u00a0\u00a0-\u00a0b\u00a0c\n  check:\u00a0test\u00a0-s\u00a0a\n"+
		"[ ] d\n  check: grep '\u00a0' a\n", 0)
	sdktest.Equal(t, parsed.String(), "[ ] (t1) a\n  [ ] (t2) b c\n      check: test -s a\n[ ] (t3) d\n    check: grep '\u00a0' a\n")
}

func randomTree(t *rapid.T) (tree *Tree, tasks []*Task) {
	tree, _ = Parse(Header, 0)
	count := rapid.IntRange(1, 8).Draw(t, "count")
	text := rapid.StringMatching(`[a-c中#:()\[\]x"-]{1,6}( [a-c]{1,3})?`)
	check := rapid.StringMatching(`([a-c#"]{1,4}(\n {0,2}[a-c#]{0,3}){0,2})?`)
	for i := range count {
		task := &Task{ID: ID(i + 1), Title: text.Draw(t, "title"), Status: api.Open, Check: Tidy(check.Draw(t, "check"))}
		if parent := rapid.IntRange(-1, i-1).Draw(t, "parent"); parent >= 0 {
			task.Parent = tasks[parent]
		}
		if other := rapid.IntRange(1, 3*count).Draw(t, "after"); other <= count {
			task.After = []string{ID(other)}
		}
		tree.Add(task)
		tasks = append(tasks, task)
	}
	return tree, tasks
}

func TestTheFileReadsBack(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		tree, tasks := randomTree(t)
		back, _ := Parse(tree.String(), 0)
		for _, task := range tasks {
			show := func(task *Task) string {
				return fmt.Sprintf("%q %q %v %d", task.Title, task.Check, task.After, task.Depth())
			}
			if got := show(back.Find(task.ID)); got != show(task) {
				t.Fatalf("%s became %s", show(task), got)
			}
		}
	})
}

func TestACycleIsExactlyWhatCannotFinish(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		tree, tasks := randomTree(t)
		cycle := tree.Cycle(tree.Roots...)
		for range tasks {
			for _, task := range slices.Collect(tree.Ready(tree.Roots...)) {
				task.Status = api.Finished
			}
		}
		if stuck := slices.ContainsFunc(tasks, func(task *Task) bool { return task.Status != api.Finished }); stuck != (cycle != nil) {
			t.Fatalf("the cycle is %v in\n%s", cycle, tree)
		}
	})
}

var parsers = sdktest.Parsers{{
	Name:   "task trees",
	Sample: "- [ ] t1 a goal | check: `true`\n  - [x] a part | after: t1\n",
	Parse:  func(_ testing.TB, text string) { Parse(text, 0) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
