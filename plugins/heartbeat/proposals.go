package heartbeat

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	learnedVersion = 2

	maxOpen   = 100
	maxClosed = 10_000

	scriptKind = "script"
	memoryKind = "memory"
	feedKind   = "feed"
	auditKind  = "audit"
)

// learned is what the rhythms have found out.
type learned struct {
	Version int            `json:"version"`
	Open    []api.Proposal `json:"open"`
	// Closed holds keyed digests of the ids of proposals that were answered or pushed out, so that none is made twice.
	Closed []string `json:"closed"`

	Since          time.Time            `json:"since,omitzero"` // When skills were first scanned.
	Skills         map[string]string    `json:"skills"`         // A hash of each SKILL.md, by name.
	SkillUses      map[string]int       `json:"skill_uses"`     // By folder name.
	Feeds          map[string]feedState `json:"feeds"`          // By a hash of the address, which may hold a token.
	UpdatesChecked time.Time            `json:"updates_checked,omitzero"`

	ring digest.Ring // Set for a change.
}

func (b *beat) loadLearned() (*learned, error) {
	l := &learned{Version: formatVersion, Open: []api.Proposal{}, Closed: []string{}, Skills: map[string]string{}, SkillUses: map[string]int{}, Feeds: map[string]feedState{}}
	_, err := durable.ReadDocument(b.path(learnedFile), learnedVersion, l)
	return l, err
}

func (b *beat) updateLearned(change func(*learned)) error {
	return b.locked(func() error {
		l, err := b.loadLearned()
		if err != nil {
			return err
		}
		if l.ring, err = b.keys.Ensure(b.ctx); err != nil {
			return err
		}
		if err := b.upgrade(l); err != nil {
			return err
		}
		change(l)
		return durable.WriteDocument(b.path(learnedFile), l)
	})
}

// proposalID comes from what it is about, so the same finding is the same proposal.
func proposalID(kind, about string) string { return "p_" + hashOf(kind + " " + about)[:8] }

func (b *beat) proposal(kind, about string, title, evidence lang.Text) api.Proposal {
	tidy := func(text lang.Text, limit int) string { return lang.Clip(redact.Secrets(b.say(text)), limit) }
	return api.Proposal{ID: proposalID(kind, about), Kind: kind, Title: lang.OneLine(tidy(title, 200)), Evidence: tidy(evidence, 400), Time: b.now}
}

// file adds the proposals that are new, and counts them.
func (b *beat) file(proposals ...api.Proposal) (filed int, err error) {
	if len(proposals) == 0 {
		return 0, nil
	}
	err = b.updateLearned(func(l *learned) {
		for _, p := range proposals {
			if l.find(p.ID) < 0 && !l.isClosed(p.ID) {
				l.Open, filed = append(l.Open, p), filed+1
			}
		}
		for len(l.Open) > maxOpen {
			// News goes stale before a finding about the user's own work does.
			l.close(max(0, slices.IndexFunc(l.Open, func(p api.Proposal) bool { return p.Kind == feedKind })))
		}
	})
	return filed, err
}

func (l *learned) find(id string) int {
	return slices.IndexFunc(l.Open, func(p api.Proposal) bool { return strings.EqualFold(p.ID, id) })
}

func (l *learned) isClosed(id string) bool {
	return slices.ContainsFunc(l.ring.Sums(id), func(sum string) bool { return slices.Contains(l.Closed, sum) })
}

func (l *learned) close(at int) {
	l.Closed = append(l.Closed[max(0, len(l.Closed)+1-maxClosed):], l.ring.Sum(l.Open[at].ID))
	l.Open = slices.Delete(l.Open, at, at+1)
}

func (b *beat) listProposals(sdk.None) (api.Proposals, error) {
	l, err := b.loadLearned()
	return api.Proposals{Proposals: l.Open}, err
}

// answer closes a proposal once act has succeeded on it.
func (b *beat) answer(id string, act func(api.Proposal) (lang.Text, error)) (api.Changed, error) {
	l, err := b.loadLearned()
	if err != nil {
		return api.Changed{}, err
	}
	if l.find(id) < 0 {
		return api.Changed{}, sdk.Fail(sdk.NotFound, lang.T("there is no open proposal %s", "没有待处理的建议 %s", id), lang.T("`ganglion heartbeat proposals` lists them.", "`ganglion heartbeat proposals` 会列出所有建议。"))
	}
	message, err := act(l.Open[l.find(id)])
	if err != nil {
		return api.Changed{}, err
	}
	return api.Changed{Message: b.say(message)}, b.updateLearned(func(l *learned) {
		if at := l.find(id); at >= 0 {
			l.close(at)
		}
	})
}

func (b *beat) dismiss(in api.ProposalID) (api.Changed, error) {
	return b.answer(in.ID, func(p api.Proposal) (lang.Text, error) {
		return lang.T("Dismissed: %s", "已忽略：%s", p.Title), nil
	})
}

func (b *beat) accept(in api.ProposalID) (api.Changed, error) {
	return b.answer(in.ID, func(p api.Proposal) (lang.Text, error) {
		if b.caller.FromModel() && (p.Kind == memoryKind || p.Kind == scriptKind) {
			return lang.Text{}, sdk.Fail(sdk.Denied, lang.T("this takes the owner's own word", "这需要主人亲口同意"), lang.T("Ask them to say “accept %s”.", "请让主人说“接受 %s”。", p.ID))
		}
		switch p.Kind {
		case memoryKind:
			moved, err := memory.Overflow.Call(b.ctx, b.host, b.caller, memory.OverflowInput{Move: true})
			return lang.Plain(moved.Render(b.caller.Lang)), err
		case scriptKind:
			return b.createSkill(p)
		}
		return lang.T("Ticked off: %s", "已勾掉：%s", p.Title), nil
	})
}

func (b *beat) createSkill(p api.Proposal) (lang.Text, error) {
	name := "routine-" + strings.TrimPrefix(p.ID, "p_")
	dir := filepath.Join(b.caller.Workspace, "skills", name)
	if _, err := os.Stat(dir); err == nil || b.caller.Workspace == "" {
		return lang.Text{}, sdk.Fail(sdk.Failed, lang.T("%s cannot be created, or is there already", "%s 无法创建，或已经存在", dir), lang.T("Move it away, or dismiss the proposal.", "请移走它，或忽略这条建议。"))
	}
	_, commands, _ := strings.Cut(p.Script, "set -e\n")
	description := "Runs a routine of the user's in one step: " + lang.Clip(strings.ReplaceAll(strings.TrimSpace(commands), "\n", "; "), 200)
	skill := fmt.Sprintf("---\nname: %s\ndescription: %q\n---\n\nRun `sh {baseDir}/run.sh`. It stops at the first command that fails.\n", name, description)
	return lang.T("Created the skill %s in %s.", "已创建技能 %s，位于 %s。", name, dir), errors.Join(durable.Write(filepath.Join(dir, "run.sh"), []byte(p.Script)), durable.Write(filepath.Join(dir, "SKILL.md"), []byte(skill)))
}
