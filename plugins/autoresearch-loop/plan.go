package loop

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/config"
	"ganglion/kit/redact"
	"ganglion/kit/run/shell"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const branchPrefix = "ganglion/"

// namedRepo is the repository that the caller names, or stands in. The agent's exec stands in the workspace by default, which names nothing.
func namedRepo(ctx context.Context, caller sdk.Caller, dir string) (repo worktree.Repo, named bool, err error) {
	if dir != "" {
		if dir, err = config.Resolve(caller.Dir, dir); err != nil {
			return repo, true, err
		}
		repo, err = worktree.Find(ctx, dir)
		return repo, true, err
	}
	if caller.Dir == "" {
		return repo, false, nil
	}
	repo, err = worktree.Find(ctx, caller.Dir)
	if sdk.HasCode(err, sdk.NotFound) {
		return repo, false, nil
	}
	workspace, _ := filepath.EvalSymlinks(caller.Workspace) // There may be none.
	return repo, caller.Via == sdk.ViaCLI || repo.Top != workspace, err
}

func (s *service) chooseRepo(ctx context.Context, caller sdk.Caller, dir string) (worktree.Repo, error) {
	repo, named, err := namedRepo(ctx, caller, dir)
	if named || err != nil {
		return repo, err
	}
	if dir = s.config.Repo; dir == "" {
		runs, _ := s.all(ctx, caller.Agent) // Doctor names the damaged ones.
		if runs = slices.DeleteFunc(runs, func(r *record) bool { return r.Imported != nil }); len(runs) == 0 {
			return repo, missing("repo", lang.T("no repository is named", "没有指定仓库"), lang.T("Name its folder, or set autoresearch-loop.repo in the config.", "请指定仓库目录，或在配置中设置 autoresearch-loop.repo。"))
		}
		dir = filepath.Join(runs[0].Repo, runs[0].Subdir)
	}
	repo, _, err = namedRepo(ctx, caller, dir)
	return repo, err
}

func missing(field string, message, hint lang.Text) error {
	failure := sdk.Fail(sdk.InvalidInput, message, hint)
	failure.Field = field
	return failure
}

// plan turns a request into a run that has not begun, or says what is unclear. It writes nothing.
func (s *service) plan(ctx context.Context, caller sdk.Caller, in api.StartInput) (*record, error) {
	r := s.newRecord(caller)
	r.HoldoutCmd = in.Holdout
	r.Run = api.Run{
		ID: r.ID, Status: api.Running, Goal: redact.Secrets(strings.TrimSpace(in.Goal)), Verify: strings.TrimSpace(cmp.Or(in.Verify, s.config.VerifyCommand)), Branch: branchPrefix + r.ID,
		Metric: in.Metric, Direction: in.Direction, Settings: s.settings(in), HasHoldout: in.Holdout != "", StartedAt: time.Now(), History: []api.Attempt{},
	}
	if r.Verify == "" {
		return nil, missing("verify", lang.T("no verify command is given", "没有给出验证命令"), lang.T("Give the command that judges an edit, or set autoresearch-loop.verify_command in the config.", "请给出用于评判改动的命令，或在配置中设置 autoresearch-loop.verify_command。"))
	}
	if in.Pattern != "" {
		if _, err := regexp.Compile(in.Pattern); err != nil {
			return nil, missing("pattern", lang.Plain(err.Error()), lang.T(`Write it like '(\d+) failed'.`, `请写成 '(\d+) failed' 的形式。`))
		}
		r.Metric = cmp.Or(r.Metric, in.Pattern)
	}
	var err error
	if r.Checkout, err = s.chooseRepo(ctx, caller, in.Repo); err != nil {
		return nil, err
	}
	r.Repo, r.Subdir = r.Checkout.Top, r.Checkout.Subdir
	if r.Base, err = r.Checkout.Head(ctx); err != nil {
		return nil, err
	}
	if r.HeadTree, err = r.Checkout.TreeOf(ctx, r.Base); err != nil {
		return nil, err
	}
	r.Head = r.Base
	files, err := r.Checkout.Files(ctx, r.Base)
	if err != nil {
		return nil, err
	}
	p := planner{r, files}
	if err := cmp.Or(p.link(in.Link, s.config.Links), p.confine(ctx), p.checkScripts()); err != nil {
		return nil, err
	}
	return r, p.warn(ctx)
}

func (s *service) settings(in api.StartInput) api.Settings {
	c := s.config
	scope := in.Scope
	if len(scope) == 0 {
		scope = c.ScopeGlobs
	}
	return api.Settings{
		Pattern: in.Pattern, Scope: scope, Protect: slices.Concat(c.ProtectGlobs, in.Protect), Setup: cmp.Or(in.Setup, c.SetupCommand), Guard: in.Guard,
		MaxIterations: cmp.Or(in.MaxIterations, c.MaxIterations), ConvergenceThreshold: cmp.Or(in.ConvergenceThreshold, c.ConvergenceThreshold), Plateau: cmp.Or(in.Plateau, c.Plateau),
		MaxMinutes: cmp.Or(in.MaxMinutes, c.MaxMinutes), MaxTokens: cmp.Or(in.MaxTokens, c.MaxTokens), Timeout: cmp.Or(in.Timeout, c.TimeoutSeconds), MaxRepeats: cmp.Or(in.MaxRepeats, c.MaxRepeats),
		KeepSimpler: *cmp.Or(in.KeepSimpler, &c.KeepSimpler), CommitEachSuccess: *cmp.Or(in.CommitEachSuccess, &c.CommitEachSuccess), RevertOnFail: *cmp.Or(in.RevertOnFail, &c.RevertOnFail),
	}
}

