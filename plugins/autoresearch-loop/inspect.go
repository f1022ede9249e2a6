package loop

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/report"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	shownDiffCharacters = 200_000
	// reportDiffCharacters is shared among a report's attempts.
	reportDiffCharacters = 2_000_000
	exportHeader         = "iteration\ttime\tcommit\tmetric\tresult\treason\tverify_runs\tfiles\tsummary\n"
)

func (s *service) status(ctx context.Context, caller sdk.Caller, which api.Which) (api.Run, error) {
	r, err := s.find(ctx, caller, which)
	if err != nil {
		return api.Run{}, err
	}
	return r.view(caller), nil
}

func (s *service) summary(ctx context.Context, caller sdk.Caller, which api.Which) (api.Report, error) {
	run, err := s.status(ctx, caller, which)
	return api.Report{Run: run, Wording: run.Word(caller.Lang)}, err
}

func (s *service) list(ctx context.Context, caller sdk.Caller, _ sdk.None) (api.Runs, error) {
	list := api.Runs{Runs: []api.Run{}}
	runs, _ := s.all(ctx, caller.Agent) // Doctor names the damaged ones.
	for _, r := range runs {
		r.History, r.BaselineReceipt = []api.Attempt{}, nil
		list.Runs = append(list.Runs, r.Run)
	}
	return list, nil
}

func (s *service) show(ctx context.Context, caller sdk.Caller, in api.ShowInput) (api.Shown, error) {
	r, err := s.find(ctx, caller, in.Which)
	if err != nil {
		return api.Shown{}, err
	}
	number := cmp.Or(in.Iteration, r.Iteration)
	if number == 0 || number > len(r.History) {
		return api.Shown{}, sdk.Fail(sdk.NotFound, lang.T("%s has %d attempts", "%s 只有 %d 次尝试", r.ID, len(r.History)), lang.T("`ganglion loop summary` lists them.", "`ganglion loop summary` 会列出它们。"))
	}
	shown := api.Shown{Attempt: r.History[number-1]}
	if shown.Patch == "" {
		return shown, nil
	}
	diff, err := durable.Read(r.attemptPatch(number))
	shown.Diff = lang.Clip(string(diff), shownDiffCharacters)
	return shown, err
}

func (s *service) page(ctx context.Context, caller sdk.Caller, which api.Which) (api.Page, error) {
	r, err := s.find(ctx, caller, which)
	if err != nil {
		return api.Page{}, err
	}
	diffs := make([]string, len(r.History))
	for i, attempt := range r.History {
		if attempt.Patch == "" {
			continue
		}
		diff, err := durable.Read(r.attemptPatch(i + 1))
		if err != nil {
			return api.Page{}, err
		}
		diffs[i] = lang.Clip(string(diff), min(shownDiffCharacters, reportDiffCharacters/len(diffs)))
	}
	return api.Page{ID: r.ID, HTML: report.Write(r.Run, diffs, caller.Lang)}, nil
}

// cell keeps text on its line, and from being read as a formula by a spreadsheet.
func cell(text string) string {
	if text = lang.OneLine(text); text != "" && strings.Contains(`=+-@"`, text[:1]) {
		return "'" + text
	}
	return text
}

func (s *service) export(ctx context.Context, caller sdk.Caller, which api.Which) (api.Table, error) {
	r, err := s.find(ctx, caller, which)
	if err != nil {
		return api.Table{}, err
	}
	var table strings.Builder
	table.WriteString(exportHeader)
	baseline := api.Attempt{Time: r.StartedAt, Commit: r.Base, Metric: r.Baseline, Result: "baseline"}
	if r.Imported != nil {
		baseline.Reason = api.AsLogged
	}
	for _, a := range append([]api.Attempt{baseline}, r.History...) {
		value := "" // A crash has none, and 0 would read as the best.
		if a.Metric != nil {
			value = strconv.FormatFloat(*a.Metric, 'f', -1, 64)
		}
		fmt.Fprintf(&table, "%d\t%s\t%s\t%s\t%s\t%s\t%d\t%s\t%s\n", a.Iteration, a.Time.Format(time.RFC3339), cell(a.Commit), value, a.Result, a.Reason, a.VerifyRuns, cell(strings.Join(a.Files, " ")), cell(a.Summary))
	}
	return api.Table{Text: table.String()}, nil
}

func (s *service) onCheckup(ctx context.Context, caller sdk.Caller, _ sdk.None) (found sdk.Findings, err error) {
	add := func(check string, message, hint lang.Text) {
		found.Add(caller.Lang, check, sdk.Warning, message, hint)
	}
	if _, err := exec.LookPath("git"); err != nil {
		add("git", lang.T("git is not on the PATH, so loops and sync cannot run", "PATH 中没有 git，无法使用迭代和同步"), lang.T("Install git 2.31 or later.", "请安装 git 2.31 或更高版本。"))
	}
	runs, damage := s.all(ctx, caller.Agent)
	found.AddFailure(caller.Lang, "loop_state", sdk.Warning, damage)
	for _, r := range runs {
		if r.Status == api.Interrupted {
			add("loop_interrupted", lang.T("The loop %s was interrupted", "迭代 %s 被中断了", r.ID), lang.T("Run `ganglion loop resume %s`, or `ganglion loop stop %[1]s`.", "请运行 `ganglion loop resume %s` 或 `ganglion loop stop %[1]s`。", r.ID))
		}
	}
	return found, nil
}
