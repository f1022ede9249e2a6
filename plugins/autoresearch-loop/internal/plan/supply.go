package plan

import (
	"context"
	"path"
	"path/filepath"
	"slices"

	"ganglion/kit/check"
	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/internal/environment"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/sdk/lang"
)

// addLinks takes the links that were asked for, and those of the config that this repository has.
// Dependencies are copied all the same: shared, they would import the checkout, and an installer would change them.
func (d draft) addLinks(asked, usual []string) error {
	for i, given := range slices.Concat(asked, usual) {
		name := d.inRepo(given)
		usable := name != "." && !scope.Under(name, ".git") && d.onDisk(name) && !d.tracked(name)
		if !usable && i < len(asked) {
			why := lang.T("it does not exist in the repository", "仓库中没有它")
			if d.onDisk(name) {
				why = lang.T("git has it already", "它已在 git 中")
			}
			return invalid.Field("link",
				lang.T("%s cannot be linked: ", "无法链接 %s：", given).Then(why),
				lang.T("Link an ignored file or folder, such as data.", "请链接被忽略的文件或目录，例如 data。"))
		}
		switch settings := &d.run.Settings; {
		case !usable || d.supplied(name):
		case environment.IsDependencies(filepath.Join(d.run.Repo, name)):
			settings.Copies = append(settings.Copies, name)
		default:
			settings.Links = append(settings.Links, name)
		}
	}
	return nil
}

// addCopies settles what the worktrees get of the checkout. A setup command makes that itself, and may not expect to find it there.
func (d draft) addCopies(ctx context.Context) error {
	r := d.run
	settings := &r.Settings
	if settings.Setup == "" {
		found, err := environment.Survey(ctx, r.Checkout, r.Base, slices.Concat(settings.Links, settings.Copies), r.VerifyTree().Dir)
		if err != nil {
			return err
		}
		settings.Copies = append(settings.Copies, found.Copies...)
		r.Environment.Products = found.Products
		for _, name := range found.TooLarge {
			r.Warn(lang.T("%s is left out, since no more than %d GB of ignored data is copied. If the verify reads it, start again with --link %[1]s",
				"%s 未复制：被忽略的数据最多复制 %d GB。若验证需要读取它，请加上 --link %[1]s 重新开始", name, environment.MaxDataGB))
		}
	}
	holdoutPaths := slices.Concat(shell.Calls(r.HoldoutCmd)...)
	for _, name := range settings.Copies {
		isInIt := func(script string) bool { return scope.Under(d.inRepo(script), name) }
		if slices.ContainsFunc(holdoutPaths, isInIt) && !environment.IsDependencies(filepath.Join(r.Repo, name)) {
			r.Environment.Unseen = append(r.Environment.Unseen, name)
		}
	}
	if slices.ContainsFunc(d.files, func(name string) bool { return path.Ext(name) == ".py" }) {
		r.Environment.Venv = environment.ChooseVenv(r.Checkout, settings.Copies)
	}
	return nil
}

var (
	editableInstall = words.NewPattern(`(?:^| )(?:pip3?|python3? -m pip) install (?:\S+ )*(?:-e|--editable)\b|^python3? setup\.py develop`)
	ownEnvironment  = words.NewPattern(`venv|virtualenv|\buv |\b(?:conda|poetry|pipenv) run|docker`)
)

// checkInstalls refuses a command that would point a Python which is not copied at a worktree, and leave it so when that is gone.
func (d draft) checkInstalls() error {
	r := d.run
	commands := check.OnDisk(filepath.Join(r.Repo, r.Subdir)).Follow(r.Settings.Setup + "\n" + r.Verify)
	if r.Environment.Venv != "" || !slices.ContainsFunc(commands.Steps, editableInstall.In) || slices.ContainsFunc(commands.Steps, ownEnvironment.In) {
		return nil
	}
	return invalid.Field("verify",
		lang.T("`pip install -e` would point your own Python at a worktree that is later deleted", "`pip install -e` 会让你自己的 Python 指向一个之后会被删除的工作树"),
		lang.T("Run it once yourself, and leave it out of the command; Ganglion turns it to the worktree. Or activate a virtual environment.",
			"请自己先运行一次，并把它从命令中去掉，Ganglion 会让它指向工作树；或者先激活一个虚拟环境。"))
}
