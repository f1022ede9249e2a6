// Package lang words a message in Chinese and English.
package lang

import (
	"fmt"
	"strings"
	"unicode"
)

// Code names a reply language. Any value but Chinese reads as English.
type Code string

// The languages that replies come in.
const (
	English Code = "en"
	Chinese Code = "zh"
)

// Of is the language in which to answer text: Chinese if it starts in Chinese
// or has more Chinese characters than English words.
func Of(text string) Code {
	han, words, inWord := 0, 0, false
	for _, r := range text {
		isHan := unicode.Is(unicode.Han, r)
		isLetter := !isHan && unicode.IsLetter(r)
		switch {
		case isHan && words == 0:
			return Chinese
		case isHan:
			han++
		case isLetter && !inWord:
			words++
		}
		inWord = isLetter
	}
	if han > words {
		return Chinese
	}
	return English
}

// Text is one message in both languages.
type Text struct{ English, Chinese string }

// T formats both wordings with the same arguments.
func T(english, chinese string, args ...any) Text {
	return Text{fmt.Sprintf(english, args...), fmt.Sprintf(chinese, args...)}
}

// Plain is text that has no translation, such as an operating system's error.
func Plain(text string) Text { return Text{text, text} }

// In picks the wording for a language.
func (t Text) In(code Code) string {
	if code == Chinese {
		return t.Chinese
	}
	return t.English
}

// Then appends another message.
func (t Text) Then(next Text) Text {
	return Text{t.English + next.English, t.Chinese + next.Chinese}
}

// OneLine turns each run of white space into one space, so that a text fits a line of a list.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Clip shortens text to at most limit characters, marking the cut.
func Clip(text string, limit int) string {
	count, cut := 0, 0
	for offset := range text {
		if count == limit-1 {
			cut = offset
		}
		if count++; count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// Lines puts each text on a line of its own, leaving out the empty ones.
func Lines(texts ...Text) (all Text) {
	for _, text := range texts {
		if all != (Text{}) && text != (Text{}) {
			all = all.Then(Plain("\n"))
		}
		all = all.Then(text)
	}
	return all
}

// Both is a Text as a store keeps it, beside its wording in the language of the day, so that a reader of the other language can be served.
// To erase words from a file, scrub the keys "en" and "zh" too.
type Both struct {
	English string `json:"en"`
	Chinese string `json:"zh"`
}

// Keep gives what to store beside a text's wording. That is nothing if it has no translation.
func (t Text) Keep() Both {
	if t.English == t.Chinese {
		return Both{}
	}
	return Both(t)
}

// Or gives the kept text, or else the one wording that there is.
func (b Both) Or(wording string) Text {
	if b == (Both{}) {
		return Plain(wording)
	}
	return Text(b)
}

// Map changes both wordings alike.
func (t Text) Map(change func(string) string) Text { return Text{change(t.English), change(t.Chinese)} }
