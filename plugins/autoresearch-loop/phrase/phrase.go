// Package phrase reads the chat messages that start and stop a loop.
package phrase

import (
	"strconv"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/lang"
)

// The intents.
const (
	Start  = "loop_start"
	Stop   = "loop_stop"
	Status = "loop_status"
	Apply  = "loop_apply"
)

const maxBytes = 4000

// Phrase is what a message asks for. Its Intent is "" if that is nothing of ours.
type Phrase struct {
	Intent string
	ID     string // The run that a stop, a status or an apply names.
	Input  api.StartInput
	// BadFlag is an option that is not one of ours, or whose value is wrong.
	BadFlag string
}

const (
	polite  = `^(?:(?:请你?|麻烦你?|帮我|给我|现在|马上|立刻|立即|先|快|好的?|那就?|please|can you|could you|now|ok|okay)[\s,]*)*`
	subject = `(?:自动迭代|自动循环|迭代)`
	english = `(?:the )?auto-?research(?: loop| run)?`
	runID   = `\s*(l_[a-z0-9]+)?[\s,]*(?:吧|了|一下|please|now)?[\s.!。~?]*$`
)

var (
	starting  = words.NewPattern(polite + `(?:开始|启动|start |run )?(?:自动迭代|自动循环|跑起来[,\s]?别停|/?auto-?research\b(?: on\b)?)(?:一下|下\s)?[\s:,!]*`)
	repoFirst = words.NewPattern(`^(?:在|in )\s*` + folder + `\s*(?:仓库|目录|项目)?(?:里|中|下)?[\s,]*`)
	// complaining is about a loop that was, and asks for none.
	complaining = words.NewPattern(`^(?:太|好[慢卡贵]|真|又|总是|老是|一直|昨|刚才|上次|失败了|出错|报错|挂了|卡住|没有?[用效反])|^(?:\w+[^e]ed|broke|took|ran|made|got|went|kept|left|ate|said|never|just|still|always|\w+n't|fails|breaks|crashes|sucks)\b`)
	// talkingAbout is how a sentence goes on when the trigger is its subject.
	talkingAbout = words.NewPattern(`^(?:是|的|了|吗|呢|这个|那个|功能|模式|会|能|可以|怎么|如何|有|和|跟|为什么|到底|不|好像|已经|还|播放|[.!。]|(?:is|was|does|did|has|can|seems|looks|sounds|keeps|vs|and|or|by|loop is)\b)`)
	asking       = words.NewPattern(`[?吗]$|^(?:是|怎么|如何|为什么|的|功能)`)
	commands     = []struct {
		intent  string
		pattern words.Pattern
	}{
		{Stop, words.NewPattern(polite + `(?:(?:停止|停下|停掉|停一下|关掉|关闭|结束|终止|中止|取消|暂停|别再?|不要再?|不用再?)\s*(?:` + subject + `|` + english + `)|把?\s*(?:` + subject + `|` + english + `)\s*[先给]?(?:停止|停下来?|停掉|关掉|取消|停)|(?:stop|cancel|end|halt|abort|kill) (?:` + english + `|iterating)|/?` + english + `:? stop)` + runID)},
		{Status, words.NewPattern(polite + `(?:(?:查看|看看|看下)?` + subject + `的?(?:状态|进度|进展|结果|怎么样了?)|/?` + english + `:? (?:status|summary))` + runID)},
		{Apply, words.NewPattern(polite + `(?:(?:应用|合并|合入)` + subject + `的?(?:结果)?|apply ` + english + `(?: results?)?|/?` + english + `:? apply)` + strings.Replace(runID, "?]", "]", 1))},
	}
	quoted     = words.NewPattern("(?s)```(?:\\w+\\n)?(.+?)```|`([^`]+)`")
	flag       = words.NewPattern(`(?:^|\s)(?:--|—)([a-z][\w-]*)(?:(?:=|\s+)("[^"]*"|'[^']*'|\S+))?`)
	limit      = words.NewPattern(`[\s,;(]*(?:(?:最多|至多|不超过|上限)(?:迭代|尝试|跑|试)?\s*([\d一二两三四五六七八九十百]+)\s*(?:次|轮)|\b(?:at most|up to|max(?:imum)?|for) (\d+) (?:iterations|attempts|rounds|tries))\)?`)
	folder     = `("[^"]+"|(?:~|[a-z]:)?[/\\][^\s,;。]*)`
	repository = words.NewPattern(`(?:在\s*` + folder + `\s*(?:仓库|目录|项目)?(?:里|中|下)?|(?:^|[\s,])(?:in|repo:?|repository:?)\s+` + folder + `|(?:仓库|项目|目录)(?:是|在|:)?\s*` + folder + `)`)
	changeDir  = words.NewPattern(`^cd\s+` + folder + `\s*&&\s*`)
	joiner     = words.NewPattern(`(?:[\s,;:?.]+(?:(?:and )?(?:verify|verified|check|checked|measured?)(?: it)? (?:with|by|using)|with|using|use|via|until|用|运行|跑|验证命令是?|验证))?[\s,;:。?]*$`)
	goalStart  = words.NewPattern(`^(?:目标(?:是|:)|goal:|to )?[\s,;:]*`)
)

