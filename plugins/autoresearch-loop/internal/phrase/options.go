package phrase

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/internal/program"
)

// A setter stores an option's value, and reports whether the value is a good one.
type setter func(value string) bool

// optionSet is the options to take out of a text.
type optionSet struct {
	setters map[string]setter
	// complete means that the text holds no command, so any other option is a mistake.
	complete bool
}

// safeOptions are those that a verify command is unlikely to have itself.
func (p *Phrase) safeOptions() optionSet {
	in := &p.Input
	return optionSet{setters: map[string]setter{
		"max-iterations":        setCount(&in.MaxIterations),
		"convergence-threshold": setCount(&in.ConvergenceThreshold),
		"max-runs":              setCount(&in.MaxRuns),
		"repo":                  setText(&in.Repo),
		"scope":                 addText(&in.Scope),
		"protect":               addText(&in.Protect),
		"link":                  addText(&in.Link),
	}}
}

// allOptions is for a text that the command has been cut out of.
func (p *Phrase) allOptions() optionSet {
	in := &p.Input
	setters := map[string]setter{
		"metric":      setText(&in.Metric),
		"direction":   setText(&in.Direction),
		"pattern":     setText(&in.Pattern),
		"setup":       setText(&in.Setup),
		"guard":       setText(&in.Guard),
		"holdout":     setText(&in.Holdout),
		"timeout":     setCount(&in.Timeout),
		"plateau":     setCount(&in.Plateau),
		"max-repeats": setCount(&in.MaxRepeats),
		"max-minutes": setAmount(&in.MaxMinutes),
		"max-tokens":  setCount(&in.MaxTokens),
		"max-cost":    setAmount(&in.MaxCost),
		"parallel":    setCount(&in.Parallel),
		"runner":      setText(&in.Runner),
		"bound":       addText(&in.Bound),
	}
	maps.Copy(setters, p.safeOptions().setters)
	return optionSet{setters: setters, complete: true}
}

// takeOptions cuts options, and a limit in words, out of a text. It notes a wrong one in BadFlag.
func (p *Phrase) takeOptions(text string, options optionSet) string {
	text = flag().ReplaceAllStringFunc(text, func(option string) string {
		match := flag().FindStringSubmatch(option)
		name := strings.ReplaceAll(match[1], "_", "-")
		set, ours := options.setters[name]
		if !ours {
			// A mistyped --max-iterations must not end up in the command.
			if !options.complete && !strings.HasPrefix(name, "max-it") {
				return option
			}
			p.BadFlag = strings.TrimSpace(option)
			return ""
		}
		good := set(unquote(match[2]))
		if !good {
			p.BadFlag = strings.TrimSpace(option)
		}
		return ""
	})
	text = p.takeCount(text, runs, &p.Input.MaxRuns)
	text = p.takeCount(text, lanes, &p.Input.Parallel)
	return p.takeCount(text, limit, &p.Input.MaxIterations)
}

// takeRunner cuts our options about where to run from the end of a command. Go's tests have a --parallel of their own,
// as other runners do, so that is taken only from a training script.
func (p *Phrase) takeRunner(command string) string {
	setters := map[string]setter{}
	if strings.Contains(command, "--runner slurm") || strings.Contains(command, "--runner=slurm") {
		setters["runner"] = setText(&p.Input.Runner)
	}
	if len(setters) > 0 || slices.ContainsFunc(check.Scripts(command), program.IsTraining) {
		setters["parallel"] = setCount(&p.Input.Parallel)
	}
	if len(setters) == 0 {
		return command
	}
	return p.takeOptions(command, optionSet{setters: setters})
}

func (p *Phrase) takeCount(text string, pattern words.Pattern, into *int) string {
	return words.Take(text, pattern, func(value string) {
		*into = int(words.Number(words.Fold(value)))
		if *into == 0 {
			p.BadFlag = value
		}
	})
}

func setAmount(into *float64) setter {
	return func(value string) bool {
		*into, _ = strconv.ParseFloat(value, 64) // What is no number gives 0.
		return *into > 0 && !math.IsInf(*into, 1)
	}
}

func setCount(into *int) setter {
	return func(value string) bool {
		*into, _ = strconv.Atoi(value) // What is no number gives 0.
		return *into > 0
	}
}

func setText(into *string) setter {
	return func(value string) bool {
		*into = value
		return value != ""
	}
}

func addText(into *[]string) setter {
	return func(value string) bool {
		*into = append(*into, value)
		return value != ""
	}
}
