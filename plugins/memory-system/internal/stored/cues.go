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

// Cues are words that a later message would hold when a memory matters. They are searched, and never shown.

// The limits on a record's cues.
const (
	MaxCues      = 40
	MaxCueLength = 64
)

func tidyCues(typed []string) ([]string, error) {
	if len(typed) == 0 {
		return nil, nil
	}
	cues := words.List(typed...)
	if len(cues) > MaxCues || slices.ContainsFunc(cues, isLongCue) {
		return nil, sdk.Fail(sdk.InvalidInput,
			lang.T("there are more than %d cues, or one is longer than %d characters", "线索词超过了 %d 个，或有一个超过了 %d 个字符", MaxCues, MaxCueLength),
			lang.T("Give fewer, of a word or two each.", "请减少一些，每个只写一两个词。"))
	}
	return UsableCues(cues), nil
}

func isLongCue(cue string) bool { return utf8.RuneCountInString(cue) > MaxCueLength }

// UsableCues gives as many of a model's cues as a record can hold.
func UsableCues(proposed []string) []string {
	cues := slices.DeleteFunc(words.List(proposed...), func(cue string) bool { return isLongCue(cue) || redact.HasSecret(cue) })
	if len(cues) == 0 {
		return nil
	}
	return cues[:min(len(cues), MaxCues)]
}

// MayHaveCues is false where a hit on a cue would tell of a text that is sealed or masked.
func (r Record) MayHaveCues() bool { return r.Privacy != api.P0 && r.Privacy != api.P2 }

// IsForModel reports whether a record is a statement of the owner's that learning may show to the model.
func (r Record) IsForModel() bool {
	isCurrent := r.Status != api.Superseded && !r.Unconfirmed
	return isCurrent && r.Home == sdk.OwnerKey && r.Privacy != api.P0 && r.Session == "" && !r.IsSummary()
}

// LacksCues reports whether learning should ask for a record's cues. A typed line has no comment to hold them.
func (r Record) LacksCues() bool {
	return len(r.Cues) == 0 && r.IsForModel() && r.MayHaveCues() && r.Origin != OriginHand
}

// CueText gives the cues as one text, in which none runs into the next.
func (r Record) CueText() string { return strings.Join(r.Cues, ", ") }

// WithoutHidden leaves out the cues and the quote where the record's level does not allow them.
func (r Record) WithoutHidden() Record {
	if !r.MayHaveCues() {
		r.Cues = nil
		r.Reviewed = false
	}
	if r.Privacy == api.P0 {
		r.Quote = ""
	}
	return r
}
