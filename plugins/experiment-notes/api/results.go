package api

import (
	"fmt"
	"strings"

	"ganglion/sdk/lang"
)

// The English wording follows expnote.py's, which agents' instructions may rely on.

const listedText = 100

// Parts gives the command, the error and the fix. A lesson has none.
func (r Record) Parts() (command, failure, fix string) {
	if r.Attempt != nil {
		command = r.Attempt.Command
	}
	if r.Result != nil {
		failure = r.Result.Error
		fix = r.Result.Fix
	}
	return command, failure, fix
}

func clipped(text string) string {
	return lang.Clip(lang.OneLine(text), listedText)
}

// Render implements sdk.Renderer.
func (n Note) Render(language lang.Code) string {
	mark := map[string]string{"success": "✅", "failure": "❌", "partial": "⚠️", "": "💡"}[n.Outcome]
	text := lang.Plain(strings.TrimSpace(fmt.Sprintf("%s [%s] %s", mark, n.ID, clipped(n.Task))))
	if n.Count > 1 {
		text = text.Then(lang.Plain(fmt.Sprintf(" ×%d", n.Count)))
	}
	if n.Source != "" {
		text = text.Then(lang.T(" (lesson)", "（教训）"))
	}
	if n.Retired {
		text = text.Then(lang.T(" (retired)", "（已停用）"))
	}
	if n.Withheld {
		text = text.Then(lang.T(" (withheld from models)", "（不提供给模型）"))
	}
	_, failure, fix := n.Parts()
	for _, part := range []struct {
		label lang.Text
		value string
	}{{lang.T("Error: ", "错误："), failure}, {lang.T("Fix: ", "修复："), fix}, {lang.T("Lesson: ", "教训："), n.Lesson}} {
		if part.value != "" {
			text = text.Then(lang.Plain("\n   ")).Then(part.label).Then(lang.Plain(clipped(part.value)))
		}
	}
	return text.In(language)
}

// Observed is the result of Observe.
type Observed struct {
	Hint string `json:"hint"` // Empty when there is none.
}

// Render implements sdk.Renderer.
func (o Observed) Render(lang.Code) string { return o.Hint }

// Logged is the result of Log.
type Logged struct{ Note }

// Render implements sdk.Renderer.
func (l Logged) Render(language lang.Code) string {
	return lang.T("✅ Logged: [%s] %s → %s", "✅ 已记录：[%s] %s → %s", l.ID, clipped(l.Task), l.Outcome).In(language)
}

// Notes is a listing.
type Notes struct {
	Results []Note `json:"results"`
	// Unreadable counts the lines of the files that are no notes. Stats names them.
	Unreadable int `json:"unreadable,omitempty"`
	// ByMeaning means that no note holds the text that Search was given, and these are near it in meaning.
	ByMeaning bool `json:"by_meaning,omitempty"`
}

// Render implements sdk.Renderer.
func (n Notes) Render(language lang.Code) string {
	lines := []string{lang.T("Found %d:", "找到 %d 条：", len(n.Results)).In(language)}
	if n.ByMeaning {
		lines[0] = lang.T("No note holds that text. Close in meaning:", "没有笔记包含这段文字。意思相近的有：").In(language)
	}
	for _, note := range n.Results {
		lines = append(lines, note.Render(language))
	}
	if n.Unreadable > 0 {
		warning := lang.T("Lines that cannot be read: %d. `notes stats` names them.", "有 %d 行无法读取，`notes stats` 会列出它们。",
			n.Unreadable)
		lines = append(lines, warning.In(language))
	}
	return strings.Join(lines, "\n")
}

// LessonList is the result of Lessons.
type LessonList Notes

// Render implements sdk.Renderer.
func (l LessonList) Render(language lang.Code) string {
	lines := []string{lang.T("Lessons: %d", "教训：%d 条", len(l.Results)).In(language)}
	for _, note := range l.Results {
		lines = append(lines, fmt.Sprintf("💡 [%s] %s", strings.Join(note.Tags, ", "), note.Lesson))
	}
	return strings.Join(lines, "\n")
}

// Statistics is the result of Stats.
type Statistics struct {
	Total    int        `json:"total"` // Experiments.
	Success  int        `json:"success"`
	Failure  int        `json:"failure"`
	Partial  int        `json:"partial"`
	Lessons  int        `json:"lessons"`
	Retired  int        `json:"retired"`
	Tags     []TagCount `json:"tags"`     // The top ten.
	Recent   []Note     `json:"recent"`   // The last five.
	Problems []string   `json:"problems"` // The first hundred, as file:line.
}

// TagCount is how many experiments have a tag.
type TagCount struct {
	Tag   string `json:"tag"`
	Count int    `json:"count"`
}

