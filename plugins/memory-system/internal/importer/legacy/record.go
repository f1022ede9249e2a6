package legacy

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

const (
	// importantAbove is the emotion past which both versions list a memory as important.
	importantAbove = 0.7
	tagImportant   = "重要"
	tagCaptured    = "对话"
)

// value is a JSON string, number or boolean as text, since people and scripts write one for another.
type value string

func (v *value) UnmarshalJSON(data []byte) error {
	if !bytes.ContainsAny(data[:1], `"[{n`) {
		*v = value(data)
		return nil
	}
	err := json.Unmarshal(data, (*string)(v))
	*v = value(strings.TrimSpace(string(*v)))
	return err
}

// values is a list, or one value in place of it.
type values []string

func (v *values) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var list []value
	err := json.Unmarshal(data, &list)
	for _, item := range list {
		if item != "" {
			*v = append(*v, string(item))
		}
	}
	return err
}

// record is a memory of either version. Where the two differ, Python's field comes first.
type record struct {
	Content  value           `json:"content"`
	Type     value           `json:"type"`
	Tags     values          `json:"tags"`
	Metadata json.RawMessage `json:"metadata"`

	EmotionLevel  value `json:"emotion_level"`
	Emotion       value `json:"emotion"`
	PrivacyLevel  value `json:"privacy_level"`
	Privacy       value `json:"privacy"`
	CreatedAt     value `json:"created_at"`
	Timestamp     value `json:"timestamp"`
	AccessedAt    value `json:"accessed_at"`
	AccessedAtJS  value `json:"accessedAt"`
	AccessCount   value `json:"access_count"`
	AccessCountJS value `json:"accessCount"`
}

// memoryOf gives a record as a memory, or why it cannot be one.
func (f *File) memoryOf(r record) (m Memory, why lang.Text) {
	m = Memory{
		Text:    string(r.Content),
		Tags:    r.Tags,
		Type:    api.Type(strings.ToLower(string(cmp.Or(r.Type, value(api.Episodic))))),
		Privacy: api.Privacy(strings.ToUpper(string(cmp.Or(r.PrivacyLevel, r.Privacy)))),
	}
	switch {
	case m.Text == "":
		return m, lang.T(`it has no "content"`, `缺少 "content"`)
	case m.Privacy != "" && !stored.IsLevel(m.Privacy):
		return m, lang.T("the privacy level %q is none of P0 to P4", "隐私级别 %q 不在 P0 到 P4 之中", m.Privacy)
	case !stored.IsType(m.Type): // Neither version checks it.
		m.Tags = append(m.Tags, string(m.Type))
		m.Type = api.Semantic
		f.Remark(lang.T("A type that Ganglion lacks becomes a tag.", "Ganglion 没有的类型会转为标签。"))
	}
	if text := cmp.Or(r.EmotionLevel, r.Emotion); text != "" {
		emotion, err := strconv.ParseFloat(string(text), 64)
		if inRange := emotion >= 0 && emotion <= 1; err != nil || !inRange {
			return m, lang.T("the emotion %q is not a number from 0 to 1", "情感值 %q 不是 0 到 1 之间的数", text)
		}
		m.Emotion = &emotion
		m.Important = emotion > importantAbove
	}
	uses, err := strconv.ParseFloat(string(cmp.Or(r.AccessCount, r.AccessCountJS, "0")), 32)
	if err != nil {
		return m, lang.T("the use count %q is not a number", "使用次数 %q 不是数字", cmp.Or(r.AccessCount, r.AccessCountJS))
	}
	m.Time, why = f.timeOf(cmp.Or(r.CreatedAt, r.Timestamp), f.day())
	if why != (lang.Text{}) {
		return m, why
	}
	m.Uses = int(uses)
	m.Important = m.Important || slices.Contains(m.Tags, tagImportant)
	m.Overheard = slices.Contains(m.Tags, tagCaptured) && strings.HasPrefix(m.Text, "[")
	m.LastUsed, why = f.timeOf(cmp.Or(r.AccessedAt, r.AccessedAtJS), m.Time)
	if bytes.Contains(r.Metadata, []byte(":")) {
		f.noCounterpart("metadata")
	}
	return m, why
}

func (f *File) timeOf(text value, absent time.Time) (time.Time, lang.Text) {
	if text == "" {
		return absent, lang.Text{}
	}
	at, err := when.Parse(string(text), f.zone)
	if err != nil {
		return absent, lang.T("the time %q is unclear; write it like 2026-05-02T09:15:00",
			"无法确定时间 %q，请写成 2026-05-02T09:15:00 的形式", lang.Clip(string(text), 40))
	}
	return at, lang.Text{}
}
