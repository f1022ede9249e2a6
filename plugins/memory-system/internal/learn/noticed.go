package learn

import (
	"time"

	"ganglion/kit/redact"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/save"
)

// noticedIn gives the sentences of a message that become memories of their own.
func noticedIn(message string, settings Settings) (points []conversation.Point) {
	for _, noticed := range facts.Notice(message) {
		wanted := settings.ImportantEvent
		if isPreference(noticed.Kind) {
			wanted = settings.PreferenceSet
		}
		if wanted && !redact.HasSecret(message) {
			points = append(points, conversation.Point{Text: noticed.Text, Kind: noticed.Kind, Due: true})
		}
	}
	return points
}

func isPreference(kind facts.Kind) bool { return kind == facts.Standing || kind == facts.Taste }

// noticedDrafts gives a draft for each point that is not for a summary.
func noticedDrafts(points []conversation.Point, now time.Time) (drafts []save.Draft) {
	for _, point := range points {
		if point.Kind == facts.Ordinary {
			continue
		}
		draft := quotation(point.Text).As(point.Kind)
		if !isPreference(point.Kind) {
			draft = draft.Dated(now)
		}
		drafts = append(drafts, draft)
	}
	return drafts
}
