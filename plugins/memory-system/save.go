package memory

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/facts"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxTags      = 32
	maxTagLength = 64
	// maxGuestRecords keeps a stranger or a group from filling the owner's disk.
	maxGuestRecords = 5000
)

func (v *visit) save(in api.SaveInput) (api.Saved, error) {
	record := v.newRecord(in.Text, string(v.caller.Via))
	record.Type, record.Tags, record.Privacy, record.Emotion, record.Important = in.Type, in.Tags, in.Privacy, in.Emotion, in.Important
	record.Unconfirmed = !v.confirmed(in.Text)
	return v.keep(record)
}

func (v *visit) newRecord(text, origin string) store.Record {
	record := store.Record{ID: store.NewID(), Text: text, Time: v.now, Type: api.Semantic, Origin: origin, Home: v.caller.Home()}
	if person := v.caller.Person(); person != record.Home {
		record.Author = person
	}
	return record
}

// tidy checks a record's text and tags, and gives it a level if it has none.
func tidy(record *store.Record) error {
	record.Text = strings.TrimSpace(strings.ReplaceAll(record.Text, "\r\n", "\n"))
	if record.Text == "" {
		return sdk.Fail(sdk.InvalidInput, lang.T("the text is empty", "内容为空"), lang.T("Say what to remember.", "请说明要记住什么。"))
	}
	if utf8.RuneCountInString(record.Text) > api.MaxText {
		return sdk.Fail(sdk.InvalidInput, lang.T("the text is longer than %d characters", "内容超过了 %d 个字符", api.MaxText), lang.T("Split it into several memories.", "请拆成几条分别保存。"))
	}
	var tags []string
	for _, tag := range words.List(record.Tags...) {
		if tag = bareTag(tag); utf8.RuneCountInString(tag) > maxTagLength {
			return sdk.Fail(sdk.InvalidInput, lang.T("a tag is longer than %d characters", "标签超过了 %d 个字符", maxTagLength), lang.T("Shorten it.", "请缩短它。"))
		}
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if record.Tags = tags; len(tags) > maxTags {
		return sdk.Fail(sdk.InvalidInput, lang.T("there are more than %d tags", "标签超过了 %d 个", maxTags), lang.T("Use fewer.", "请减少一些。"))
	}
	if record.Privacy == "" {
		if record.Privacy = api.P1; redact.HasSecret(record.Text) {
			record.Privacy = api.P0
		}
	}
	return nil
}

// keep stores a record, unless its author has said the same before, and supersedes what it replaces.
func (v *visit) keep(record store.Record) (api.Saved, error) {
	asGiven := record
	if err := v.mayKeep(); err != nil {
		return api.Saved{}, err
	}
	if err := tidy(&record); err != nil {
		return api.Saved{}, err
	}
	same, err := v.store.ByText(record.Home, record.Text)
	if err != nil {
		return api.Saved{}, err
	}
	if same = slices.DeleteFunc(same, v.isNotMyCurrent); len(same) > 0 {
		return v.repeat(same[0], record, asGiven.Privacy != "")
	}
	if record.Home != sdk.OwnerKey && v.store.CountAt(record.Home) >= maxGuestRecords {
		return api.Saved{}, sdk.Fail(sdk.Denied, lang.T("this chat has reached its limit of %d memories", "这个对话的记忆已达到 %d 条的上限", maxGuestRecords), lang.T("Forget some first.", "请先删除一些。"))
	}
	replaced, err := v.replacedBy(record)
	if err != nil {
		return api.Saved{}, err
	}
	batch := v.store.Begin()
	for _, old := range replaced {
		if old.Privacy == api.P0 && asGiven.Privacy == "" {
			record.Privacy = api.P0 // A secret's next value is a secret.
		}
		v.supersede(batch, old, record.ID, store.ActionSupersede)
	}
	tier := v.tierFor(record)
	batch.Add(record, tier)
	batch.Log(record, v.event(store.ActionSave, record.Origin))
	saved := api.Saved{Replaced: v.showAll(replaced, browsing), Note: noteOn(record)}
	for _, old := range replaced {
		if old.Privacy == api.P0 {
			saved.Replaced = append(saved.Replaced, api.Memory{ID: old.ID, Text: redact.Marker, Time: old.Time.In(v.zone), Privacy: api.P0, Tags: []string{}})
		}
	}
	saved.Memory, _ = v.show(store.Entry{Record: record, Tier: tier}, asked)
	return saved, v.commitWith(batch, store.Record{}, record)
}

func (v *visit) isNotMyCurrent(entry store.Entry) bool {
	return entry.Status == api.Superseded || !v.wrote(entry)
}

// replacedBy finds the author's earlier values for the same thing. What a model made up replaces nothing.
func (v *visit) replacedBy(record store.Record) ([]store.Entry, error) {
	slot := record.Slot()
	if slot == "" || record.Unconfirmed || facts.MayDescribe(record.Text) {
		return nil, nil
	}
	earlier, err := v.store.BySlot(record.Home, slot)
	return slices.DeleteFunc(earlier, func(old store.Entry) bool { return v.isNotMyCurrent(old) || old.Origin == store.OriginHand }), err
}

func (v *visit) supersede(batch *store.Batch, old store.Entry, by, action string) {
	record := old.Record
	record.Status, record.SupersededBy = api.Superseded, by
	batch.Replace(old, record, api.Cold)
	event := v.event(action, string(v.caller.Via))
	event.Related = by
	batch.Log(record, event)
}

// repeat adds to a record what saying it again has added. Only a person's own repeat counts as a use.
func (v *visit) repeat(old store.Entry, again store.Record, setsPrivacy bool) (api.Saved, error) {
	merged, tier, batch := old.Record, old.Tier, v.store.Begin()
	if !again.Unconfirmed && again.Origin != store.OriginAuto && old.Origin != store.OriginHand {
		v.store.Used(old.ID)
		merged.Unconfirmed, merged.Status, merged.Important = false, "", old.Important || again.Important
		merged.Tags = append(slices.Clone(old.Tags), slices.DeleteFunc(again.Tags, old.HasTag)...)
		if again.Emotion != nil {
			merged.Emotion = again.Emotion
		}
		if again.Type != api.Semantic {
			merged.Type = again.Type
		}
		// Saying a secret again seals it, if it was saved before it could be told for one.
		if setsPrivacy || again.Privacy == api.P0 && old.Privacy == api.P1 {
			merged.Privacy = again.Privacy
		}
		// Letter case is no difference in a sentence, and all the difference in a path or a password.
		if spelling(again.Text) != spelling(old.Text) {
			merged.Text = again.Text
		}
		if tier != api.Hot || !mayBeHot(merged) {
			tier = v.tierFor(merged)
		}
	}
	if tier != old.Tier || !merged.Equal(old.Record) {
		merged = batch.Replace(old, merged, tier)
		v.logRepeat(batch, old.Record, merged, again.Origin)
	}
	saved := api.Saved{Duplicate: merged.Text == old.Text, Note: noteOn(merged)}
	if merged.Privacy != old.Privacy {
		saved.Note = lang.T("Its level is now %s, and was %s.", "它的隐私级别现在是 %s，原来是 %s。", merged.Privacy, old.Privacy).In(v.caller.Lang)
	}
	saved.Memory, _ = v.show(store.Entry{Record: merged, Tier: tier}, asked)
	return saved, v.commitWith(batch, old.Record, merged)
}

func spelling(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(text), ""), ".。!！")
}

