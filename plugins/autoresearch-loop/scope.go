package loop

import (
	"context"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/check"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/lang"
)

// matches takes a folder to mean all that is in it, and a glob with no slash to mean such a file at any depth.
func matches(glob, name string) bool {
	if strings.Contains(glob, "*") && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return under(name, glob) || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// confine settles what may be edited. A check that the scope names exactly is not protected by default.
func (p planner) confine(ctx context.Context) (err error) {
	settings := &p.Settings
	if settings.Scope, err = p.globs("scope", settings.Scope); err != nil {
		return err
	}
	if settings.Protect, err = p.globs("protect", settings.Protect); err != nil {
		return err
	}
	for _, glob := range slices.Concat(settings.Scope, settings.Protect) {
		if !slices.ContainsFunc(p.files, func(name string) bool { return matches(glob, name) }) {
			p.Warnings = append(p.Warnings, p.say(lang.T("`%s` matches no committed file", "`%s` 没有匹配到任何已提交的文件", glob)))
		}
	}
	for _, glob := range p.checks(ctx) {
		if !slices.Contains(settings.Scope, glob) && !slices.Contains(settings.Protect, glob) {
			settings.Protect = append(settings.Protect, glob)
		}
	}
	if len(p.files) > 0 && len(settings.Scope) == 0 && !slices.ContainsFunc(p.files, func(name string) bool { return p.forbids([]string{name}).Result == "" }) {
		p.Warnings = append(p.Warnings, p.say(lang.T("Every existing file is protected. To let one be edited, name it with --scope", "现有文件全部受保护。要允许修改某个文件，请用 --scope 指明它")))
	}
	return nil
}

func (p planner) globs(field string, given []string) (globs []string, err error) {
	for _, list := range given {
		parts := []string{list}
		if !strings.Contains(list, "{") {
			parts = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '，' })
		}
		for _, part := range parts {
			glob := p.inRepo(part)
			if !doublestar.ValidatePattern(glob) || under(glob, "..") {
				return nil, missing(field, lang.T("%q is no glob inside the repository", "%q 不是仓库内的有效通配符", part), lang.T("Write it like src/**/*.go.", "请写成 src/**/*.go 的形式。"))
			}
			if glob == "." {
				glob = "**"
			}
			globs = append(globs, glob)
		}
	}
	return globs, nil
}

// checks gives the scripts that the commands name, and the tests that those in turn name or run.
func (p planner) checks(ctx context.Context) (globs []string) {
	commands := p.Verify + "\n" + p.Settings.Guard
	files, tests := check.Folder{
		Has: func(name string) bool { return slices.Contains(p.files, p.inRepo(name)) },
		Read: func(name string) string {
			content, _ := p.Checkout.Read(ctx, p.Base, p.inRepo(name)) // It is protected all the same.
			return content
		},
	}.Follow(commands)
	for _, glob := range slices.Concat(files, check.OverridingFiles(commands), tests) {
		globs = append(globs, p.inRepo(glob))
	}
	return globs
}

// forbids gives the rejection of an edit to these files, or the zero attempt. Case does not count for protection, as on some disks.
func (r *record) forbids(files []string) api.Attempt {
	protected := slices.Concat(r.Settings.Protect, r.Settings.Links)
	for _, name := range files {
		if slices.ContainsFunc(protected, func(glob string) bool { return matches(strings.ToLower(glob), strings.ToLower(name)) }) {
			return api.Attempt{Result: api.Rejected, Reason: api.Protected, Detail: name}
		}
		if len(r.Settings.Scope) > 0 && !slices.ContainsFunc(r.Settings.Scope, func(glob string) bool { return matches(glob, name) }) {
			return api.Attempt{Result: api.Rejected, Reason: api.OutOfScope, Detail: name}
		}
	}
	return api.Attempt{}
}
