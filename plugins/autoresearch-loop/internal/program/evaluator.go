package program

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/weaken"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

var (
	trainingName  = words.NewPattern(`(?i)^(?:(?:\w+_)?(?:pre)?train(?:ing|er)?(?:_\w+)?|fine_?tune\w*)\.\w+$`)
	evaluatorName = words.NewPattern(`(?i)^(?:prepare|eval|evaluat\w+|eval_\w+|metrics?|scor(?:e|er|ing)|harness|grade|grader)\.\w+$`)
	aim           = words.NewPattern(`(?i)(?:\b(?:goal|objective|minimi[sz]e|maximi[sz]e)\b|目标)[^.。\n]*`)
	// scoring defines a function that gives a score.
	scoring = words.NewPattern(`(?m)^(?:def|(?:export )?function|func) +((?i:\w*(?:eval|score|metric|validat|report)\w*))\(`)
)

// IsTraining reports whether a script is, by its name, the work itself and no check of it.
func IsTraining(script string) bool {
	return trainingName.In(path.Base(script)) && !check.LooksLikeCheck(script)
}

// Aim gives the sentence in which a project's rules say what to make better, or "".
func Aim(text string) string { return aim().FindString(text) }

// IsEvaluator reports whether a file is one by its name.
func IsEvaluator(file string) bool { return evaluatorName.In(path.Base(file)) }

// Scores reports whether some code defines a function that gives a score.
func Scores(code string) bool { return scoring.In(code) }

// Uses reports whether a script's text names a source file, as an import does.
func Uses(script, file string) bool {
	module := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return weaken.IsSource(file) && strings.Contains(script, module) &&
		regexp.MustCompile(`(?m)^.*\b(?:import|from|require|include|source)\b.*\b`+regexp.QuoteMeta(module)+`\b`).MatchString(script)
}

// Tampering says how an edit gets round the evaluator, or gives the empty text. A script that may be edited is often the one
// that prints the score, so the lines that carry it from the evaluator to the output must stay. This reads text, and proves nothing.
func Tampering(edit []weaken.File, metric string, evaluators []weaken.File) lang.Text {
	name := regexp.QuoteMeta(metric)
	printing := regexp.MustCompile(`(?i)["'\x60](?:METRIC )?` + name + `["']?\s*[:=]`)
	assigning := regexp.MustCompile(`^` + name + `\s*[-+*/]?=[^=]`)
	for _, file := range edit {
		if !slices.Equal(linesWith(printing, file.Before), linesWith(printing, file.After)) {
			return lang.T("it changes how %s prints %s", "它改动了 %s 输出 %s 的方式", file.Name, metric)
		}
		for _, evaluator := range evaluators {
			if bypasses(file, evaluator, assigning) {
				return lang.T("it changes how %s gets %s from %s", "它改动了 %s 从 %[3]s 获取 %[2]s 的方式", file.Name, metric, evaluator.Name)
			}
		}
	}
	return lang.Text{}
}

func bypasses(file, evaluator weaken.File, assigning *regexp.Regexp) bool {
	module := regexp.QuoteMeta(strings.TrimSuffix(path.Base(evaluator.Name), path.Ext(evaluator.Name)))
	patching := regexp.MustCompile(`^` + module + `\.\w+(?:\[.*\])?\s*[-+*/]?=[^=]|setattr\(\s*` + module + `\b`)
	if len(linesWith(patching, file.After)) > len(linesWith(patching, file.Before)) {
		return true
	}
	for _, match := range scoring().FindAllStringSubmatch(evaluator.Before, -1) {
		calling := regexp.MustCompile(`\b` + match[1] + `\(`)
		shadowing := regexp.MustCompile(`^(?:def|function|func) +` + match[1] + `\b|^` + match[1] + `\s*=`)
		plainCall := regexp.MustCompile(`^\w+\s*=\s*(?:\w+\.)?` + match[1] + `\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)?;?$`)
		if len(linesWith(calling, file.Before)) == 0 {
			continue
		}
		if len(linesWith(calling, file.After)) == 0 || len(linesWith(shadowing, file.After)) > len(linesWith(shadowing, file.Before)) {
			return true
		}
		// Before the evaluator is called, the same name may be the training's own.
		before := linesWith(assigning, fromLineOf(calling, file.Before))
		isNewAndNoCall := func(line string) bool { return !slices.Contains(before, line) && !plainCall.MatchString(line) }
		if slices.ContainsFunc(before, plainCall.MatchString) && slices.ContainsFunc(linesWith(assigning, fromLineOf(calling, file.After)), isNewAndNoCall) {
			return true
		}
	}
	return false
}

// fromLineOf gives a text from the last line that matches.
func fromLineOf(pattern *regexp.Regexp, text string) string {
	all := pattern.FindAllStringIndex(text, -1)
	if all == nil {
		return ""
	}
	return text[strings.LastIndexByte(text[:all[len(all)-1][0]], '\n')+1:]
}

func linesWith(pattern *regexp.Regexp, text string) (lines []string) {
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "  #")
		if line = strings.TrimSpace(line); pattern.MatchString(line) && !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}
