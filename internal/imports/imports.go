// Package imports is `ganglion import`: it has each plugin bring in the files of the tools that it replaces.
package imports

import (
	"context"
	"os"
	"strings"

	"ganglion/internal/configure"
	"ganglion/internal/host"
	"ganglion/internal/terminal"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Command serves Op.
type Command struct {
	Host     *host.Host
	Editor   configure.Editor
	Terminal terminal.Terminal
}

// Op is the command.
var Op = sdk.Op[importInput, importReport]{
	Name:      "import",
	Summary:   "Bring in the data and settings of the tools that Ganglion replaces",
	Surfaces:  sdk.CLI,
	Arg:       "from",
	OwnerOnly: true,
	Timeout:   sdk.NoTimeout,
	Examples:  []string{"import --dry-run", "import", "import ~/project/results.tsv"},
}

type importInput struct {
	From    string `json:"from,omitempty" jsonschema_description:"A file or folder to look at, in place of the usual places."`
	DryRun  bool   `json:"dry_run,omitempty" jsonschema_description:"Show what would be brought in, and change nothing."`
	Yes     bool   `json:"yes,omitempty" jsonschema_description:"Do not ask first in a terminal."`
	Privacy string `json:"privacy,omitempty" jsonschema:"enum=P0,enum=P1,enum=P2,enum=P3,enum=P4,default=P1" jsonschema_description:"The level for memories that have their old tool's default, P3."`
}

type importReport struct {
	DryRun   bool            `json:"dry_run"`
	Imported int             `json:"imported"`
	Skipped  int             `json:"skipped"`
	Unread   int             `json:"unread"`
	Sources  []sdk.Source    `json:"sources"`
	Settings []importSetting `json:"settings"`
	Off      []string        `json:"off,omitempty"` // Plugins whose files were not looked for.
	Errors   []*sdk.Error    `json:"errors,omitempty"`
	Note     string          `json:"note,omitempty"`
}

type importSetting struct {
	sdk.Setting
	Kept bool `json:"kept,omitempty"` // The key has a value already, which stays.
}

func (r importReport) Succeeded() bool { return len(r.Errors) == 0 }

func (r importReport) changes() (changes []config.Change) {
	for _, setting := range r.Settings {
		if !setting.Kept {
			changes = append(changes, config.Change{Path: config.SectionPath + "." + setting.Key, Value: setting.Value})
		}
	}
	return changes
}

func (r importReport) Render(language lang.Code) string {
	var lines []lang.Text
	for _, source := range r.Sources {
		lines = append(lines,
			lang.T("%s (%s): %d new, %d known", "%s（%s）：新增 %d，已有 %d", source.Path, source.Format, source.Imported, source.Skipped))
		for _, unread := range source.Unread {
			where := lang.T("  ! line %d: ", "  ! 第 %d 行：", unread.Line)
			if unread.Line == 0 {
				where = lang.Plain("  ! ")
			}
			lines = append(lines, where.Then(lang.Plain(unread.Reason)))
		}
		if source.Note != "" {
			lines = append(lines, lang.Plain("  "+source.Note))
		}
	}
	for _, setting := range r.Settings {
		line := lang.T("%s → %s = %s", "%s → %s = %s", setting.From, setting.Key, setting.Value)
		if setting.Kept {
			line = line.Then(lang.T(" (set already, and left)", "（已有设置，保持不变）"))
		}
		lines = append(lines, line)
	}
	if len(r.Off) > 0 {
		lines = append(lines, lang.T("Turned off, so nothing was looked for: %s", "以下插件已关闭，未查找其文件：%s", strings.Join(r.Off, ", ")))
	}
	for _, failure := range r.Errors {
		lines = append(lines, lang.Plain("✗ "+failure.Message+"\n  "+failure.Hint))
	}
	return lang.Lines(append(lines, r.total(), lang.Plain(r.Note))...).In(language)
}

func (r importReport) total() lang.Text {
	switch {
	case len(r.Sources)+len(r.Settings) == 0:
		return lang.T(
			"Nothing to import was found. `ganglion import PATH` looks at a file or folder of your choice.",
			"没有找到可导入的内容。可用 `ganglion import 路径` 指定文件或目录。")
	case r.DryRun:
		return lang.T(
			"Preview: %d to import, %d known, %d unreadable. Nothing was changed.",
			"预览：可导入 %d 条，已有 %d 条，无法读取 %d 处。尚未做任何改动。",
			r.Imported, r.Skipped, r.Unread)
	}
	return lang.T(
		"Imported %d; %d known, %d unreadable. The old files are as they were.",
		"已导入 %d 条；已有 %d 条，无法读取 %d 处。原文件保持不变。",
		r.Imported, r.Skipped, r.Unread)
}

// Run implements Op.
func (c Command) Run(ctx context.Context, caller sdk.Caller, in importInput) (report importReport, err error) {
	request := sdk.Import{DryRun: true, Privacy: in.Privacy}
	if in.From != "" {
		request.From, err = config.Resolve(caller.Dir, in.From)
		if err == nil {
			_, err = os.Stat(request.From)
		}
		if err != nil {
			return report, err
		}
	}
	if in.DryRun || !in.Yes && c.Terminal.CanAsk(caller) {
		report = c.gather(ctx, caller, request)
		question := report.Render(caller.Lang) + "\n" + lang.T("Import?", "导入吗？").In(caller.Lang)
		if in.DryRun || report.Imported+len(report.changes()) == 0 || !c.Terminal.Agrees(ctx, question) {
			return report, ctx.Err()
		}
	}
	request.DryRun = false
	report = c.gather(ctx, caller, request)
	if err := c.Editor.Apply(ctx, report.changes()); err != nil {
		report.Errors = append(report.Errors, sdk.Explain(err, caller.Lang))
	} else if len(report.changes()) > 0 {
		report.Note = c.Editor.RestartNote(caller)
	}
	return report, ctx.Err()
}

func (c Command) gather(ctx context.Context, caller sdk.Caller, request sdk.Import) importReport {
	report := importReport{DryRun: request.DryRun, Sources: []sdk.Source{}, Settings: []importSetting{}}
	for _, p := range c.Host.Plugins() {
		if !p.Enabled && p.Descriptor.Operation(sdk.OnImport.Name) != nil {
			report.Off = append(report.Off, p.ID())
		}
	}
	for _, hook := range c.Host.Hooks(sdk.OnImport.Name, caller.Agent) {
		id := hook.Plugin.ID()
		found, err := sdk.OnImport.Call(ctx, hook, caller, request)
		if err != nil {
			report.Errors = append(report.Errors, sdk.Explain(err, caller.Lang))
		}
		for _, source := range found.Sources {
			source.Plugin = id
			report.Sources = append(report.Sources, source)
			report.Imported += source.Imported
			report.Skipped += source.Skipped
			report.Unread += len(source.Unread)
		}
		for _, setting := range found.Settings {
			setting.Key = hook.Plugin.ConfigKey() + "." + setting.Key
			isSet := c.Editor.OpenClaw.Setting(setting.Key) != nil
			report.Settings = append(report.Settings, importSetting{Setting: setting, Kept: isSet})
		}
	}
	return report
}