// Render implements sdk.Renderer.
func (s Statistics) Render(language lang.Code) string {
	share := func(count int) int { return 100 * count / max(s.Total, 1) }
	text := lang.T(
		"Total: %d\n✅ %d (%d%%)  ❌ %d (%d%%)  ⚠️ %d (%d%%)\nLessons: %d. Retired: %d.",
		"共 %d 条\n✅ %d（%d%%）  ❌ %d（%d%%）  ⚠️ %d（%d%%）\n教训 %d 条，已停用 %d 条。",
		s.Total, s.Success, share(s.Success), s.Failure, share(s.Failure), s.Partial, share(s.Partial), s.Lessons, s.Retired).In(language)
	for _, tag := range s.Tags {
		text += fmt.Sprintf("\n  %s: %d", tag.Tag, tag.Count)
	}
	for _, note := range s.Recent {
		text += "\n" + note.Render(language)
	}
	for _, problem := range s.Problems {
		text += lang.T(
			"\n%s is not a note in UTF-8 JSON, and is kept as it is",
			"\n%s 不是 UTF-8 JSON 格式的笔记，已原样保留", problem).In(language)
	}
	return text
}

// Distilled is the lesson that was kept, or else proposals.
type Distilled struct {
	*Record
	Proposals []Proposal `json:"proposals"`
}

// Proposal is a lesson that recurring notes suggest. Nothing is kept until it is given to Distill.
type Proposal struct {
	Lesson   string   `json:"lesson"`
	Tags     []string `json:"tags"`
	Count    int      `json:"count"`
	Helped   int      `json:"helped"`
	Evidence []string `json:"evidence"` // Ids.
}

// Render implements sdk.Renderer.
func (d Distilled) Render(language lang.Code) string {
	if d.Record != nil {
		return lang.T("💡 Distilled: [%s] %s", "💡 已提炼：[%s] %s", d.ID, d.Lesson).In(language)
	}
	text := lang.T("Proposals: %d. Keep one with --lesson.", "建议 %d 条，可用 --lesson 保存。", len(d.Proposals))
	for _, p := range d.Proposals {
		text = text.Then(lang.T("\n💡 %s\n   seen %d times, helped %d: %s", "\n💡 %s\n   出现 %d 次，有效 %d 次：%s",
			p.Lesson, p.Count, p.Helped, strings.Join(p.Evidence, ", ")))
	}
	return text.In(language)
}

// Matches is the result of Match, best first. It is empty when unsure.
type Matches struct {
	Matches []Fix `json:"matches"`
}

// Fix is what mended an error before.
type Fix struct {
	ID  string `json:"id"`
	Fix string `json:"fix"`
}

// Render implements sdk.Renderer.
func (m Matches) Render(language lang.Code) string {
	text := lang.T("Known fixes: %d", "已知的修复：%d 个", len(m.Matches)).In(language)
	for _, match := range m.Matches {
		text += fmt.Sprintf("\n[%s] %s", match.ID, match.Fix)
	}
	return text
}

// Pruned is the result of Prune.
type Pruned struct {
	Retired int  `json:"retired"`
	DryRun  bool `json:"dry_run"`
}

// Render implements sdk.Renderer.
func (p Pruned) Render(language lang.Code) string {
	if p.DryRun {
		return lang.T("Would retire %d.", "将会停用 %d 条。", p.Retired).In(language)
	}
	return lang.T("Retired %d.", "已停用 %d 条。", p.Retired).In(language)
}

// Forgotten is the result of Forget.
type Forgotten struct {
	Forgotten []string `json:"forgotten"`
	StillIn   string   `json:"still_in"` // The remote whose git history has it, or "" if the notes were never synced.
}

// Render implements sdk.Renderer.
func (f Forgotten) Render(language lang.Code) string {
	deleted := lang.T("Deleted %s.", "已删除 %s。", f.Forgotten[0])
	if f.StillIn != "" {
		deleted = deleted.Then(lang.T(
			" If it was synced, the git history of %s still has it.",
			"如果它同步过，%s 的 git 历史里仍然有它。", f.StillIn))
	}
	return deleted.In(language)
}

// Synced is the result of Sync.
type Synced struct {
	Remote   string `json:"remote"`
	Received int    `json:"received"` // Notes and lessons.
	Sent     int    `json:"sent"`
	Memories int    `json:"memories_received"`
}

// Render implements sdk.Renderer.
func (s Synced) Render(language lang.Code) string {
	return lang.T(
		"Synced with %s. Notes received: %d, sent: %d. Memories received: %d.",
		"已与 %s 同步。收到笔记 %d 条，发出 %d 条；收到记忆 %d 条。",
		s.Remote, s.Received, s.Sent, s.Memories).In(language)
}
