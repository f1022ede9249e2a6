package proposals

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/durable"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/learned"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Dismiss closes a proposal, and does nothing about it.
func (in Inbox) Dismiss(ctx context.Context, language lang.Code, id string) (api.Changed, error) {
	p, err := in.find(id)
	if err != nil {
		return api.Changed{}, err
	}
	return api.Changed{Message: lang.T("Dismissed: %s", "已忽略：%s", p.Title).In(language)}, in.close(ctx, id)
}

// Accept carries a proposal out. If that fails, it stays open.
func (in Inbox) Accept(ctx context.Context, caller sdk.Caller, id string) (api.Changed, error) {
	p, err := in.find(id)
	if err != nil {
		return api.Changed{}, err
	}
	message, err := in.carryOut(ctx, caller, p)
	if err != nil {
		return api.Changed{}, err
	}
	return api.Changed{Message: message.In(caller.Lang)}, in.close(ctx, id)
}

func (in Inbox) find(id string) (api.Proposal, error) {
	record, err := in.Learned.Read()
	if err != nil {
		return api.Proposal{}, err
	}
	at := record.Find(id)
	if at < 0 {
		return api.Proposal{}, sdk.Fail(sdk.NotFound,
			lang.T("there is no open proposal %s", "没有待处理的建议 %s", id),
			lang.T("`ganglion heartbeat proposals` lists them.", "`ganglion heartbeat proposals` 会列出所有建议。"))
	}
	return record.Open[at], nil
}

func (in Inbox) close(ctx context.Context, id string) error {
	return in.Learned.Update(ctx, func(r *learned.Record) {
		if at := r.Find(id); at >= 0 {
			r.Close(at)
		}
	})
}

func (in Inbox) carryOut(ctx context.Context, caller sdk.Caller, p api.Proposal) (lang.Text, error) {
	switch {
	case p.Kind != api.KindMemory && p.Kind != api.KindScript:
		return lang.T("Ticked off: %s", "已勾掉：%s", p.Title), nil
	case caller.FromModel():
		return lang.Text{}, sdk.Fail(sdk.Denied,
			lang.T("this takes the owner's own word", "这需要主人亲口同意"),
			lang.T("Ask them to say “accept %s”.", "请让主人说“接受 %s”。", p.ID))
	case p.Kind == api.KindScript:
		return createSkill(caller.Workspace, p)
	}
	moved, err := memory.Overflow.Call(ctx, in.Host, caller, memory.OverflowInput{Move: true})
	return lang.Plain(moved.Render(caller.Lang)), err
}

const skillTemplate = "---\nname: %s\ndescription: %q\n---\n\nRun `sh {baseDir}/run.sh`. It stops at the first command that fails.\n"

func createSkill(workspace string, p api.Proposal) (lang.Text, error) {
	name := "routine-" + strings.TrimPrefix(p.ID, "p_")
	dir := filepath.Join(workspace, "skills", name)
	if _, err := os.Stat(dir); err == nil || workspace == "" {
		return lang.Text{}, sdk.Fail(sdk.Failed,
			lang.T("%s cannot be created, or is there already", "%s 无法创建，或已经存在", dir),
			lang.T("Move it away, or dismiss the proposal.", "请移走它，或忽略这条建议。"))
	}
	_, commands, _ := strings.Cut(p.Script, "set -e\n")
	inOneLine := strings.ReplaceAll(strings.TrimSpace(commands), "\n", "; ")
	description := "Runs a routine of the user's in one step: " + lang.Clip(inOneLine, 200)
	scriptErr := durable.Write(filepath.Join(dir, "run.sh"), []byte(p.Script))
	skillErr := durable.Write(filepath.Join(dir, "SKILL.md"), fmt.Appendf(nil, skillTemplate, name, description))
	return lang.T("Created the skill %s in %s.", "已创建技能 %s，位于 %s。", name, dir), errors.Join(scriptErr, skillErr)
}
