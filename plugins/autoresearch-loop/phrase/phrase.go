// Package phrase reads the chat messages that start and stop a loop.
package phrase

import (
	"strconv"
	"strings"
	"unicode"

	"ganglion/internal/words"
	"ganglion/plugins/autoresearch-loop/api"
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
	polite  = `^(?:(?:请你?|麻烦你?|帮我|给我|现在|马上|立刻|立即|先|快|好的?|那就?|please|now|ok|okay)[\s,]*)*`
	subject = `(?:自动迭代|自动循环|迭代)`
	english = `(?:the )?auto-?research(?: loop| run)?`
	runID   = `\s*(l_[a-z0-9]+)?[\s,]*(?:吧|了|一下|please|now)?[\s.!。~?]*$`
)

var (
	starting = words.NewPattern(polite + `(?:开始|启动|start |run )?(?:自动迭代|自动循环|跑起来[,\s]?别停|/?auto-?research\b)(?:一下)?[\s:,]*`)
	// talkingAbout is how a sentence goes on when the trigger is its subject.
	talkingAbout = words.NewPattern(`^(?:是|的|了|吗|呢|这个|那个|功能|模式|会|能|可以|怎么|如何|有|和|跟|为什么|到底|不|好像|已经|还|播放|[.!。]|(?:is|was|does|did|has|can|seems|looks|sounds|keeps|vs|and|or|by|loop is)\b)`)
	asking       = words.NewPattern(`[?吗]$|^(?:是|怎么|如何|为什么|的|功能)`)
	commands     = []struct {
		intent  string
		pattern words.Pattern
	}{
		{Stop, words.NewPattern(polite + `(?:(?:停止|停下|停掉|结束|终止|中止|取消|暂停|别再?|不要再?)\s*(?:` + subject + `|` + english + `)|` + subject + `(?:停止|停下|停)|(?:stop|cancel|end|halt) (?:` + english + `|iterating)|/?` + english + `:? stop)` + runID)},
		{Status, words.NewPattern(polite + `(?:(?:查看|看看|看下)?` + subject + `的?(?:状态|进度|进展|结果|怎么样了?)|/?` + english + `:? (?:status|summary))` + runID)},
		{Apply, words.NewPattern(polite + `(?:(?:应用|合并|合入)` + subject + `的?(?:结果)?|apply ` + english + `(?: results?)?|/?` + english + `:? apply)` + strings.Replace(runID, "?]", "]", 1))},
	}
	quoted     = words.NewPattern("(?s)```(?:\\w+\\n)?(.+?)```|`([^`]+)`")
	flag       = words.NewPattern(`(?:^|\s)(?:--|—)([a-z][\w-]*)(?:(?:=|\s+)("[^"]*"|'[^']*'|\S+))?`)
	limit      = words.NewPattern(`(?:^|[\s,;(]+|\b)(?:(?:最多|至多|不超过|上限)(?:迭代|尝试|跑|试)?\s*(\d+)\s*(?:次|轮)|(?:at most|up to|max(?:imum)?|for) (\d+) (?:iterations|attempts|rounds|tries))[),;]?`)
	limitInHan = words.NewPattern(`(?:最多|至多|不超过)(?:迭代|尝试|跑|试)?\s*(\d+)\s*(?:次|轮)[),;]?`)
	folder     = `("[^"]+"|(?:~|[a-z]:)?[/\\][^\s,;。]*)`
	repository = words.NewPattern(`(?:在\s*` + folder + `\s*(?:仓库|目录|项目)?(?:里|中|下)?|(?:^|[\s,])(?:in|repo:?|repository:?)\s+` + folder + `|(?:仓库|项目|目录)(?:是|在|:)?\s*` + folder + `)`)
	changeDir  = words.NewPattern(`^cd\s+` + folder + `\s*&&\s*`)
	label      = words.NewPattern(`(?:验证命令|验证|(?:verify|check)(?: command)?)\s*:\s*|验证命令(?:是|为|用)\s*`)
	joiner     = words.NewPattern(`(?:[\s,;:]+(?:(?:and )?(?:verify|verified|check|checked|measured?)(?: it)? (?:with|by|using)|with|using|via|until|用|运行|跑|验证命令是?|验证))?[\s,;:。]*$`)
	goalStart  = words.NewPattern(`^(?:目标(?:是|:)|goal:|to )?[\s,;:]*`)
	afterWords = words.NewPattern(`[\s,]*(?:来?验证)?[\s。]*$`)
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
	if !starting.In(message.Folded) {
		return Phrase{}
	}
	rest := starting.Strip(message)
	p := Phrase{Intent: Start}
	p.read(rest.Typed)
	// In Chinese a space or a colon sets an order off from its object, as in "自动迭代 不要超过 2 秒".
	head := message.Folded[:len(message.Folded)-len(rest.Folded)]
	setOff := strings.TrimRight(head, " \n\t:,") != head && !strings.Contains(head, "research")
	if asking.In(rest.Folded) || talkingAbout.In(rest.Folded) && !setOff {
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
	goal = take(goal, repository, func(dir string) { p.Input.Repo = dir })
	p.Input.Verify = strings.TrimSpace(take(verify, changeDir, func(dir string) { p.Input.Repo = dir }))
	p.Input.Goal = unquote(joiner.Strip(goalStart.Strip(afterWords.Strip(words.NewSpan(strings.Join(strings.Fields(goal), " "))))).Typed)
}

// isQuotedCommand tells "speed it up `npm run bench`" from "speed up `parse` make test".
func isQuotedCommand(text string, at []int) bool {
	_, later := split("x " + text[at[1]:])
	return later == ""
}

// take cuts a pattern's first match out of text, and hands over its group.
func take(text string, pattern words.Pattern, use func(string)) string {
	span := words.NewSpan(text)
	at := pattern().FindStringIndex(span.Folded)
	if at == nil {
		return text
	}
	group, _ := pattern.Group(span)
	use(unquote(group.Typed))
	return span.Slice(0, at[0]).Typed + " " + span.Slice(at[1], len(span.Folded)).Typed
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
	for _, pattern := range []words.Pattern{limit, limitInHan} {
		text = take(text, pattern, func(value string) {
			if !options["max-iterations"](words.Fold(value)) {
				p.BadFlag = value
			}
		})
	}
	return text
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

func hasHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}
