package agenda

import (
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk/lang"
)

// Heading names an entry's day.
func Heading(entry api.Entry, now time.Time) lang.Text {
	day, err := time.ParseInLocation(time.DateTime, entry.Day+" 12:00:00", now.Location())
	if err != nil {
		return lang.T("open tasks", "未完成的任务")
	}
	return timing.DayWords(day, now)
}

// Line words an entry, without its day.
func Line(entry api.Entry) lang.Text {
	line := lang.Plain(entry.Text)
	switch entry.Kind {
	case api.EntryReminder:
		line = lang.Plain(entry.Time + " ⏰ " + entry.Text)
	case api.EntryTask:
		line = lang.Plain(entry.ID + " " + entry.Text)
	}
	if entry.Note != "" {
		line = line.Then(lang.T(" (%s)", "（%s）", entry.Note))
	}
	return line
}

func render(agenda api.Agenda, now time.Time, days int) lang.Text {
	var lines []lang.Text
	for i, entry := range agenda.Entries {
		if i == 0 || entry.Day != agenda.Entries[i-1].Day {
			lines = append(lines, Heading(entry, now).Then(lang.T(":", "：")))
		}
		lines = append(lines, lang.Plain("- ").Then(Line(entry)))
	}
	if lines == nil {
		lines = append(lines, lang.T("No reminder, dated memory or open task in the next %d days.", "未来 %d 天没有提醒、带日期的记忆或未完成的任务。", days))
	}
	for _, problem := range agenda.Problems {
		lines = append(lines, lang.Plain("! "+problem))
	}
	return lang.Lines(lines...)
}
