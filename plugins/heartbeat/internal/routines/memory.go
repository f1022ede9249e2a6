package routines

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/proposals"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Memory has memory-system do its upkeep.
type Memory struct {
	Host  sdk.Host
	Inbox proposals.Inbox
}

// Run implements jobs.Routine.
func (m Memory) Run(ctx context.Context, caller sdk.Caller, now time.Time) api.Ran {
	return runSteps("memory", caller.Lang,
		step{lang.T("The cleanup", "记忆整理"), func() (lang.Text, error) {
			return m.cleanUp(ctx, caller, now)
		}},
		step{lang.T("The index page", "主题索引"), func() (lang.Text, error) {
			return m.refreshTopics(ctx, caller)
		}},
		step{lang.T("The check of MEMORY.md", "MEMORY.md 检查"), func() (lang.Text, error) {
			return m.checkMemoryFile(ctx, caller, now)
		}},
	)
}

func (m Memory) cleanUp(ctx context.Context, caller sdk.Caller, now time.Time) (lang.Text, error) {
	done, err := memory.Cleanup.Call(ctx, m.Host, caller, memory.CleanupInput{Now: now.Format(time.RFC3339)})
	if err != nil {
		return lang.Text{}, err
	}
	return lang.T("Memories: promoted %d, merged %d, dormant %d, archived %d", "记忆：提升 %d，合并 %d，休眠 %d，归档 %d",
		done.Promoted, done.Merged, done.Dormant, done.Archived), nil
}

func (m Memory) refreshTopics(ctx context.Context, caller sdk.Caller) (lang.Text, error) {
	page, err := memory.Topics.Call(ctx, m.Host, caller, sdk.None{})
	if err != nil {
		return lang.Text{}, err
	}
	return lang.T("Topics on the index page: %d", "索引页上的主题：%d 个", len(page.Topics)), nil
}

// checkMemoryFile proposes to shorten a long MEMORY.md at most once a week, and not while such a proposal is open.
func (m Memory) checkMemoryFile(ctx context.Context, caller sdk.Caller, now time.Time) (lang.Text, error) {
	size, err := memory.Overflow.Call(ctx, m.Host, caller, memory.OverflowInput{})
	if err != nil {
		return lang.Text{}, err
	}
	line := lang.Plain(size.Render(caller.Lang))
	if !size.Over {
		return line, nil
	}
	open, _ := m.Inbox.Open(caller.Lang) // Filing names a damaged file.
	if slices.ContainsFunc(open, func(p api.Proposal) bool { return p.Kind == api.KindMemory }) {
		return line, nil
	}
	year, week := now.ISOWeek()
	_, err = m.Inbox.File(ctx, caller.Lang, now, proposals.Draft{
		Kind:  api.KindMemory,
		About: fmt.Sprint(year, week),
		Title: lang.T("MEMORY.md is too long. Accept this to move its end to Ganglion's archive, with a backup",
			"MEMORY.md 太长了。接受这条建议会把超出的部分移入 Ganglion 的归档，并留下备份"),
		Evidence: line,
	})
	return line, err
}
