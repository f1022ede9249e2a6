package checklist

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk/lang"
)

var (
	noCadence      = lang.T("it names no cadence", "它没有写多久一次")
	cadenceInWords = lang.T("its cadence is only some words in a sentence", "它的时间安排只是句子里的几个字")
	partlyRead     = lang.T("its cadence has words that were not understood", "它的时间安排里有没看懂的字")
	otherTime      = lang.T("its text names a time or a day that its cadence does not have", "它的内容里写了时间安排之外的时间或日子")
	daysAbove      = lang.T("its heading names days that its own cadence does not keep to", "它的标题限定了日子，而它自己的时间安排没有")
	remarked       = lang.T("some of its words may mean that it is not in use", "它里面有些字可能表示它没有在用")
	otherZone      = lang.T("its time may be of another time zone than the agent's", "它的时间可能不是智能体所在时区的")

	checklistName = words.NewPattern(`heartbeat|check|心跳|检查|巡检`)
	onlyBoxes     = words.NewPattern(`^(?:\s*[-*+] \[ \] .*\n?)+$`)
)

// Reviewed is what Review finds.
type Reviewed struct {
	Sections []Section
	LeftOut  []LeftOut
	Top      string // The file's title and introduction, with no secret.
}

// Review is Read for a file that was not written for us. A job is beyond doubt only if its cadence accounts for
// every time that it names, and nothing else is said of it. now is in the agent's zone.
func Review(text string, now time.Time) Reviewed {
	p := parse(text)
	sections := p.sections
	trustPlainChecklist(sections)
	above, top := leadInsOf(p.prose)
	unknownAtTop := firstUnknown(top.introduction)
	isFileElsewhere := timing.NamesOtherZone(forWholeFile(strings.Split(text, "\n"), sections), now)
	for i := range sections {
		s := &sections[i]
		if s.Doubt != (lang.Text{}) || s.Problem != nil {
			continue
		}
		over := above[s.Start]
		over.unknown = cmp.Or(over.unknown, top.doubt)
		if s.Command != "" { // There may be no model to read these before it runs.
			over.unknown = cmp.Or(over.unknown, unknownAtTop)
		}
		isElsewhere := isFileElsewhere || timing.NamesOtherZone(s.Schedule+"\n"+s.Prompt, now)
		switch {
		case over.unknown != "":
			s.Doubt = lang.T("it stands under “%s”, and only you can tell whether that puts it off",
				"它写在“%s”下面，是否因此不用做，只有你能判断", lang.Clip(redact.Secrets(over.unknown), longestName))
		case s.hasRemark(p.lines[s.Start]):
			s.Doubt = remarked
		case over.hasDays && isOnAllDays(s.Schedule):
			s.Doubt = daysAbove
		case !isWhollyRead(s.Schedule), dropsDays(s.Name, s.Schedule), dropsHours(s.Name, s.Schedule), over.hasHours && isRoundTheClock(s.Schedule):
			s.Doubt = partlyRead
		case slices.ContainsFunc(strings.Split(s.Prompt, "\n"), s.hasOtherTime):
			s.Doubt = otherTime
		case isElsewhere && when.Clocks(words.Fold(s.Schedule)) != nil:
			s.Doubt = otherZone
		}
	}
	return Reviewed{Sections: sections, LeftOut: p.leftOut, Top: top.masked()}
}

// trustPlainChecklist takes one list of boxes with no cadence for what OpenClaw did with it: a turn every half hour.
func trustPlainChecklist(sections []Section) {
	hasNone := func(s Section) bool { return s.Doubt == noCadence }
	at := slices.IndexFunc(sections, hasNone)
	if at >= 0 && !slices.ContainsFunc(sections[at+1:], hasNone) && checklistName.In(words.Fold(sections[at].Name)) && onlyBoxes.In(sections[at].Prompt) {
		sections[at].Doubt = lang.Text{}
	}
}

// forWholeFile leaves out the items and rows of jobs, which speak for themselves only.
func forWholeFile(lines []string, sections []Section) string {
	general := slices.Clone(lines)
	for _, s := range sections {
		for at := s.Start; at < min(s.End, len(lines)) && s.Doubt != noCadence; at++ {
			if item.In(lines[at]) || strings.HasPrefix(lines[at], "|") {
				general[at] = ""
			}
		}
	}
	return strings.Join(general, "\n")
}

// isWhollyRead reports whether a cadence is nothing but a schedule, or is a sentence whose other words do not change it.
func isWhollyRead(cadence string) bool {
	if schedule.Exact(cadence) == nil {
		return true
	}
	m, _ := mentionIn(cadence)
	whole, _ := schedule.Parse(cadence) // A section with no problem has one.
	ofTimes, err := schedule.Parse(m.words)
	return err == nil && reflect.DeepEqual(whole, ofTimes)
}

var (
	inlineCode = words.NewPattern("`[^`]*`")
	// partOfName is the 每日 of 每日流水, and monthsEdge a day that comes every month.
	partOfName = words.NewPattern(`每日(\p{Han})`)
	monthsEdge = words.NewPattern(`月[初中底末]|\b(?:end|start|beginning|day) of (?:the|each|every) (?:month|quarter)\b|\bmonth[- ]end\b`)
)

// hasOtherTime reports whether a line of the job says when, beyond the words of its cadence.
func (s Section) hasOtherTime(line string) bool {
	if len(line) > longestSentence {
		// A sentence that is too long to read may say anything.
		return slices.ContainsFunc(words.Sentences(line), func(part string) bool { return len(part) > longestSentence || s.hasOtherTime(part) })
	}
	rest := words.Fold(inlineCode().ReplaceAllString(strings.ReplaceAll(line, "**", ""), " "))
	cadence := words.Fold(s.Schedule)
	rest = strings.Replace(rest, cadence, " ", 1)
	for _, p := range slices.Backward(timing.Find(rest, anyDay)) {
		if strings.Contains(cadence, strings.TrimSpace(rest[p.From:p.To])) {
			rest = rest[:p.From] + " " + rest[p.To:]
		}
	}
	m, _ := mentionIn(rest)
	return m.isDetailed && m.words != beat().FindString(rest) || recurs.In(partOfName().ReplaceAllString(rest, "$1")) ||
		schedule.Weekdays(rest) != "" || monthsEdge.In(rest)
}

// dropsDays reports a cadence that would run on all days, under a heading that names some.
func dropsDays(above, cadence string) bool {
	return !isOnAllDays(above) && isOnAllDays(cadence)
}

func isOnAllDays(cadence string) bool { return schedule.Weekdays(words.Fold(cadence)) == "" }

var someHours = words.NewPattern(`白天|日间|[早晚夜]间|夜里|[上下]午|晚上|[上下]班|盘中|期间|时段|(?:工作|营业|交易)时间|整点` +
	`|\b(?:day ?time|(?:over)?nights?|mornings?|afternoons?|evenings?|during|on the hour|(?:business|work|working|office|market|waking|opening) hours)\b`)

// dropsHours reports an interval that would run round the clock, beside words that keep it to certain hours.
func dropsHours(name, cadence string) bool {
	return isRoundTheClock(cadence) && someHours.In(words.Fold(name+" "+cadence))
}

func isRoundTheClock(cadence string) bool {
	parsed, _ := schedule.Parse(cadence) // A section with no problem has one.
	return parsed.Every != 0 && parsed.Every < 24*time.Hour
}
