package attempt

import (
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/internal/approval"
	"ganglion/plugins/task-tree/internal/fingerprint"
	"ganglion/plugins/task-tree/internal/prompt"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/sdk/lang"
)

const (
	maxSubtasks     = 8
	maxSteps        = 30
	maxSubtaskBytes = 2000
	maxScript       = 20_000
)

// screen drops a split that cannot be used, and gives a refusal if what is left must not run. The model is told the refusal.
func screen(question prompt.Attempt, answer reply.Reply, truncated, allowed bool) (_ reply.Reply, refusal lang.Text) {
	offeredSplit := len(answer.Subtasks) > 0
	if answer.Script != nil || !isUsableSplit(question, answer.Subtasks) {
		answer.Subtasks = nil
	}
	if answer.Script != nil || !question.MayList || len(answer.Steps) < 2 || len(answer.Steps) > maxSteps {
		answer.Steps = nil
	}
	switch {
	case truncated && (answer.Unclosed || answer.Script == nil):
		return answer, lang.T("the reply was cut off at its length limit, so nothing was run; it must be shorter",
			"回复因长度限制被截断，未运行；需要更简短")
	case !allowed && !approval.CanShowWhole(answer):
		return answer, lang.T("the code spells out what looks like a credential, so it cannot be shown whole for approval; "+
			"read such values from the environment or a file",
			"代码里写着疑似凭据的内容，无法完整展示以供批准；请从环境变量或文件读取这类值")
	case copiesMask(question, answer.Code()):
		return answer, lang.T(
			"%s only stands for a value that you were not shown; get that value as the first script did, or from the environment",
			"%s 只是代替未展示的值；请像第一份脚本那样取得该值，或从环境变量读取", redact.Marker)
	case answer.Looks && question.LooksLeft == 0:
		return answer, lang.T("no look is left; it needs a script", "查看的次数已用完；需要给出脚本")
	case answer.Subtasks != nil, answer.Steps != nil:
		return answer, lang.Text{}
	case offeredSplit && answer.Script == nil:
		return answer, lang.T("the task cannot be split like that; it needs a script", "这个任务不能这样拆分；需要给出脚本")
	}
	return answer, screenScript(answer.Code(), question.Log.Failed)
}

// screenScript takes the fingerprints of the scripts that have failed.
func screenScript(code string, failed []string) (refusal lang.Text) {
	hash := fingerprint.OfScript(code)
	switch {
	case hash == fingerprint.OfScript("") || prompt.EchoesScript(code):
		return lang.T("the reply has no script in <python> tags", "回复中没有写在 <python> 标签里的脚本")
	case len(code) > maxScript:
		return lang.T("the script is longer than %d bytes", "脚本超过了 %d 字节", maxScript)
	case slices.Contains(failed, hash):
		return lang.T("it is the same script that failed before, so it was not run again", "这和之前失败的脚本相同，因此没有再运行")
	}
	return lang.Text{}
}

func isUsableSplit(question prompt.Attempt, parts []reply.Subtask) bool {
	if !question.MaySplit || len(parts) < 2 || len(parts) > maxSubtasks {
		return false
	}
	return !slices.ContainsFunc(parts, func(part reply.Subtask) bool {
		repeatsTask := words.Canonical(part.Title) == words.Canonical(question.Task.Title)
		return repeatsTask || prompt.EchoesPart(part.Title) || len(part.Title)+len(part.Check) > maxSubtaskBytes
	})
}

// copiesMask reports whether a mended script has the mask that covered a part of the last one.
func copiesMask(question prompt.Attempt, code string) bool {
	return strings.Contains(code, redact.Marker) &&
		strings.Contains(question.Log.LastScript(), redact.Marker) &&
		len(question.Task.Secrets()) > 0
}
