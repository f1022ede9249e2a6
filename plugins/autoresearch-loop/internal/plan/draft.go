package plan

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/run/shell"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/sdk/lang"
)

// draft is a run that is being checked against the files of its base commit.
type draft struct {
	run   *record.Record
	files []string
}

func newDraft(ctx context.Context, r *record.Record) (draft, error) {
	files, err := r.Checkout.Files(ctx, r.Base)
	return draft{run: r, files: files}, err
}

// inRepo turns a path as the user gave it into one from the repository's top.
func (d draft) inRepo(name string) string {
	if relative, err := filepath.Rel(d.run.Repo, name); err == nil && filepath.IsAbs(name) {
		return filepath.ToSlash(relative)
	}
	return path.Join(d.run.Subdir, filepath.ToSlash(strings.TrimSpace(name)))
}

func (d draft) tracked(name string) bool {
	return slices.ContainsFunc(d.files, func(file string) bool { return scope.Under(file, name) })
}

func (d draft) onDisk(name string) bool {
	_, err := os.Stat(filepath.Join(d.run.Repo, name))
	return err == nil && filepath.IsLocal(name)
}

// supplied reports whether the worktree gets a path by a link or a copy.
func (d draft) supplied(name string) bool {
	parts := slices.Concat(d.run.Settings.Links, d.run.Settings.Copies)
	return slices.ContainsFunc(parts, func(part string) bool { return scope.Under(name, part) })
}

// worktreeLacks reports whether a relative path is in the user's checkout and will not be in the worktree.
func (d draft) worktreeLacks(given string) bool {
	name := d.inRepo(given)
	if filepath.IsAbs(given) || name == "." || d.run.Settings.Setup != "" { // A setup command may make anything.
		return false
	}
	return d.onDisk(name) && !d.tracked(name) && !d.supplied(name)
}

// checkScripts refuses a command whose script the worktree would lack, which would pass for a failing baseline.
func (d draft) checkScripts() error {
	r := d.run
	if r.Subdir != "" && !d.tracked(r.Subdir) {
		return invalid.Field("repo",
			lang.T("%s has no committed file", "%s 中没有已提交的文件", r.Subdir),
			lang.T("Commit it first.", "请先提交它。"))
	}
	for _, script := range slices.Concat(check.Scripts(r.Verify), check.Scripts(r.Settings.Guard)) {
		if d.worktreeLacks(script) && len(shell.Calls(r.Verify)) == 1 {
			return invalid.Field("verify",
				lang.T("%s is not committed, so the worktree would not have it", "%s 尚未提交，工作树中不会有它", d.inRepo(script)),
				lang.T("Commit it, or add --link %s.", "请提交它，或加上 --link %s。", strings.Split(script, "/")[0]))
		}
	}
	return nil
}

// CheckAgentCmd refuses an agent script that the user can see and the worktree will not have.
func CheckAgentCmd(ctx context.Context, r *record.Record) error {
	d, err := newDraft(ctx, r)
	if err != nil {
		return err
	}
	for _, script := range check.Scripts(r.AgentCmd) {
		if d.worktreeLacks(script) && len(shell.Calls(r.AgentCmd)) == 1 {
			return invalid.Field("agent_cmd",
				lang.T("the agent command runs in the worktree, which will not have %s",
					"智能体命令在工作树中运行，那里不会有 %s", d.inRepo(script)),
				lang.T("Give its absolute path.", "请使用它的绝对路径。"))
		}
	}
	return nil
}

// addWarnings names what is allowed and may not be what the user expects.
func (d draft) addWarnings(ctx context.Context) error {
	r := d.run
	dirty, err := r.Checkout.Uncommitted(ctx)
	if err != nil {
		return err
	}
	dirty = slices.DeleteFunc(dirty, func(name string) bool { return d.supplied(path.Clean(name)) })
	if len(dirty) > 0 {
		r.Warn(lang.T("Your uncommitted work is not included, and stays as it is: %s",
			"你未提交的改动不包含在内，也不会被触碰：%s", lang.Clip(strings.Join(dirty, ", "), 120)))
	}
	if strings.Contains(r.Verify, r.Repo) {
		r.Warn(lang.T("The verify names your own checkout, where no edit is made. Use relative paths for what is to be measured",
			"验证命令引用了你自己的目录，那里不会有任何改动。要测量的内容请使用相对路径"))
	}
	if slices.ContainsFunc(check.Scripts(r.HoldoutCmd), func(script string) bool { return d.tracked(d.inRepo(script)) }) {
		r.Warn(lang.T("The holdout's script is in the repository, where the model can read it", "留出检验的脚本在仓库中，模型可以读到它"))
	}
	return nil
}
