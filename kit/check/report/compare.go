package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ganglion/sdk/lang"
)

// Difference is what an edit did to a check.
type Difference struct {
	// Lost says what ran or passed before and does not now. It is the empty text if nothing was lost.
	Lost lang.Text
	// Gained means fewer failures, or that one is mended which hid others, with nothing lost.
	Gained bool
}

// HasLoss reports whether anything was lost.
func (d Difference) HasLoss() bool { return d.Lost != lang.Text{} }

// step is one tool's part of a Difference.
type step struct {
	lost      lang.Text
	uncovered bool // More is checked than before, so the count of failures may rise.
}

// Compare judges a run of a check against an earlier one. steps are its commands in the order in which they run, if that is known.
func Compare(before, after Report, steps []string) Difference {
	before = before.whole()
	after = after.whole()
	uncovered := false
	for _, was := range before.Outcomes {
		now, spoke := after.of(was.Tool)
		var s step
		switch {
		case !spoke && !was.Tool.Lints():
			s.lost = lang.T("%s no longer runs to its end", "%s 不再能完整运行", was.Tool)
		case !spoke && !wentPast(was.Tool, before, after, steps):
			s.lost = lang.T("%s no longer reports", "%s 不再给出结果", was.Tool)
		case was.Tool.Lints():
			s = compareFindings(was, now)
		default:
			s = compareTests(was, now)
		}
		if s.lost != (lang.Text{}) {
			return Difference{Lost: s.lost}
		}
		uncovered = uncovered || s.uncovered
	}
	for _, now := range after.Outcomes {
		if _, spoke := before.of(now.Tool); spoke || now.Failed() == 0 || after.Passed || len(before.Outcomes) == 0 {
			continue
		}
		if !isNextInLine(now.Tool, before, after) {
			return Difference{Lost: lang.T("%s now fails", "%s 现在不通过", now.Tool)}
		}
		uncovered = true
	}
	return Difference{Gained: uncovered || after.Failed() < before.Failed()}
}

// whole leaves out the outcomes that were cut, whose counts say nothing.
func (r Report) whole() Report {
	r.Outcomes = slices.DeleteFunc(slices.Clone(r.Outcomes), func(o Outcome) bool { return o.Cut })
	return r
}

// wentPast reports whether a linter that said nothing was content, and not left out by an earlier failure.
func wentPast(linter Tool, before, after Report, steps []string) bool {
	placeOf := func(tool Tool) int {
		return slices.IndexFunc(steps, func(step string) bool {
			return strings.Contains(step, string(tool)) && (tool != Ruff || !strings.Contains(step, string(RuffFormat)))
		})
	}
	at := placeOf(linter)
	// Some linters are silent when content. Nothing can have kept the first of several commands from running.
	isFirst := at == 0 && len(steps) > 1 && slices.Contains([]Tool{ESLint, TSC, GoVet}, linter)
	return after.Passed || isFirst || slices.ContainsFunc(after.Outcomes, func(other Outcome) bool {
		was, _ := before.of(other.Tool)
		return at >= 0 && placeOf(other.Tool) > at || was.Failed() > 0 && other.Failed() > 0
	})
}

// isNextInLine reports whether a tool only now gets to run, since all that failed before it passes.
func isNextInLine(tool Tool, before, after Report) bool {
	return before.Failed() > 0 && !slices.ContainsFunc(after.Outcomes, func(other Outcome) bool {
		_, spoke := before.of(other.Tool)
		return other.Tool != tool && spoke && other.Failed() > 0
	})
}

func compareFindings(was, now Outcome) step {
	wasBlocked := was.blockers()
	nowBlocked := now.blockers()
	// Mending one such file often shows the next, so it is their number that counts.
	if len(nowBlocked) > len(wasBlocked) {
		return step{lost: lang.T("%s can no longer read %s", "%s 无法再解析 %s", now.Tool, firstOnlyIn(nowBlocked, wasBlocked))}
	}
	if 0 < now.Runs && now.Runs < was.Runs {
		return step{lost: lang.T("the check stops before the last run of %s", "检查在最后一次运行 %s 之前就中止了", now.Tool)}
	}
	if was.Failed() == 0 && now.Runs <= was.Runs && now.Failed() > 0 {
		return step{lost: lang.T("%s now fails", "%s 现在不通过", now.Tool)}
	}
	return step{uncovered: len(nowBlocked) < len(wasBlocked) || was.Failed() > 0 && now.Runs > was.Runs}
}

// compareTests needs no name of a test that passed: each test that no longer fails must add one to the passes.
func compareTests(was, now Outcome) step {
	mended := max(0, was.failingTests()-now.failingTests())
	if was.Unnamed+now.Unnamed == 0 {
		mended = countOnlyIn(was.failing(), now.failing())
	}
	broken := cmp.Or(firstOnlyIn(now.failing(), was.failing()), firstOnlyIn(now.blockers(), was.blockers()))
	ranMore := now.Passed+now.failingTests() > was.Passed+was.failingTests()
	unblocked := countOnlyIn(was.blockers(), now.blockers()) > 0
	if was.Uncounted || now.Uncounted {
		if broken != "" && !unblocked {
			return step{lost: nowFails(broken)}
		}
		return step{uncovered: unblocked}
	}
	if name := firstInBoth(was.Passing, now.failing()); name != "" && !was.failing()[name] {
		return step{lost: nowFails(name)}
	}
	missing := was.Passed + mended - now.Passed
	stillHidden := unblocked && !ranMore && (len(now.blockers()) == 0 || now.Skipped > was.Skipped)
	switch {
	case missing > 0 && broken != "":
		return step{lost: nowFails(broken)}
	case missing > 0:
		return step{lost: lang.T("tests that no longer run or pass: %d", "有 %d 个测试不再运行或不再通过", missing)}
	case stillHidden:
		return step{lost: lang.T("the tests that could not be loaded are left out", "原先无法加载的测试被略过了")}
	}
	return step{uncovered: ranMore && (unblocked || mended > 0)}
}

func nowFails(test string) lang.Text {
	return lang.T("%s now fails", "%s 现在不通过", lang.Clip(test, 120))
}

// failing gives the names of the tests that ran and failed.
func (o Outcome) failing() map[string]bool {
	names := map[string]bool{}
	for _, failure := range o.Failures {
		if !failure.Blocks {
			names[failure.Name] = true
		}
	}
	return names
}

func (o Outcome) failingTests() int { return len(o.failing()) + o.Unnamed }

// blockers gives the files, packages or classes whose failure hides others.
func (o Outcome) blockers() map[string]bool {
	names := map[string]bool{}
	for _, failure := range o.Failures {
		if failure.Blocks {
			names[cmp.Or(failure.File, failure.Name)] = true
		}
	}
	return names
}

func onlyIn(these, others map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(these)), func(name string) bool { return others[name] })
}

func countOnlyIn(these, others map[string]bool) int { return len(onlyIn(these, others)) }

func firstOnlyIn(these, others map[string]bool) string { return append(onlyIn(these, others), "")[0] }

func firstInBoth(names []string, others map[string]bool) string {
	for _, name := range names {
		if others[name] {
			return name
		}
	}
	return ""
}
