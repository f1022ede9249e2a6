// Package phrase reads the chat messages that start and stop a loop.
package phrase

import (
	"reflect"
	"strings"

	"ganglion/kit/text/speech"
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
	// Steer is never parsed: it is what a Start comes to while a run goes on.
	Steer = "loop_steer"
)

// maxBytes keeps a pasted document from being parsed.
const maxBytes = 4000

// Phrase is what a message asks for. Its Intent is "" if that is nothing of ours.
type Phrase struct {
	Intent string
	ID     string // The run that a stop, a status or an apply names.
	Input  api.StartInput
	// Said is all that follows the start words.
	Said string
	// Skip are the keeps that an apply leaves out.
	Skip []int
	// BadFlag is an option that is not one of ours, or whose value is wrong.
	BadFlag string
}

// Parse reads a whole message.
func Parse(text string) Phrase {
	if len(text) > maxBytes {
		return Phrase{}
	}
	message := words.NewSpan(strings.TrimSpace(text))
	for _, control := range controls {
		if id, ok := control.pattern.Group(message); ok {
			return Phrase{Intent: control.intent, ID: id.Folded}
		}
	}
	if match := skipping().FindStringSubmatch(message.Folded); match != nil {
		p := Phrase{Intent: Apply, ID: match[1]}
		for _, number := range attemptNumber().FindAllString(match[2], -1) {
			p.Skip = append(p.Skip, int(words.Number(number)))
		}
		return p
	}
	p := Phrase{Intent: Start}
	if dir, ok := repoFirst.Group(message); ok {
		p.setRepo(dir.Typed)
		message = repoFirst.Strip(message)
	}
	if !starting.In(message.Folded) {
		return Phrase{}
	}
	rest := starting.Strip(message)
	opening := strings.TrimSuffix(message.Folded, rest.Folded)
	p.Said = rest.Typed
	if !isOrder(opening, rest.Folded) {
		// "autoresearch: never use fp16" starts nothing, and is addressed to a run all the same.
		if strings.Contains(opening, ":") && !speech.EndsAsQuestion(rest.Folded) && p.Input.Repo == "" {
			return Phrase{Said: rest.Typed}
		}
		return Phrase{}
	}
	p.readStart(rest.Typed)
	return p
}

// AsSteering reads a message as words for a run that is going on. It is that if it gives nothing that only a new run takes.
func (p Phrase) AsSteering() (_ api.SteerInput, is bool) {
	in := p.Input
	limits := api.SteerInput{
		MaxIterations: in.MaxIterations, Plateau: in.Plateau, MaxRuns: in.MaxRuns,
		MaxMinutes: in.MaxMinutes, MaxTokens: in.MaxTokens, MaxCost: in.MaxCost,
	}
	onlyThose := api.StartInput{
		Goal: in.Goal, MaxIterations: in.MaxIterations, Plateau: in.Plateau, MaxRuns: in.MaxRuns,
		MaxMinutes: in.MaxMinutes, MaxTokens: in.MaxTokens, MaxCost: in.MaxCost,
	}
	// In "try `torch.compile`" the backticks hold no command.
	if _, command := split(in.Verify); command == "" && strings.Contains(p.Said, "`"+in.Verify+"`") {
		onlyThose.Verify = in.Verify
	}
	said := words.NewSpan(p.Said)
	switch {
	case p.Said == "" || p.BadFlag != "" || !reflect.DeepEqual(in, onlyThose):
		return api.SteerInput{}, false
	case ideaLabel.In(said.Folded):
		return api.SteerInput{Idea: []string{ideaLabel.Strip(said).Typed}}, true
	case p.Intent == Start && in.Goal == "" && in.Verify == "":
		return limits, true
	case flag.In(said.Folded):
		limits.Text = in.Goal
		return limits, true
	}
	// The number in "freeze it for 2 iterations" is no limit of the run's.
	return api.SteerInput{Text: p.Said}, true
}

// isOrder tells an order to start from talk about loops, by the start words and the rest of the message.
func isOrder(opening, rest string) bool {
	// speech.IsQuestion would be too wide, since a goal may hold a question: "自动迭代 查出为什么慢 make bench".
	if speech.EndsAsQuestion(rest) || speech.OpensAsQuestion(rest) || describing.In(rest) || complaining.In(rest) {
		return false
	}
	// In Chinese a space or a colon sets an order off from its object, as in "自动迭代 不要超过 2 秒".
	setOff := strings.TrimRight(opening, " \n\t:,!") != opening && !strings.Contains(opening, "research")
	return setOff || !remarking.In(rest)
}

// readStart fills the input in from what follows the start words.
func (p *Phrase) readStart(text string) {
	goal, verify, quoted := cutQuotedCommand(text)
	if !quoted {
		goal, verify = split(p.takeOptions(text, p.safeOptions()))
		verify = p.takeRunner(verify)
	}
	goal = p.takeOptions(goal, p.allOptions())
	goal = words.Take(goal, repository, p.setRepo)
	verify = words.Take(verify, changeDir, p.setRepo)
	bareGoal := joiner.Strip(goalStart.Strip(words.NewSpan(lang.OneLine(goal))))
	p.Input.Goal = unquote(bareGoal.Typed)
	p.Input.Verify = strings.TrimSpace(verify)
}

func (p *Phrase) setRepo(dir string) { p.Input.Repo = unquote(dir) }

// cutQuotedCommand takes the last text in backticks for the command, unless a command follows it.
// That tells "speed it up `npm run bench`" from "speed up `parse` make test".
func cutQuotedCommand(text string) (goal, command string, found bool) {
	all := backticked().FindAllStringSubmatchIndex(text, -1)
	if all == nil {
		return "", "", false
	}
	at := all[len(all)-1]
	before := text[:at[0]]
	after := text[at[1]:]
	if _, later := split(after); later != "" {
		return "", "", false
	}
	inner := text[max(at[2], at[4]):max(at[3], at[5])] // The group that did not match is at -1.
	return before + " " + after, strings.Trim(inner, " \n"), true
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	for _, marks := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"「", "」"}, {"[", "]"}, {"【", "】"}} {
		inner, opened := strings.CutPrefix(text, marks[0])
		inner, closed := strings.CutSuffix(inner, marks[1])
		if opened && closed && !strings.Contains(inner, marks[1]) {
			return inner
		}
	}
	return text
}