// planner checks a run against the files of its base commit.
type planner struct {
	*record
	files []string
}

// inRepo turns a path as the user gave it into one from the repository's top.
func (p planner) inRepo(name string) string {
	if relative, err := filepath.Rel(p.Repo, name); err == nil && filepath.IsAbs(name) {
		return filepath.ToSlash(relative)
	}
	return path.Join(p.Subdir, filepath.ToSlash(strings.TrimSpace(name)))
}

func under(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

func (p planner) tracked(name string) bool {
	return slices.ContainsFunc(p.files, func(file string) bool { return under(file, name) })
}

func (p planner) onDisk(name string) bool {
	_, err := os.Stat(filepath.Join(p.Repo, name))
	return err == nil && filepath.IsLocal(name)
}

func (p planner) linked(name string) bool {
	return slices.ContainsFunc(p.Settings.Links, func(link string) bool { return under(name, link) })
}

// link takes the links that were asked for, and those of the config that this repository has.
func (p planner) link(asked, usual []string) error {
	for i, given := range slices.Concat(asked, usual) {
		name := p.inRepo(given)
		usable := name != "." && !under(name, ".git") && p.onDisk(name) && !p.tracked(name)
		if !usable && i < len(asked) {
			why := lang.T("it does not exist in the repository", "仓库中没有它")
			if p.onDisk(name) {
				why = lang.T("git has it already", "它已在 git 中")
			}
			return missing("link", lang.T("%s cannot be linked: ", "无法链接 %s：", given).Then(why), lang.T("Link an ignored file or folder, such as node_modules.", "请链接被忽略的文件或目录，例如 node_modules。"))
		}
		if usable && !p.linked(name) {
			p.Settings.Links = append(p.Settings.Links, name)
		}
	}
	return nil
}

// checkScripts refuses a command whose script the worktree would lack, which would pass for a failing baseline.
func (p planner) checkScripts() error {
	if p.Subdir != "" && !p.tracked(p.Subdir) {
		return missing("repo", lang.T("%s has no committed file", "%s 中没有已提交的文件", p.Subdir), lang.T("Commit it first.", "请先提交它。"))
	}
	for _, script := range slices.Concat(check.Scripts(p.Verify), check.Scripts(p.Settings.Guard)) {
		if name := p.inRepo(script); p.lacks(script) && len(shell.Calls(p.Verify)) == 1 {
			return missing("verify", lang.T("%s is not committed, so the worktree would not have it", "%s 尚未提交，工作树中不会有它", name),
				lang.T("Commit it, or add --link %s.", "请提交它，或加上 --link %s。", strings.Split(script, "/")[0]))
		}
	}
	return nil
}

func (p planner) warn(ctx context.Context) error {
	warn := func(text lang.Text) { p.Warnings = append(p.Warnings, p.say(text)) }
	dirty, err := p.Checkout.Uncommitted(ctx)
	if dirty = slices.DeleteFunc(dirty, func(name string) bool { return p.linked(path.Clean(name)) }); len(dirty) > 0 {
		warn(lang.T("Your uncommitted work is not included, and stays as it is: %s", "你未提交的改动不包含在内，也不会被触碰：%s", lang.Clip(strings.Join(dirty, ", "), 120)))
	}
	for _, folder := range []string{"node_modules", ".venv", "venv", "vendor"} {
		if name := p.inRepo(folder); p.onDisk(name) && !p.tracked(name) && !p.linked(name) && p.Settings.Setup == "" {
			warn(lang.T("The worktree has no %s. If the verify needs it, stop and start again with --link %[1]s, or with --setup", "工作树中没有 %s。若验证需要它，请停止后加上 --link %[1]s 或 --setup 重新开始", folder))
		}
	}
	if strings.Contains(p.Verify, p.Repo) {
		warn(lang.T("The verify names your own checkout, where no edit is made. Use relative paths for what is to be measured", "验证命令引用了你自己的目录，那里不会有任何改动。要测量的内容请使用相对路径"))
	}
	if slices.ContainsFunc(check.Scripts(p.HoldoutCmd), func(script string) bool { return p.tracked(p.inRepo(script)) }) {
		warn(lang.T("The holdout's script is in the repository, where the model can read it", "留出检验的脚本在仓库中，模型可以读到它"))
	}
	if p.tracked(".gitmodules") && p.Settings.Setup == "" {
		warn(lang.T("Submodules are empty in the worktree, unless a setup command fills them", "除非用 setup 命令初始化，工作树中的子模块是空的"))
	}
	return err
}

// checkAgentCmd refuses an agent script that the user can see and the worktree will not have.
func (r *record) checkAgentCmd(ctx context.Context) error {
	files, err := r.Checkout.Files(ctx, r.Base)
	p := planner{r, files}
	for _, script := range check.Scripts(r.AgentCmd) {
		if name := p.inRepo(script); err == nil && p.lacks(script) && len(shell.Calls(r.AgentCmd)) == 1 {
			return missing("agent_cmd", lang.T("the agent command runs in the worktree, which will not have %s", "智能体命令在工作树中运行，那里不会有 %s", name), lang.T("Give its absolute path.", "请使用它的绝对路径。"))
		}
	}
	return err
}

// lacks reports whether a relative path is in the user's checkout and will not be in the worktree.
func (p planner) lacks(script string) bool {
	name := p.inRepo(script)
	return !filepath.IsAbs(script) && name != "." && p.onDisk(name) && !p.tracked(name) && !p.linked(name) && p.Settings.Setup == ""
}
