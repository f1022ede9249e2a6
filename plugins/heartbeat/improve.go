package heartbeat

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/lang"
)

const (
	longestRoutine = 8
	mostRoutines   = 5
	slowCommand    = 5 * time.Second
)

func (b *beat) improve() api.Ran {
	events, err := b.eventsSince(14)
	return b.steps("improvements",
		step{lang.T("The search for routines", "重复流程分析"), func() (lang.Text, error) {
			proposals := b.routines(events)
			filed, fileErr := b.file(proposals...)
			return lang.T("Recurring command sequences: %d; new drafts %d", "反复出现的命令序列：%d 个；新起草脚本 %d 个", len(proposals), filed), errors.Join(err, fileErr)
		}},
		step{lang.T("The search for slow commands", "慢命令分析"), func() (lang.Text, error) {
			proposals := b.slowCommands(events)
			_, err := b.file(proposals...)
			return lang.T("Slow commands: %d", "慢命令：%d 条", len(proposals)), err
		}},
		step{lang.T("The check of settings", "设置检查"), b.checkSettings},
	)
}

// stretches gives each turn's runs of commands that worked, in one folder. Those that only look are passed over.
func stretches(events []event) (all [][]event) {
	open := map[string]int{}
	for _, e := range events {
		at, continues := open[e.Turn]
		switch {
		case e.Command == "" || !e.Failed && !command.Parse(e.Command).Changes():
		case e.Failed || strings.Contains(e.Command, redact.Marker) || strings.HasSuffix(e.Command, "…") || strings.Contains(e.Command, "\n"):
			delete(open, e.Turn)
		case continues && all[at][0].Dir == e.Dir:
			all[at] = append(all[at], e)
		default:
			open[e.Turn], all = len(all), append(all, []event{e})
		}
	}
	return all
}

// routines drafts a script for each longest sequence that recurs in separate turns.
func (b *beat) routines(events []event) (proposals []api.Proposal) {
	type routine struct{ dir, lines string }
	turns := map[routine]map[string]bool{}
	for _, stretch := range stretches(events) {
		for from, first := range stretch {
			r := routine{first.Dir, "\n" + first.Command + "\n"}
			for _, next := range stretch[from+1 : min(len(stretch), from+longestRoutine)] {
				if strings.Contains(r.lines, "\n"+next.Command+"\n") {
					break
				}
				if r.lines += next.Command + "\n"; turns[r] == nil {
					turns[r] = map[string]bool{}
				}
				turns[r][first.Turn] = true
			}
		}
	}
	var chosen []routine
	for _, r := range slices.SortedFunc(maps.Keys(turns), func(a, b routine) int {
		return cmp.Or(len(b.lines)-len(a.lines), strings.Compare(a.dir+a.lines, b.dir+b.lines))
	}) {
		if len(turns[r]) < recurring || len(chosen) == mostRoutines || slices.ContainsFunc(chosen, func(longer routine) bool { return strings.Contains(longer.lines, r.lines) }) {
			continue
		}
		chosen = append(chosen, r)
		lines := strings.Split(strings.TrimSpace(r.lines), "\n")
		p := b.proposal(scriptKind, r.dir+r.lines, lang.T("These %d commands ran together in %d turns, from `%s`. Accept to make a skill of them", "这 %d 条命令在 %d 轮对话中一起出现，以 `%s` 开头。接受后会做成一个技能", len(lines), len(turns[r]), lang.Clip(lines[0], 60)), lang.Text{})
		p.Script = script(r.dir, lines)
		proposals = append(proposals, p)
	}
	return proposals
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

func (b *beat) slowCommands(events []event) (proposals []api.Proposal) {
	groups, commands := groupBy(events, func(e event) string {
		if e.Failed || time.Duration(e.DurationMS)*time.Millisecond < slowCommand || strings.HasPrefix(e.Command, "sleep ") {
			return ""
		}
		return e.Command
	})
	for _, line := range commands {
		var total time.Duration
		for _, e := range groups[line] {
			total += time.Duration(e.DurationMS) * time.Millisecond
		}
		proposals = append(proposals, b.proposal("slow", line, lang.T("`%s` was slow %d times, and took at least %s in all", "`%s` 有 %d 次运行较慢，累计至少 %s", lang.Clip(line, 100), len(groups[line]), total.Round(time.Second)),
			lang.T("A loop could try to speed it up: autoresearch make it faster `%s`", "可以用迭代试着提速：自动迭代 提速 `%s`", line)))
	}
	return proposals
}
