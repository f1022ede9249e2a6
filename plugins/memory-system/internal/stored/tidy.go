package stored

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The limits on a record's tags.
const (
	MaxTags      = 32
	MaxTagLength = 64
)

// Tidied checks a record's text, tags and cues, and gives it a level if it has none.
func Tidied(record Record) (Record, error) {
	record.Text = strings.TrimSpace(strings.ReplaceAll(record.Text, "\r\n", "\n"))
	if record.Text == "" {
		return record, sdk.Fail(sdk.InvalidInput,
			lang.T("the text is empty", "内容为空"),
			lang.T("Say what to remember.", "请说明要记住什么。"))
	}
	if utf8.RuneCountInString(record.Text) > api.MaxText {
		return record, sdk.Fail(sdk.InvalidInput,
			lang.T("the text is longer than %d characters", "内容超过了 %d 个字符", api.MaxText),
			lang.T("Split it into several memories.", "请拆成几条分别保存。"))
	}
	tags, err := tidyTags(record.Tags)
	if err != nil {
		return record, err
	}
	record.Tags = tags
	record.Cues, err = tidyCues(record.Cues)
	if err != nil {
		return record, err
	}
	switch {
	case record.Privacy != "":
	case redact.HasSecret(record.Text):
		record.Privacy = api.P0
	default:
		record.Privacy = api.P1
	}
	return record.WithoutHidden(), nil
}

func tidyTags(typed []string) (tags []string, _ error) {
	for _, tag := range words.List(typed...) {
		tag = BareTag(tag)
		if utf8.RuneCountInString(tag) > MaxTagLength {
			return nil, sdk.Fail(sdk.InvalidInput,
				lang.T("a tag is longer than %d characters", "标签超过了 %d 个字符", MaxTagLength),
				lang.T("Shorten it.", "请缩短它。"))
		}
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) > MaxTags {
		return nil, sdk.Fail(sdk.InvalidInput,
			lang.T("there are more than %d tags", "标签超过了 %d 个", MaxTags),
			lang.T("Use fewer.", "请减少一些。"))
	}
	return tags, nil
}

// BareTag is a tag as typed, without its # and the space around it.
func BareTag(typed string) string { return strings.TrimLeft(strings.TrimSpace(typed), "#") }

// HasTag reports whether a tag is among others, ignoring letter case and script.
func HasTag(tags []string, tag string) bool {
	return slices.ContainsFunc(tags, func(own string) bool { return words.Fold(own) == words.Fold(tag) })
}

// IsClassTag reports whether a tag is one that the plugin gives to a whole class of memories, and that the index sorts by.
func IsClassTag(tag string) bool {
	return tag == api.TagPreference || tag == api.TagTaste || tag == api.TagSummary
}
