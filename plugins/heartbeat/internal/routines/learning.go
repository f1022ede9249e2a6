package routines

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/feeds"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/plugins/heartbeat/internal/skills"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Learning takes stock of the skills, reads the feeds, and audits the recent turns.
type Learning struct {
	Skills   *skills.Library
	Feeds    feeds.Reader
	Updates  feeds.Updates
	Activity *activity.Recorder
	Learned  learned.Store
	Inbox    proposals.Inbox
}

// Run implements jobs.Routine.
func (l Learning) Run(ctx context.Context, caller sdk.Caller, now time.Time) api.Ran {
	found, scanErr := l.Skills.Scan(ctx, caller)
	return runSteps("learning", caller.Lang,
		step{lang.T("The skill scan", "技能盘点"), func() (lang.Text, error) {
			line, err := l.takeStock(ctx, caller.Lang, now, found.Skills)
			return lang.Lines(line, found.Note), errors.Join(scanErr, err)
		}},
		step{lang.T("A feed", "订阅源"), func() (lang.Text, error) {
			return l.Feeds.Read(ctx, caller, now)
		}},
		step{lang.T("The ClawHub check", "ClawHub 检查"), func() (lang.Text, error) {
			return l.Updates.Check(ctx, caller.Lang, now, found.Skills)
		}},
		step{lang.T("The audit", "对话复盘"), func() (lang.Text, error) {
			return l.audit(ctx, caller.Lang, now)
		}},
	)
}

// Resume implements jobs.Resumer.
func (l Learning) Resume(ctx context.Context) error { return l.Feeds.Unblock(ctx) }

func (l Learning) takeStock(ctx context.Context, language lang.Code, now time.Time, installed []skills.Skill) (lang.Text, error) {
	changes, noteErr := l.noteChanges(ctx, now, installed)
	var drafts []proposals.Draft
	var unusable, unused int
	for _, skill := range installed {
		if !skill.Usable && !skill.Disabled {
			unusable++
		} else if skills.NeverUsed(skill.Skill) {
			unused++
		}
		if _, needs := skill.Lacks(); skill.IsWanted() && (len(needs) > 0 || skill.Problem != "") {
			drafts = append(drafts, unusableSkill(skill, needs))
		}
	}
	_, fileErr := l.Inbox.File(ctx, language, now, drafts...)
	line := lang.T("Skills: %d; unusable %d; usable and never seen in use %d", "技能 %d 个；不可用 %d 个；可用但从未见到使用 %d 个",
		len(installed), unusable, unused)
	if len(changes.added) > 0 {
		line = line.Then(lang.T("; new: %s", "；新增：%s", lang.Clip(strings.Join(changes.added, ", "), 200)))
	}
	if len(changes.edited) > 0 {
		line = line.Then(lang.T("; changed: %s", "；有改动：%s", lang.Clip(strings.Join(changes.edited, ", "), 200)))
	}
	return line, errors.Join(noteErr, fileErr)
}

// skillChanges names the skills that differ from the last scan.
type skillChanges struct{ added, edited []string }

// changesSince calls no skill new on the first scan.
func changesSince(record *learned.Record, installed []skills.Skill) (changes skillChanges) {
	for _, skill := range installed {
		hash, known := record.Skills[skill.Name]
		if !known && !record.Since.IsZero() {
			changes.added = append(changes.added, skill.Name)
		} else if known && hash != skill.Hash {
			changes.edited = append(changes.edited, skill.Name)
		}
	}
	return changes
}

// noteChanges stores the skills' hashes. Most scans find them as they were, and write nothing.
func (l Learning) noteChanges(ctx context.Context, now time.Time, installed []skills.Skill) (skillChanges, error) {
	record, err := l.Learned.Read()
	if err != nil {
		return skillChanges{}, err
	}
	changes := changesSince(&record, installed)
	if !record.Since.IsZero() && len(changes.added)+len(changes.edited) == 0 {
		return changes, nil
	}
	err = l.Learned.Update(ctx, func(record *learned.Record) {
		// A skill that this process cannot see, as from a terminal, keeps its entry.
		for _, skill := range installed {
			record.Skills[skill.Name] = skill.Hash
		}
		if record.Since.IsZero() {
			record.Since = now
		}
	})
	return changes, err
}

func unusableSkill(skill skills.Skill, needs []string) proposals.Draft {
	what := cmp.Or(skill.Problem, strings.Join(needs, ", "))
	title := lang.T("The skill %s cannot be used without %s", "技能 %s 缺少 %s，无法使用", skill.Name, what)
	if skill.Problem != "" {
		title = lang.T("The skill %s cannot be read: %s", "无法读取技能 %s：%s", skill.Name, what)
	}
	return proposals.Draft{Kind: api.KindSkill, About: skill.Name + " " + what, Title: title, Evidence: lang.Plain(skill.Path)}
}
