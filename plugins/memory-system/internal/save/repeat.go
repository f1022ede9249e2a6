package save

import (
	"slices"
	"strings"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

// planRepeat adds to a record what saying it again has added. Only a person's own repeat counts, also as a use.
func planRepeat(view *access.View, old stored.Entry, again stored.Record, choseLevel bool) plan {
	record := old.Record
	tier := old.Tier
	if !again.Unconfirmed && !again.IsUnasked() && old.Origin != stored.OriginHand {
		view.Tx.Uses.Note(old.ID)
		record = merged(old.Record, again, choseLevel)
		if tier != api.Hot || !record.MayBeHot() {
			tier = view.Tx.TierFor(record)
		}
	} else if choseLevel && again.Privacy == api.P0 && old.Origin != stored.OriginHand {
		record.Privacy = api.P0 // Whoever asks, sealing gives nothing away.
		tier = view.Tx.TierFor(record)
	}
	batch := view.Tx.Begin()
	if tier != old.Tier || !record.Equal(old.Record) {
		record = batch.Replace(old, record, tier)
		logRepeat(view, batch, old.Record, record, again.Origin)
	}
	saved := api.Saved{Duplicate: record.Text == old.Text, Note: NoteOn(record)}
	if record.Privacy != old.Privacy || record.SharedWith != old.SharedWith {
		note := lang.T("Its level is now %s, and was %s.", "它的隐私级别现在是 %s，原来是 %s。", record.Privacy, old.Privacy)
		saved.Note = note.In(view.Caller.Lang)
	}
	saved.Memory, _ = view.Show(stored.Entry{Record: record, Tier: tier}, access.Asked)
	return plan{batch: batch, old: old.Record, record: record, saved: saved}
}

func merged(old, again stored.Record, choseLevel bool) stored.Record {
	record := old
	record.Unconfirmed = false
	record.Status = ""
	record.Important = old.Important || again.Important
	record.Tags = append(slices.Clone(old.Tags), slices.DeleteFunc(again.Tags, old.HasTag)...)
	if len(again.Cues) > 0 {
		record.Cues = stored.UsableCues(slices.Concat(again.Cues, old.Cues))
	}
	if again.Emotion != nil {
		record.Emotion = again.Emotion
	}
	if again.Type != api.Semantic {
		record.Type = again.Type
	}
	// Saying a secret again seals it, if it was saved before it could be told for one.
	if choseLevel || again.Privacy == api.P0 && old.Privacy == api.P1 {
		record.Privacy = again.Privacy
		record.SharedWith = ""
	}
	// Letter case is no difference in a sentence, and all the difference in a path or a password.
	if spelling(again.Text) != spelling(old.Text) {
		record.Text = again.Text
	}
	return record
}

func spelling(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(text), ""), ".。!！")
}

// logRepeat logs a new text or level as the correction or the share that it is, so that undo can take it back.
func logRepeat(view *access.View, batch *store.Batch, old, record stored.Record, origin string) {
	event := view.EventFrom(history.Repeat, origin)
	if record.Text != old.Text {
		event.Action = history.Correct
		event.Before = old.Text
		event.BeforeUnconfirmed = old.Unconfirmed
	}
	batch.Log(record, event)
	if record.Privacy != old.Privacy {
		event = view.EventFrom(history.Share, origin)
		event.BeforePrivacy = old.Privacy
		event.BeforeSharedWith = old.SharedWith
		batch.Log(record, event)
	}
}
