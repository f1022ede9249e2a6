package plan

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/check"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/sdk/lang"
)

// confine settles what may be edited. A check that the scope names exactly is not protected by default.
func (d draft) confine(ctx context.Context) error {
	settings := &d.run.Settings
	editable, err := d.globs("scope", settings.Scope)
	if err != nil {
		return err
	}
	protected, err := d.globs("protect", settings.Protect)
	if err != nil {
		return err
	}
	for _, glob := range slices.Concat(editable, protected) {
		if !slices.ContainsFunc(d.files, func(name string) bool { return scope.Matches(glob, name) }) {
			d.run.Warn(lang.T("`%s` matches no committed file", "`%s` 没有匹配到任何已提交的文件", glob))
		}
	}
	settings.Scope = editable
	settings.Protect = protected
	if err := d.followProgram(ctx); err != nil {
		return err
	}
	d.protectChecks(ctx)
	if len(d.files) > 0 && len(settings.Scope) == 0 && !slices.ContainsFunc(d.files, d.mayEdit) {
		d.run.Warn(lang.T("Every existing file is protected. To let one be edited, name it with --scope",
			"现有文件全部受保护。要允许修改某个文件，请用 --scope 指明它"))
	}
	return nil
}

func (d draft) mayEdit(name string) bool {
	_, forbidden := scope.Forbids(d.run.Settings, name)
	return !forbidden
}

// globs splits lists at their commas, and gives each glob from the repository's top.
func (d draft) globs(field string, given []string) (globs []string, err error) {
	for _, list := range given {
		parts := []string{list}
		if !strings.Contains(list, "{") {
			parts = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '，' })
		}
		for _, part := range parts {
			glob := d.inRepo(part)
			if !doublestar.ValidatePattern(glob) || scope.Under(glob, "..") {
				return nil, invalid.Field(field,
					lang.T("%q is no glob inside the repository", "%q 不是仓库内的有效通配符", part),
					lang.T("Write it like src/**/*.go.", "请写成 src/**/*.go 的形式。"))
			}
			if glob == "." {
				glob = "**"
			}
			globs = append(globs, glob)
		}
	}
	return globs, nil
}

// committed is the folder in which commands run, as the base commit has it.
func (d draft) committed(ctx context.Context) check.Folder {
	return check.Folder{
		Has: func(name string) bool { return slices.Contains(d.files, d.inRepo(name)) },
		Read: func(name string) string {
			content, _ := d.run.Checkout.Read(ctx, d.run.Base, d.inRepo(name)) // What cannot be read says nothing.
			return content
		},
	}
}

// protectChecks protects the scripts that the commands name, and the tests that those in turn name or run.
func (d draft) protectChecks(ctx context.Context) {
	both := d.committed(ctx).Follow(d.run.Verify + "\n" + d.run.Settings.Guard)
	for i, name := range both.Files {
		if filepath.IsAbs(name) {
			both.Files[i], _ = filepath.Rel(filepath.Join(d.run.Repo, d.run.Subdir), name) // Has found it there.
		}
	}
	scope.ProtectCheck(&d.run.Settings, d.run.Subdir, both, both.Tools())
}
