//go:build unix

package tasks

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/plugins/task-tree/api"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const peek = "<look>print('columns:', open('sales.csv').readline().upper())</look>"

func TestThePromptShowsTablesInSubfoldersWithinBounds(t *testing.T) {
	r := newRig(t, "")
	r.Write("工作 folder/data/2026/订单.csv", "\uFEFF城市,金额\r\n杭州,5\r\n北京,7\r\n上海,9\r\n深圳,1\r\n")
	r.Write("工作 folder/data/old.csv", "\xb3\xc7\xca\xd0,1\n")
	r.Write("工作 folder/data/users.jsonl", `{"password": "swordfish99"}`)
	r.Write("工作 folder/node_modules/a/b.csv", "hidden")
	r.Write("工作 folder/importlib.py", "open('imported', 'w')")
	for i := range 500 {
		r.Write("工作 folder/zz/"+strings.Repeat("x", i%100+1)+string(rune('a'+i/100))+".csv", strings.Repeat("y", 900))
	}
	r.run("total", "", inShell("true"))
	prompt := r.prompt(1)
	sdktest.Holds(t, prompt, "old.csv (7 bytes), which is not in UTF-8", "and 485 more in zz/", "data/2026/订单.csv", "Python 3.")
	for _, hidden := range []string{"深圳", "hidden", "swordfish99"} {
		sdktest.Lacks(t, prompt, hidden)
	}
	sdktest.Equal(t, len(prompt) < 9000, true)
	_, err := os.Stat(filepath.Join(r.user.Dir, "imported"))
	sdktest.Equal(t, os.IsNotExist(err), true)
}

func TestALookIsFreeAndItsFindingReachesTheParts(t *testing.T) {
	r := newRig(t, `"max_tries": 1`)
	outcome := r.run("Analyse the sales", "test -s out.csv", peek, split, "<look><shell>echo second look</shell></look>", python(totals), python(output))
	sdktest.Equal(t, states(outcome.Task), "t1:done✓ t2:done✓ t3:done✓")
	sdktest.Holds(t, r.prompt(3), "columns: MONTH,AMOUNT")
	sdktest.Holds(t, r.prompt(5), "columns: MONTH,AMOUNT", "second look")
	left, _ := filepath.Glob(filepath.Join(r.user.Dir, "*look*"))
	sdktest.Equal(t, left, nil)
}

func TestLooksAreBoundedAndNeedApproval(t *testing.T) {
	r := newRig(t, `"max_tries": 1`)
	sdktest.Holds(t, r.run("total", "", peek, peek, peek, peek).Note, "no look is left")

	r.replies(peek, python("pass"))
	waiting := sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "another"})
	sdktest.Holds(t, waiting.Note, "columns:")
	approved := sdktest.Must(r.Rig, api.Approve, r.user, api.ApproveInput{Code: waiting.Approval})
	sdktest.Holds(t, approved.Render(lang.English), "Approved:\n```python\nprint('columns:'")
}

func TestAProbeDoesNotEndAQuestion(t *testing.T) {
	r := newRig(t, `"max_tries": 1`)
	outcome := r.run("哪个月卖得最多？", "", python("print('month,amount')"), "<unfinished>", python("print(1, 12)"), "<msg>1 月最多，共 12。</msg>")
	sdktest.Holds(t, r.prompt(3), "It printed:\nmonth,amount")
	sdktest.Equal(t, outcome.ModelCalls, 4)
	sdktest.Holds(t, outcome.Render(lang.Chinese), "未经验证", "1 12", "回答：1 月最多，共 12。")
}

func TestAGoalThatIsNoProgramBecomesAList(t *testing.T) {
	r := newRig(t, "")
	sdktest.Equal(t, r.Say(sdktest.Owner, "打包厨房做完了").Handled, false)
	outcome := r.run("周末搬家", "", "<todo>1. 打包厨房</todo>\n<todo>打包书房</todo><todo>Book the van</todo>")
	sdktest.Equal(t, outcome.Succeeded(), true)
	sdktest.Holds(t, outcome.Render(lang.Chinese), "[ ] t2 打包厨房", "完成 t2")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Resume, r.user, api.ResumeInput{}).ModelCalls, 0)
	sdktest.Equal(t, sdktest.Must(r.Rig, api.CarryOn, r.user, api.CarryOnInput{}).Outcome, nil)

	for _, notOurs := range []string{"打包做完了", "作业做完了", "打包厨房做完了吗？", "打包厨房还没做完", "done t9", "the van is done, what next"} {
		sdktest.Equal(t, r.Say(sdktest.Owner, notOurs).Handled, false)
	}
	sdktest.Equal(t, r.Say(sdktest.Stranger, "done t2").Handled, false)
	sdktest.Holds(t, r.Say(sdktest.Owner, "厨房搞定了").Reply, "[x] t2 打包厨房\n  [ ] t3")
	r.Say(sdktest.Owner, "Done: book the van")
	sdktest.Holds(t, r.Say(sdktest.Owner, "完成 t3").Reply, "[x] t1 周末搬家")
}
