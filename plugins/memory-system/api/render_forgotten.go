package api

import (
	"fmt"
	"strings"

	"ganglion/sdk/lang"
)

// Render implements sdk.Renderer.
func (f Forgotten) Render(language lang.Code) string {
	lines := []lang.Text{f.outcome(language)}
	if len(f.Unknown) > 0 && len(f.Forgotten) > 0 {
		lines = append(lines, lang.T("Nothing here is %s.", "没有找到 %s。", strings.Join(f.Unknown, ", ")))
	}
	if len(f.Earlier) > 0 {
		lines = append(lines, lang.T("Earlier values that went with it: %d.", "它以前的 %d 条旧内容也已删除。", len(f.Earlier)))
	}
	if len(f.Unread) > 0 {
		lines = append(lines, lang.T("I could not read all of %s, so it may be there. `ganglion doctor` says why.",
			"%s 中有些内容我无法读取，它可能就在那里。`ganglion doctor` 会说明原因。", asCode(f.Unread)))
	}
	return lang.Lines(append(lines, f.wording())...).In(language)
}

func (f Forgotten) outcome(language lang.Code) lang.Text {
	var lines []lang.Text
	for _, memory := range f.Erased {
		if memory.Privacy == P0 {
			lines = append(lines, lang.T("Forgotten: %s, a private memory.", "已忘记：%s（私密记忆）。", memory.ID))
		} else {
			text := memory.Attribution().In(language) + lang.Clip(lang.OneLine(memory.Text), listedText)
			lines = append(lines, lang.T("Forgotten: %s “%s”", "已忘记：%s「%s」", memory.ID, text))
		}
	}
	switch {
	case len(lines) > 0:
	case len(f.Candidates) > 0:
		return f.question(language)
	case len(f.Unknown) > 0:
		return lang.T("Nothing was forgotten: %s is no memory of yours here, and is in no list that I have just shown.",
			"没有删除任何内容：%s 不是你在这里的记忆，也不在我刚列出的选项中。", strings.Join(f.Unknown, ", "))
	case f.Swept:
		return lang.T("No memory that you can have me forget holds that. "+
			"If my own summaries, notes or logs had those words, they are gone from there.",
			"你能删除的记忆里没有这条。我自己的摘要、笔记和日志里如果有这些词，也已清除。")
	default:
		return lang.T("No memory that you can have me forget holds that, so nothing was forgotten.",
			"你能删除的记忆里没有这条，所以没有删除任何内容。")
	}
	return lang.Lines(lines...)
}

func (f Forgotten) question(language lang.Code) lang.Text {
	lines := []lang.Text{lang.T(`Nothing is forgotten yet. Which do you mean? Answer with its number, such as "forget 1", or its id.`,
		"还没有删除。你指的是哪一条？请回复序号（例如「忘记 1」）或编号。")}
	if len(f.Unknown) > 0 {
		lines[0] = lang.T("Nothing is forgotten yet: the list has no %s.", "还没有删除：列表里没有 %s。", strings.Join(f.Unknown, ", "))
	}
	for i, memory := range f.Candidates {
		lines = append(lines, lang.Plain(fmt.Sprintf("%d. %s", i+1, memory.brief(language))))
	}
	return lang.Lines(lines...)
}

func (e Elsewhere) wording() (text lang.Text) {
	if len(e.AlsoErased) > 0 {
		text = lang.T("Its words are gone from %s too.", "%s 中的这些内容也已清除。", strings.Join(e.AlsoErased, ", "))
	}
	if len(e.AlsoIn) > 0 {
		text = lang.Lines(text, lang.T("The text is still in %s. I left that alone, so change it yourself if it must go.",
			"这段内容还出现在 %s 中。我没有改动那里，如需删除请自行处理。", asCode(e.AlsoIn)))
	}
	if len(e.Failures) > 0 {
		text = lang.Lines(text, lang.T("Some copies could not be erased (%s). Ask me to forget those words again.",
			"有些副本没能清除（%s）。请再让我忘记一次这些词。", strings.Join(e.Failures, "; ")))
	}
	return text
}

// asCode keeps a chat from formatting a part of a path.
func asCode(places []string) string { return "`" + strings.Join(places, "`, `") + "`" }
