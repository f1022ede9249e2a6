package learn

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/sdk/lang"
)

const (
	keptPoints     = 40
	keptSessions   = 3
	summaryPoints  = 5
	summaryEmotion = 0.2
)

// withSummaryPoint adds the first line of a message to the points: what follows is mostly pasted output.
func withSummaryPoint(points []conversation.Point, session, message string) []conversation.Point {
	line, rest, _ := strings.Cut(message, "\n")
	if rest != "" && facts.Claims(line) {
		return points // The rest may say whose words those are.
	}
	if !words.HasSubstance(line) || strings.ContainsAny(line[:1], "`<{[>") || redact.HasSecret(line) {
		return points
	}
	next := conversation.Point{Session: session, Text: lang.Clip(strings.TrimSpace(line), conversation.PointLength)}
	if slices.Contains(points, next) {
		return points
	}
	points = append(points, next)
	// A summary takes the fullest, so in a long session the slightest makes room.
	inSession := slices.DeleteFunc(slices.Clone(points), func(p conversation.Point) bool { return p.Due || p.Session != session })
	if len(inSession) > keptPoints {
		slightest := slightestOf(inSession)
		points = slices.DeleteFunc(points, func(p conversation.Point) bool { return p == slightest })
	}
	// A session that OpenClaw never ends has its summary when others have piled up after it.
	if len(points) > keptSessions*keptPoints {
		makeDue(points, points[0].Session)
	}
	return points
}

// makeDue marks a session's points.
func makeDue(points []conversation.Point, session string) {
	for i := range points {
		if points[i].Session == session {
			points[i].Due = true
		}
	}
}

// worth ranks statements above questions, and the longer of each first.
func worth(point conversation.Point) int {
	if speech.IsQuestion(point.Text) {
		return utf8.RuneCountInString(point.Text)
	}
	return conversation.PointLength + utf8.RuneCountInString(point.Text)
}

// slightestOf gives the first of the points that are worth least. It weighs each once, since it runs for every message of a long session.
func slightestOf(points []conversation.Point) conversation.Point {
	worths := make([]int, len(points))
	for i, point := range points {
		worths[i] = worth(point)
	}
	return points[slices.Index(worths, slices.Min(worths))]
}

// summaryDrafts gives a draft for each session that the points make a summary of.
func summaryDrafts(points []conversation.Point, language lang.Code) (drafts []save.Draft) {
	bySession := map[string][]conversation.Point{}
	for _, point := range points {
		if point.Kind == facts.Ordinary {
			bySession[point.Session] = append(bySession[point.Session], point)
		}
	}
	for _, said := range bySession {
		if text := summarize(said, language); text != "" {
			draft := quotation(text)
			draft.Type = api.Episodic
			draft.Tags = []string{api.TagSummary}
			draft.Emotion = new(summaryEmotion)
			drafts = append(drafts, draft)
		}
	}
	return drafts
}

// summarize quotes the fullest statements, and then questions, in their order. A lone question makes no summary.
func summarize(points []conversation.Point, language lang.Code) string {
	if len(points) == 1 && speech.IsQuestion(points[0].Text) {
		return ""
	}
	best := slices.SortedStableFunc(slices.Values(points), func(a, b conversation.Point) int { return worth(b) - worth(a) })
	best = best[:min(len(best), summaryPoints)]
	lines := []string{lang.T("Said in a conversation:", "对话中说过：").In(language)}
	for _, point := range points {
		if slices.Contains(best, point) {
			lines = append(lines, point.Text)
		}
	}
	return strings.Join(lines, "\n")
}