// Parse reads a whole message.
func Parse(text string) Phrase {
	if len(text) > maxBytes {
		return Phrase{}
	}
	message := words.NewSpan(strings.TrimSpace(text))
	for _, command := range commands {
		if id, ok := command.pattern.Group(message); ok {
			return Phrase{Intent: command.intent, ID: id.Folded}
		}
	}
	p := Phrase{Intent: Start}
	if dir, ok := repoFirst.Group(message); ok {
		p.Input.Repo, message = unquote(dir.Typed), repoFirst.Strip(message)
	}
	if !starting.In(message.Folded) {
		return Phrase{}
	}
	rest := starting.Strip(message)
	p.read(rest.Typed)
	// In Chinese a space or a colon sets an order off from its object, as in "自动迭代 不要超过 2 秒".
	head := message.Folded[:len(message.Folded)-len(rest.Folded)]
	setOff := strings.TrimRight(head, " \n\t:,!") != head && !strings.Contains(head, "research")
	if asking.In(rest.Folded) || complaining.In(rest.Folded) || talkingAbout.In(rest.Folded) && !setOff {
		return Phrase{}
	}
	return p
}

func (p *Phrase) read(text string) {
	var goal, verify string
	if all := quoted().FindAllStringSubmatchIndex(text, -1); all != nil && isQuotedCommand(text, all[len(all)-1]) {
		at := all[len(all)-1]
		goal, verify = text[:at[0]]+" "+text[at[1]:], strings.Trim(text[max(at[2], at[4]):max(at[3], at[5])], " \n")
		goal = p.takeOptions(goal, true)
	} else {
		goal, verify = split(p.takeOptions(text, false))
		goal = p.takeOptions(goal, true)
	}
	goal = words.Take(goal, repository, func(dir string) { p.Input.Repo = unquote(dir) })
	p.Input.Verify = strings.TrimSpace(words.Take(verify, changeDir, func(dir string) { p.Input.Repo = unquote(dir) }))
	p.Input.Goal = unquote(joiner.Strip(goalStart.Strip(words.NewSpan(lang.OneLine(goal)))).Typed)
}

// isQuotedCommand tells "speed it up `npm run bench`" from "speed up `parse` make test".
func isQuotedCommand(text string, at []int) bool {
	_, later := split(text[at[1]:])
	return later == ""
}

// takeOptions cuts our options out. Where the text may hold the command, it leaves those that could be the command's own.
func (p *Phrase) takeOptions(text string, all bool) string {
	count := func(into *int) func(string) bool {
		return func(value string) bool {
			*into, _ = strconv.Atoi(value)
			return *into > 0
		}
	}
	word := func(into *string) func(string) bool {
		return func(value string) bool {
			*into = value
			return value != ""
		}
	}
	list := func(into *[]string) func(string) bool {
		return func(value string) bool {
			*into = append(*into, value)
			return value != ""
		}
	}
	in := &p.Input
	options := map[string]func(string) bool{
		"max-iterations": count(&in.MaxIterations), "convergence-threshold": count(&in.ConvergenceThreshold),
		"repo": word(&in.Repo), "scope": list(&in.Scope), "protect": list(&in.Protect), "link": list(&in.Link),
	}
	if all {
		options["metric"], options["direction"], options["pattern"] = word(&in.Metric), word(&in.Direction), word(&in.Pattern)
		options["setup"], options["guard"], options["holdout"] = word(&in.Setup), word(&in.Guard), word(&in.Holdout)
		options["timeout"], options["plateau"], options["max-repeats"] = count(&in.Timeout), count(&in.Plateau), count(&in.MaxRepeats)
	}
	text = flag().ReplaceAllStringFunc(text, func(option string) string {
		match := flag().FindStringSubmatch(option)
		name := strings.ReplaceAll(match[1], "_", "-")
		set, ours := options[name]
		if !ours && !all && !strings.HasPrefix(name, "max-it") {
			return option
		}
		if !ours || !set(unquote(match[2])) {
			p.BadFlag = strings.TrimSpace(option)
		}
		return ""
	})
	return words.Take(text, limit, func(value string) {
		if in.MaxIterations = int(words.Number(words.Fold(value))); in.MaxIterations == 0 {
			p.BadFlag = value
		}
	})
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	for _, marks := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"「", "」"}, {"[", "]"}, {"【", "】"}} {
		inner, opened := strings.CutPrefix(text, marks[0])
		if inner, closed := strings.CutSuffix(inner, marks[1]); opened && closed && !strings.Contains(inner, marks[1]) {
			return inner
		}
	}
	return text
}
