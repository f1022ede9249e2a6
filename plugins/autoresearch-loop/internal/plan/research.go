package plan

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/weaken"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/program"
	"ganglion/plugins/autoresearch-loop/internal/scope"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/sdk/lang"
)

// programCharacters of a project's rules are stored, which is more than a brief can show.
const programCharacters = 6000

// research is a project in which the verify may run the very script that is to be edited. Names are from the folder that it runs in.
type research struct {
	draft
	folder  check.Folder
	names   []string
	scripts []string // Those that the verify runs.
	trains  bool
}

// followProgram takes what may be edited from the project's own rules, and protects its evaluator. A scope that was given stands.
func (d draft) followProgram(ctx context.Context) error {
	r := d.run
	p := d.asResearch(ctx)
	text := p.programText()
	rules := program.Read(text, p.names)
	isAboutVerify := slices.ContainsFunc(p.scripts, func(script string) bool { return strings.Contains(text, path.Base(script)) })
	testsOrLints := len(p.folder.Follow(r.Verify).Tools()) > 0
	switch applies := text != "" && (p.trains || isAboutVerify || rules.AreClear() && !testsOrLints); {
	case applies:
		r.ProgramText = lang.Clip(redact.Secrets(lang.Clip(text, 2*programCharacters)), programCharacters)
		p.protect(r.Settings.Program)
	case p.trains:
		r.Settings.Program = ""
		rules = program.Rules{}
	default:
		r.Settings.Program = ""
		return nil
	}
	if said := program.Read(r.Goal, p.names); said.AreClear() {
		said.ReadOnly = slices.DeleteFunc(slices.Concat(said.ReadOnly, rules.ReadOnly), func(name string) bool { return slices.Contains(said.Editable, name) })
		rules = said
	}
	if len(r.Settings.Scope) == 0 && rules.AreClear() {
		p.allow(rules)
	}
	for _, name := range slices.Concat(rules.ReadOnly, p.evaluators()) {
		if !slices.Contains(rules.Disputed, name) || program.IsEvaluator(name) {
			p.protect(name)
		}
	}
	if len(r.Settings.Scope) == 0 && !rules.AreClear() && (r.ProgramText != "" || !p.hasOtherWork()) {
		return p.askWhatToEdit()
	}
	p.noteEvaluators()
	return nil
}

func (d draft) asResearch(ctx context.Context) research {
	p := research{draft: d, folder: d.committed(ctx)}
	for _, name := range d.files {
		if inner, under := strings.CutPrefix(name, d.run.Subdir+"/"); under || d.run.Subdir == "" {
			p.names = append(p.names, inner)
		}
	}
	followed := p.folder.Follow(d.run.Verify)
	for _, script := range check.Scripts(strings.Join(append([]string{d.run.Verify}, followed.Steps...), "\n")) {
		if script = path.Clean(script); slices.Contains(p.names, script) && !slices.Contains(p.scripts, script) {
			p.scripts = append(p.scripts, script)
		}
	}
	p.trains = slices.ContainsFunc(p.scripts, func(script string) bool { return program.IsTraining(script) && weaken.IsSource(script) })
	return p
}

// programText also notes the file's name, which may be in any case.
func (p research) programText() string {
	at := slices.IndexFunc(p.names, func(name string) bool { return strings.EqualFold(name, program.File) })
	if at < 0 {
		return ""
	}
	p.run.Settings.Program = p.names[at]
	text, _ := io.ReadAll(durable.TextReader(strings.NewReader(p.folder.Read(p.names[at])))) // It is in memory.
	return strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
}

// allow also names exactly each script of the verify's that the rules cover, since only that lifts its protection.
func (p research) allow(rules program.Rules) {
	editable := rules.Editable
	if rules.RestEditable {
		editable = []string{"**"}
	}
	covers := func(globs []string, name string) bool {
		return slices.ContainsFunc(globs, func(glob string) bool { return scope.Matches(glob, name) })
	}
	for _, script := range p.scripts {
		if program.IsTraining(script) && covers(editable, script) && !covers(rules.ReadOnly, script) && !slices.Contains(editable, script) {
			editable = append(editable, script)
		}
	}
	for _, glob := range editable {
		p.run.Settings.Scope = append(p.run.Settings.Scope, p.inRepo(glob))
	}
}

func (p research) protect(name string) {
	settings := &p.run.Settings
	if glob := p.inRepo(name); !slices.Contains(settings.Scope, glob) && !slices.Contains(settings.Protect, glob) {
		settings.Protect = append(settings.Protect, glob)
	}
}

// used gives the source files that the verify's scripts import.
func (p research) used() (names []string) {
	for _, script := range p.scripts {
		text := p.folder.Read(script)
		for _, name := range p.names {
			if name != script && program.Uses(text, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (p research) evaluators() []string {
	return slices.DeleteFunc(p.used(), func(name string) bool { return !program.IsEvaluator(name) })
}

// hasOtherWork reports whether there is code, or settings of the project's own, beside the scripts, which are protected.
func (p research) hasOtherWork() bool {
	return slices.ContainsFunc(p.names, func(name string) bool {
		return seeds.MayHold(name) && name != "pyproject.toml" && !slices.Contains(p.scripts, name) && p.mayEdit(p.inRepo(name))
	})
}

// noteEvaluators is for a verify whose own script may be edited.
func (p research) noteEvaluators() {
	r := p.run
	if !slices.ContainsFunc(p.scripts, func(script string) bool { return slices.Contains(r.Settings.Scope, p.inRepo(script)) }) {
		return
	}
	for _, name := range p.used() {
		if !p.mayEdit(p.inRepo(name)) && program.Scores(p.folder.Read(name)) && !slices.Contains(r.Evaluators, p.inRepo(name)) {
			r.Evaluators = append(r.Evaluators, p.inRepo(name))
		}
	}
	if len(r.Evaluators) == 0 {
		r.Warn(lang.T("The script that prints the score may be edited, and uses no protected evaluator. Read the diffs, or give --holdout",
			"输出分数的脚本允许被修改，且没有用到受保护的评测代码。请检查改动，或给出 --holdout"))
	}
}

func (p research) askWhatToEdit() error {
	likely := "train.py"
	if at := slices.IndexFunc(p.scripts, program.IsTraining); at >= 0 {
		likely = p.scripts[at]
	}
	why := lang.T("it is unclear what may be edited, since the verify runs %s itself", "不清楚哪些文件可以修改，因为验证命令运行的就是 %s", likely)
	if p.run.Settings.Program != "" {
		why = lang.T("%s does not say plainly what may be edited", "%s 没有明确说明哪些文件可以修改", p.run.Settings.Program)
	}
	return invalid.Field("scope", why,
		lang.T("Name each file with --scope, such as --scope %s, or write “Edit only %[1]s.” in program.md and commit it.",
			"请用 --scope 逐个指明，例如 --scope %s；或在 program.md 中写上“只修改 %[1]s。”并提交。", likely))
}
