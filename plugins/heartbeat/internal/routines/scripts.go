package routines

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/sdk/lang"
)

const (
	longestSequence = 8
	mostScripts     = 5
)

// A sequence is commands that ran one after another in a folder.
type sequence struct {
	dir string
	// lines has a line feed before and after each command, so that a search in it finds whole commands only.
	lines string
}

func (s sequence) has(line string) bool { return strings.Contains(s.lines, "\n"+line+"\n") }

func longestFirst(a, b sequence) int {
	return cmp.Or(len(b.lines)-len(a.lines), strings.Compare(a.dir+a.lines, b.dir+b.lines))
}

// draftScripts drafts one for each longest sequence that recurs in separate turns.
func draftScripts(events []activity.Event) (drafts []proposals.Draft) {
	turns := turnsBySequence(events)
	var chosen []sequence
	for _, s := range slices.SortedFunc(maps.Keys(turns), longestFirst) {
		isPartOf := func(longer sequence) bool { return strings.Contains(longer.lines, s.lines) }
		if len(turns[s]) < often || len(chosen) == mostScripts || slices.ContainsFunc(chosen, isPartOf) {
			continue
		}
		chosen = append(chosen, s)
		lines := strings.Split(strings.TrimSpace(s.lines), "\n")
		drafts = append(drafts, proposals.Draft{
			Kind:  api.KindScript,
			About: s.dir + s.lines,
			Title: lang.T("These %d commands ran together in %d turns, from `%s`. Accept to make a skill of them",
				"这 %d 条命令在 %d 轮对话中一起出现，以 `%s` 开头。接受后会做成一个技能",
				len(lines), len(turns[s]), lang.Clip(lines[0], 60)),
			Script: script(s.dir, lines),
		})
	}
	return drafts
}

// turnsBySequence gives the turns in which each sequence of two or more different commands ran.
func turnsBySequence(events []activity.Event) map[sequence]map[string]bool {
	turns := map[sequence]map[string]bool{}
	for _, stretch := range stretches(events) {
		for from, first := range stretch {
			s := sequence{dir: first.Dir, lines: "\n" + first.Command + "\n"}
			for _, next := range stretch[from+1 : min(len(stretch), from+longestSequence)] {
				if s.has(next.Command) {
					break
				}
				s.lines += next.Command + "\n"
				if turns[s] == nil {
					turns[s] = map[string]bool{}
				}
				turns[s][first.Turn] = true
			}
		}
	}
	return turns
}

// stretches gives each turn's runs of commands that worked, in one folder. Those that only look are passed over.
func stretches(events []activity.Event) (all [][]activity.Event) {
	open := map[string]int{} // The place in all of each turn's last stretch.
	for _, e := range events {
		if e.Command == "" || !e.Failed && !command.Parse(e.Command).Changes() {
			continue
		}
		at, continues := open[e.Turn]
		switch {
		case e.Failed || !canReplay(e.Command):
			delete(open, e.Turn)
		case continues && all[at][0].Dir == e.Dir:
			all[at] = append(all[at], e)
		default:
			open[e.Turn] = len(all)
			all = append(all, []activity.Event{e})
		}
	}
	return all
}

// canReplay is false for a command that was stored without its secret or its end, or that has several lines.
func canReplay(line string) bool {
	return !strings.Contains(line, redact.Marker) && !strings.HasSuffix(line, "…") && !strings.Contains(line, "\n")
}

// script gives each command its own subshell, as exec did.
func script(dir string, lines []string) string {
	text := "#!/bin/sh\nset -e\n"
	if quoted, err := syntax.Quote(dir, syntax.LangPOSIX); dir != "" && err == nil {
		text += "cd " + quoted + "\n"
	}
	for _, line := range lines {
		if quoted, err := syntax.Quote(line, syntax.LangPOSIX); err == nil && strings.ContainsAny(line, "&|;") {
			line = "sh -c " + quoted
		}
		text += line + "\n"
	}
	return text
}
