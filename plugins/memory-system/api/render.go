package api

import (
	"fmt"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const listedText = 300

// Line is a memory as one line of a list.
func (m Memory) Line(language lang.Code) string { return "- " + m.brief(language) }

func (m Memory) brief(language lang.Code) string {
	text := lang.Clip(lang.OneLine(m.Text), listedText) + m.Days()
	if m.Expired {
		text += lang.T(" (expired)", "（已过期）").In(language)
	}
	return fmt.Sprintf("%s%s (%s, %s)", m.Attribution().In(language), text, m.ID, m.Time.Format(time.DateOnly))
}

var sources = map[Source]lang.Text{
	FromAnswer: lang.T("(kept from an answer) ", "（存自助手的回答）"),
	FromQuoted: lang.T("(kept from a quoted message) ", "（存自引用的消息）"),
}

// Attribution goes before the text of a memory that is not in the caller's own words.
func (m Memory) Attribution() lang.Text {
	switch {
	case m.By == "" && m.Group != "":
		return lang.T("(said in %s) ", "（在 %s 里说的）", m.Group).Then(sources[m.Source])
	case m.By == "":
		return sources[m.Source]
	case m.ByName != "" && m.By != Someone:
		return lang.T("(said by someone else: %s, %s) ", "（别人说的：%s，%s）", m.ByName, lang.OneLine(m.By))
	case m.ByName != "":
		return lang.T("(said by someone else: %s) ", "（别人说的：%s）", m.ByName)
	case m.By == Someone:
		return lang.T("(said by someone else) ", "（别人说的）")
	case m.By == sdk.OwnerKey:
		return lang.T("(said by someone else: the owner) ", "（别人说的：主人）")
	}
	return lang.T("(said by someone else: %s) ", "（别人说的：%s）", lang.OneLine(m.By))
}

// Days spells out the days that the text names, to follow it.
func (m Memory) Days() (days string) {
	for _, tag := range m.Tags {
		if day, ok := strings.CutPrefix(tag, TagDate); ok {
			days += " [" + lang.OneLine(day) + "]"
		}
	}
	return days
}

func list(memories []Memory, language lang.Code) string {
	var lines strings.Builder
	for _, memory := range memories {
		lines.WriteString("\n" + memory.Line(language))
	}
	return lines.String()
}

// Render implements sdk.Renderer.
func (s Saved) Render(language lang.Code) string {
	text := lang.Clip(s.Text, listedText) + s.Days()
	reply := lang.T("Remembered: %s (%s)", "已记住：%s（%s）", text, s.ID)
	switch {
	case s.Privacy == P0:
		reply = lang.T("Remembered as private (%s). It is encrypted, and comes up only when you ask for it.",
			"已作为私密记忆保存（%s）。它已加密，只在你主动询问时才会出现。", s.ID)
	case s.Duplicate:
		reply = lang.T("Already remembered: %s (%s)", "这条已经记住了：%s（%s）", text, s.ID)
	}
	if len(s.Replaced) > 0 {
		reply = reply.Then(lang.T("\nIt replaces this, which stays in history:%s", "\n它取代了下面的内容，旧内容仍留在历史中：%s",
			list(s.Replaced, language)))
	}
	return strings.TrimSpace(lang.Lines(reply, s.wording()).In(language) + "\n" + s.Note)
}

// Render implements sdk.Renderer.
func (m Memories) Render(language lang.Code) string {
	if len(m.Results) == 0 {
		return lang.T("No memories found.", "没有找到相关记忆。").In(language)
	}
	text := list(m.Results, language)[1:]
	if m.More > 0 {
		text += lang.T("\n…and %d more.", "\n……还有 %d 条。", m.More).In(language)
	}
	return text
}

// Render implements sdk.Renderer.
func (r Remembered) Render(language lang.Code) string {
	if r.Total == 0 {
		return lang.T(`I have no memories yet. Say "remember that …" to add one.`, "我还没有任何记忆。对我说「记住 ……」就可以添加。").In(language)
	}
	reply := lang.T("Memories: %d.", "共有 %d 条记忆。", r.Total)
	if r.Private > 0 {
		reply = reply.Then(lang.T(" Private and not listed: %d.", "其中 %d 条是私密的，不在此列出。", r.Private))
	}
	if len(r.Longterm) > 0 {
		reply = reply.Then(lang.T("\nLong-term:%s", "\n长期记忆：%s", list(r.Longterm, language)))
	}
	if len(r.Recent) > 0 {
		reply = reply.Then(lang.T("\nLatest:%s", "\n最近：%s", list(r.Recent, language)))
	}
	return reply.In(language)
}

// Render implements sdk.Renderer.
func (c Changed) Render(language lang.Code) string {
	reply := lang.T("%s is now %s, %s, %s: %s", "%s 现在是 %s、%s、%s：%s", c.ID, c.Status, c.Tier, c.Privacy, lang.Clip(c.Text, listedText))
	if c.SharedWith != "" {
		reply = lang.T("Shared with %s, and nobody else: %s (%s)\nNo message was sent. It comes up when they ask.",
			"已分享给 %s，其他人看不到：%s（%s）\n我没有发消息，对方问起时我会告诉对方。", c.SharedWith, lang.Clip(c.Text, listedText), c.ID)
	}
	if len(c.Restored) > 0 {
		reply = reply.Then(lang.T("\nCurrent again:%s", "\n已恢复：%s", list(c.Restored, language)))
	}
	return strings.TrimSpace(lang.Lines(reply, c.wording()).In(language) + "\n" + c.Note)
}

// RenderUndone is Render for a chat, where a memory that was taken back needs no account of its tier.
func (c Changed) RenderUndone(language lang.Code) string {
	if c.Status != Superseded {
		return c.Render(language)
	}
	reply := lang.T("Taken back: %s", "已撤销：%s", lang.Clip(c.Text, listedText))
	if len(c.Restored) > 0 {
		reply = reply.Then(lang.T("\nCurrent again:%s", "\n已恢复：%s", list(c.Restored, language)))
	}
	return reply.In(language)
}

// Render implements sdk.Renderer.
func (e Events) Render(language lang.Code) string {
	if len(e.Events) == 0 {
		return lang.T("No history.", "没有历史记录。").In(language)
	}
	lines := make([]string, len(e.Events))
	for i, event := range e.Events {
		lines[i] = fmt.Sprintf("%s  %s  %-9s %s", event.Time.Format(time.RFC3339), event.ID, event.Action, event.Origin)
		if event.Related != "" {
			lines[i] += " → " + event.Related
		}
		if event.Before != "" {
			lines[i] += lang.T("  was: %s", "  原为：%s", lang.Clip(event.Before, listedText)).In(language)
		}
	}
	return strings.Join(lines, "\n") + list(e.Versions, language)
}

func problemLines(problems []Problem) lang.Text {
	var lines lang.Text
	for _, problem := range problems {
		lines = lines.Then(lang.Plain("\n- " + problem.String()))
	}
	return lines
}

func (p Problem) String() string {
	if p.Line == 0 {
		return p.File + ": " + p.Message
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// Render implements sdk.Renderer.
func (s Statistics) Render(language lang.Code) string {
	reply := lang.T("Memories: %d (%d hot, %d warm, %d cold), of which %d dormant. Superseded: %d.",
		"共 %d 条记忆（热 %d、温 %d、冷 %d），其中 %d 条休眠。已被取代的有 %d 条。",
		s.Total, s.ByTier[Hot], s.ByTier[Warm], s.ByTier[Cold], s.Dormant, s.Superseded)
	if s.Index != nil {
		checked := lang.T("\nFiles checked against the index: %d. Parts of it rebuilt: %d.", "\n已对照索引检查 %d 个文件，重建了 %d 处。",
			s.Index.Files, s.Index.Repaired)
		reply = reply.Then(checked).Then(problemLines(s.Index.Problems))
	}
	return reply.In(language)
}

// Render implements sdk.Renderer.
func (c Cleaned) Render(language lang.Code) string {
	reply := lang.T("Promoted %d, demoted %d, merged %d, dormant %d, archived %d, restored %d.",
		"提升 %d 条，降级 %d 条，合并 %d 条，休眠 %d 条，归档 %d 条，恢复 %d 条。",
		c.Promoted, c.Demoted, c.Merged, c.Dormant, c.Archived, c.Restored)
	if c.DryRun {
		reply = lang.T("Dry run; nothing was changed. ", "仅为预览，没有改动。").Then(reply)
	}
	for _, change := range c.Changes {
		reply = reply.Then(lang.Plain("\n- " + change.ID + " " + change.Action))
	}
	return reply.In(language)
}

// Render implements sdk.Renderer.
func (i Imported) Render(language lang.Code) string {
	counts := lang.T("Imported %d. Skipped %d, of which %d unreadable.", "已导入 %d 条。跳过 %d 条，其中 %d 条无法读取。", i.Imported,
		i.Skipped, i.Unreadable)
	if len(i.Dropped) > 0 {
		counts = lang.Lines(counts, lang.T("These fields were not kept: %s", "以下字段未保留：%s", strings.Join(i.Dropped, ", ")))
	}
	return counts.Then(problemLines(i.Problems)).In(language)
}

// Render implements sdk.Renderer.
func (e Exported) Render(lang.Code) string { return e.Lines }

// Render implements sdk.Renderer.
func (l TopicList) Render(language lang.Code) string {
	lines := []lang.Text{lang.T("Topics: %d", "共 %d 个主题", len(l.Topics))}
	for _, topic := range l.Topics {
		lines = append(lines, lang.T("- %s (%d): %s", "- %s（%d）：%s", topic.Name, topic.Count, strings.Join(topic.Newest, " ")))
	}
	return lang.Lines(lines...).In(language)
}

// Render implements sdk.Renderer.
func (o Overflowed) Render(language lang.Code) string {
	text := lang.T("MEMORY.md: %d of %d lines, %d of %d characters", "MEMORY.md：%d/%d 行，%d/%d 个字符", o.Lines, o.MaxLines, o.Characters,
		o.MaxCharacters)
	if o.Backup != "" {
		text = text.Then(lang.T(". Passages moved to the archive: %d. The whole file is kept as %s",
			"。已移入归档 %d 段，完整文件备份在 %s", o.Moved, o.Backup))
	}
	return text.In(language)
}
