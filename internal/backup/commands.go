package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/internal/host"
	"ganglion/internal/terminal"
	"ganglion/kit/config"
	"ganglion/kit/digest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The commands.
var (
	BackupOp = sdk.Op[backupInput, backupReport]{
		Name:      "backup",
		Summary:   "Put every store of every agent into one file",
		Surfaces:  sdk.CLI,
		Arg:       "file",
		OwnerOnly: true,
		Timeout:   sdk.NoTimeout,
		Examples:  []string{"backup ~/ganglion.tar.gz", "backup ~/ganglion.tar.gz --with-key"},
	}
	RestoreOp = sdk.Op[restoreInput, restoreReport]{
		Name: "restore", Summary: "Bring back the stores in a backup", Surfaces: sdk.CLI, Arg: "file", OwnerOnly: true, Timeout: sdk.NoTimeout,
		Examples: []string{"restore ~/ganglion.tar.gz"},
	}
)

// Commands has the plugins settle their files around a backup or a restore.
type Commands struct {
	Host     *host.Host
	OpenClaw config.OpenClaw
	Terminal terminal.Terminal
}

type backupInput struct {
	File    string `json:"file" jsonschema:"minLength=1" jsonschema_description:"The tar.gz file to write."`
	WithKey bool   `json:"with_key,omitempty" jsonschema_description:"Put the key folder in too. Whoever has the file can then read P0 memories."`
}

type backupReport struct {
	File     string   `json:"file"`
	Stores   []Store  `json:"stores"`
	WithKey  bool     `json:"with_key"`
	Note     string   `json:"note"`
	Warnings []string `json:"warnings,omitempty"`
}

func (r backupReport) Render(language lang.Code) string {
	return renderStores(lang.T("Backed up to %s.", "已备份到 %s。", r.File), r.Stores, append(r.Warnings, r.Note), language)
}

func renderStores(title lang.Text, stores []Store, notes []string, language lang.Code) string {
	lines := []lang.Text{title}
	for _, s := range stores {
		name := strings.TrimPrefix(s.Agent+"/"+s.Store, "/")
		lines = append(lines, lang.T("  %s: files %d, %d KB", "  %s：%d 个文件，%d KB", name, s.Files, (s.Bytes+1023)/1024))
	}
	return lang.Lines(append(lines, lang.Plain(strings.Join(notes, "\n")))...).In(language)
}

// Backup implements BackupOp.
func (c Commands) Backup(ctx context.Context, caller sdk.Caller, in backupInput) (report backupReport, err error) {
	root := c.OpenClaw.Root
	report.File, err = config.Resolve(caller.Dir, in.File)
	if err != nil {
		return report, err
	}
	note := lang.T(
		"The keys are not in it. P0 memories cannot be read without %s, so keep a copy of that folder apart, or add --with-key. "+
			"Whoever has the file can read all else in it, passwords in jobs and tasks too.",
		"备份中不含密钥。没有 %s 就无法读取 P0 记忆，请另行保存这个目录，或加上 --with-key。其余内容（包括定时任务和任务里的密码），拿到文件的人都能读。",
		digest.Folder(root))
	if in.WithKey {
		note = lang.T(
			"The keys are in it. Whoever has this file can read every memory, P0 too, and can test guesses at what you had forgotten. "+
				"Keep it as you would a password.",
			"备份中含有密钥。拿到这个文件的人能读到所有记忆（包括 P0），也能验证对已忘记内容的猜测。请像保管密码一样保管它。")
	}
	report.WithKey = in.WithKey
	report.Note = note.In(caller.Lang)
	report.Warnings = c.settle(ctx, caller)
	report.Stores, err = Write(ctx, root, report.File, in.WithKey)
	return report, err
}