// logRepeat logs a new text or level as the correction or the share that it is, so that undo can take it back.
func (v *visit) logRepeat(batch *store.Batch, old, merged store.Record, origin string) {
	event := v.event(store.ActionRepeat, origin)
	if merged.Text != old.Text {
		event.Action, event.Before, event.BeforeUnconfirmed = store.ActionCorrect, old.Text, old.Unconfirmed
	}
	batch.Log(merged, event)
	if merged.Privacy != old.Privacy {
		event = v.event(store.ActionShare, origin)
		event.BeforePrivacy = old.Privacy
		batch.Log(merged, event)
	}
}

// belongsInHot reports whether a record earns the hot tier by what it is, and not by use.
func belongsInHot(record store.Record) bool {
	return mayBeHot(record) && lasts(record)
}

func mayBeHot(record store.Record) bool {
	return record.Home == sdk.OwnerKey && record.Privacy != api.P0 && !record.Unconfirmed && record.Status != api.Superseded
}

func (v *visit) tierFor(record store.Record) api.Tier {
	if belongsInHot(record) && v.store.HotCount() < store.HotRecords {
		return api.Hot
	}
	return api.Warm
}

// noteOn is for a model, since only a model can save what is unconfirmed.
func noteOn(record store.Record) string {
	if !record.Unconfirmed {
		return ""
	}
	return "Unconfirmed, because these are not the user's own words: it can be searched for, and is never attached to a turn. Save what the user said as they said it, or have them say \"remember: <the text>\"."
}

func (v *visit) event(action, origin string) store.Event {
	return store.Event{Event: api.Event{Action: action, Origin: origin, Session: v.caller.Session}, By: v.caller.Person()}
}

// commit writes nothing for a caller who has given up, and so will tell the user that it was not done.
func (v *visit) commit(batch *store.Batch) error {
	if err := v.ctx.Err(); err != nil {
		return err
	}
	return batch.Commit()
}
