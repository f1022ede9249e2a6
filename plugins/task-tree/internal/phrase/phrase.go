// Package phrase declares what a person can say to the task tree in chat, and reads a goal out of it.
package phrase

import (
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// The intents of the phrases.
const (
	List       = "task_list"
	Next       = "task_next"
	Show       = "task_show"
	Experience = "task_experience"
	Stop       = "task_stop"
	Resume     = "task_resume"
	Retry      = "task_retry"
	Approve    = "task_approve"
	ApproveAll = "task_approve_all"
	Tick       = "task_done"
	Run        = "task_run"
)

const (
	slash      = `/task(?:@\w+)?`
	optionalID = `(?: *(t\d+))?`
	code       = ` *([0-9a-f]{6})`
	ending     = `[\s.!。吧]*` + sdk.OrderEnd

	runChinese = `(?:请|帮我|麻烦)*拆解任务[\s:,]+`
	runEnglish = `(?:please )?break down (?:the |this )?task[\s:,]+`
	runSlash   = slash + `\s+(?:run\s+)?`
)

// All is the phrases. None has an Op, since the host would then pass a stranger's message to the model, and they are to be refused.
// Run comes after the other forms of /task, since it takes any words there.
var All = []sdk.Phrase{
	{Intent: List, Pattern: `^(?:任务树|task tree|` + slash + `(?: +(?:list|status))?)` + ending},
	{Intent: Next, Pattern: `^` + slash + ` +next` + ending},
	{Intent: Show, Pattern: `^` + slash + ` +show +(t?\d+)` + ending},
	{Intent: Experience, Pattern: `^` + slash + ` +experience` + ending},
	{Intent: Stop, Pattern: `^(?:停止任务|停止拆解|stop (?:the )?tasks?|` + slash + ` +stop)` + optionalID + ending},
	{Intent: Resume, Pattern: `^(?:继续任务|resume (?:the )?tasks?|` + slash + ` +resume)` + optionalID + ending},
	{Intent: Retry, Pattern: `^(?:重试任务|retry (?:the )?tasks?|` + slash + ` +retry)` + optionalID + ending},
	{Intent: Approve, Pattern: `^(?:批准|approve)` + code + ending},
	{Intent: ApproveAll, Pattern: `^(?:全部批准|approve all)` + code + ending},
	{Intent: Tick, Pattern: `^(?:` + slash + ` +done +|done[: ]+|完成了?[: ]*|勾掉 *)(t\d+)` + ending},
	{Intent: Run, Pattern: `(?s)^(?:` + runChinese + `|` + runEnglish + `|` + runSlash + `)(\S.*)$`},
	{Intent: Tick, Pattern: `^(?:done|完成了?)[: ]+([^,;。?]{2,40}?)` + ending},
	{Intent: Tick, Pattern: `^([^,;。?]{2,40}?)(?: *(?:已经|都)?(?:做完|办完|弄完|搞定|完成|办好|做好)[了啦]| is done| are done)` + ending},
}

var aboutTheFeature = words.NewPattern(`^(?:是什么|是啥|怎么用|这个功能|功能)`)

// AsksAboutTheFeature reports whether a message that matched only asks what the task tree is, as in "拆解任务 是什么".
func AsksAboutTheFeature(message sdk.Message) bool {
	return aboutTheFeature.In(words.Fold(message.Object))
}

// NeedsRun reports whether a message that matched is everyday words, such as 继续任务, which are ours only while a run is unfinished.
func NeedsRun(message sdk.Message) bool {
	switch message.Intent {
	case Stop, Resume, Retry, Approve, ApproveAll:
		return !IsSlash(message)
	}
	return false
}

// IsSlash reports whether a message is a command, and so is surely ours.
func IsSlash(message sdk.Message) bool {
	return strings.HasPrefix(words.Fold(strings.TrimSpace(message.Text)), "/")
}

// VerdictIntent gives the intent that a verdict shows, which is the same for the phrases of one operation.
func VerdictIntent(intent string) string {
	switch intent {
	case Retry:
		return Resume
	case ApproveAll:
		return Approve
	}
	return intent
}