// settle goes on past a plugin that fails, since a damaged store is worth a backup too.
func (c Commands) settle(ctx context.Context, caller sdk.Caller) (failures []string) {
	agents := append(Agents(c.OpenClaw.Root), caller.Agent)
	slices.Sort(agents)
	for _, agent := range slices.Compact(agents) {
		if !host.IsID(agent) {
			continue
		}
		own := sdk.Caller{Agent: agent, Owner: true, Audience: sdk.Direct, Via: caller.Via, Lang: caller.Lang}
		own.Workspace, _ = c.OpenClaw.Workspace(agent) // No store is in it.
		for _, keeper := range c.Host.Keepers(sdk.OnSettle.Name, agent) {
			if _, err := sdk.OnSettle.Call(ctx, keeper, own, sdk.None{}); err != nil {
				failures = append(failures, fmt.Sprintf("! %s/%s: %s", agent, keeper.Plugin.ID(), sdk.Explain(err, caller.Lang).Message))
			}
		}
	}
	return failures
}

type restoreInput struct {
	File      string `json:"file" jsonschema:"minLength=1" jsonschema_description:"A file that backup made."`
	Overwrite bool   `json:"overwrite,omitempty" jsonschema_description:"Replace the files that differ here. Without it nothing is restored if any do."`
}

type restoreReport struct {
	Restored
	Created  time.Time `json:"created"`
	Note     string    `json:"note,omitempty"`
	Warnings []string  `json:"warnings,omitempty"`
}

func (r restoreReport) Render(language lang.Code) string {
	title := lang.T("Restored the backup of %s.", "已恢复 %s 的备份。", r.Created.Format("2006-01-02 15:04"))
	if len(r.Conflicts) > 0 {
		title = title.Then(lang.T(" Files replaced: %d.", "替换了 %d 个文件。", len(r.Conflicts)))
	}
	return renderStores(title, r.Stores, append(r.Warnings, r.Note), language)
}

// Restore implements RestoreOp.
func (c Commands) Restore(ctx context.Context, caller sdk.Caller, in restoreInput) (report restoreReport, err error) {
	root := c.OpenClaw.Root
	file, err := config.Resolve(caller.Dir, in.File)
	if err != nil {
		return report, err
	}
	archive, err := Open(file)
	if err != nil {
		return report, err
	}
	report.Created = archive.Created
	report.Restored, err = archive.Restore(ctx, root, in.Overwrite)
	if err == nil && len(report.Conflicts) > 0 && !in.Overwrite {
		question := lang.Lines(differing(report.Conflicts), lang.T("Replace them?", "要替换它们吗？"))
		agreed := c.Terminal.CanAsk(caller) && c.Terminal.Agrees(ctx, question.In(caller.Lang))
		if !agreed {
			return report, sdk.Fail(sdk.Failed,
				lang.T("nothing was restored. ", "没有恢复任何内容。").Then(differing(report.Conflicts)),
				lang.T(
					"--overwrite replaces them. Memories saved since then stay; later jobs, tasks and edits by hand are lost, so back up first to keep those.",
					"加上 --overwrite 会替换它们。备份之后保存的记忆会保留，之后的定时任务、任务和手动修改会丢失；想保留的话请先备份。"))
		}
		report.Restored, err = archive.Restore(ctx, root, true)
	}
	if err != nil {
		return report, err
	}
	note := lang.T("What has been forgotten or changed here since the backup stays so.", "备份之后在本机忘记或修改过的记忆，仍保持现状。")
	if report.HasP0 && !report.WithKey {
		note = lang.Lines(
			note,
			lang.T(
				"It holds no keys. Its P0 memories can be read only if %s has the keys of the place that it came from.",
				"备份中不含密钥。只有 %s 中有原来那份密钥时，才能读取其中的 P0 记忆。",
				digest.Folder(root)))
	}
	report.Note = note.In(caller.Lang)
	report.Warnings = c.settle(ctx, caller)
	return report, nil
}

func differing(names []string) lang.Text {
	const shown = 10
	list := strings.Join(names[:min(len(names), shown)], "\n  ")
	if len(names) > shown {
		list += "\n  …"
	}
	return lang.T("Files here that differ from the backup's: %d\n  %s", "本机有 %d 个文件与备份不同：\n  %s", len(names), list)
}
