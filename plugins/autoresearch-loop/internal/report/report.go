// Package report shows stored runs: as a list, one attempt, a table, an HTML page, and findings for doctor.
package report

import (
	"context"

	"ganglion/kit/durable"
	"ganglion/kit/run/git"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	shownDiffCharacters = 200_000
	// pageDiffCharacters is shared among a page's attempts.
	pageDiffCharacters = 2_000_000
)

// List gives runs without their histories and receipts.
func List(runs []*record.Record) api.Runs {
	list := api.Runs{Runs: []api.Run{}}
	for _, r := range runs {
		listed := r.Run
		listed.History = []api.Attempt{}
		listed.BaselineReceipt = nil
		list.Runs = append(list.Runs, listed)
	}
	return list
}

// Attempt gives the attempt with a number, counted from 1, and its diff.
func Attempt(r *record.Record, number int) (api.Shown, error) {
	if number < 1 || number > len(r.History) {
		return api.Shown{}, sdk.Fail(sdk.NotFound,
			lang.T("%s has %d attempts", "%s 只有 %d 次尝试", r.ID, len(r.History)),
			lang.T("`ganglion loop summary` lists them.", "`ganglion loop summary` 会列出它们。"))
	}
	return show(r, number, shownDiffCharacters)
}

// Page makes a run into one HTML file, which has no script and asks for nothing else.
func Page(r *record.Record, language lang.Code) (api.Page, error) {
	var attempts []api.Shown
	for i := range r.History {
		shown, err := show(r, i+1, min(shownDiffCharacters, pageDiffCharacters/len(r.History)))
		if err != nil {
			return api.Page{}, err
		}
		attempts = append(attempts, shown)
	}
	return api.Page{ID: r.ID, HTML: page{Run: r.Run, language: language}.html(attempts)}, nil
}

func show(r *record.Record, number, maxCharacters int) (api.Shown, error) {
	shown := api.Shown{Attempt: r.History[number-1]}
	if shown.Patch == "" {
		return shown, nil
	}
	patch, err := durable.Read(r.AttemptPatch(number))
	shown.Changes, shown.Diff = abridge(string(patch), maxCharacters)
	shown.FileCount = max(shown.FileCount, len(shown.Changes))
	return shown, err
}

// Checkup is the plugin's part of `ganglion doctor`.
func Checkup(ctx context.Context, store record.Store, caller sdk.Caller) (found sdk.Findings) {
	install := lang.T("Install git %s or later.", "请安装 git %s 或更高版本。", git.OldestVersion)
	if version, err := git.Version(ctx); err != nil {
		found.Add(caller.Lang, "git", sdk.Warning, lang.T("git is not on the PATH, so loops and sync cannot run", "PATH 中没有 git，无法使用迭代和同步"), install)
	} else if git.IsTooOld(version) {
		found.Add(caller.Lang, "git", sdk.Warning, lang.T("git %s is too old for loops", "git %s 版本过低，无法使用迭代", version), install)
	}
	runs, damage := store.All(ctx, caller.Agent)
	found.AddFailure(caller.Lang, "loop_state", sdk.Warning, damage)
	for _, r := range runs {
		if r.Status == api.Interrupted {
			found.Add(caller.Lang, "loop_interrupted", sdk.Warning,
				lang.T("The loop %s was interrupted", "迭代 %s 被中断了", r.ID),
				lang.T("Run `ganglion loop resume %s`, or `ganglion loop stop %[1]s`.",
					"请运行 `ganglion loop resume %s` 或 `ganglion loop stop %[1]s`。", r.ID))
		}
	}
	return found
}
