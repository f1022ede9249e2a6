package words_test

import (
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"ganglion/kit/text/words"
	"ganglion/sdk/sdktest"
)

func TestASpanCutsTheTypedTextWhereTheFoldedIsCut(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		head := rapid.String().Draw(t, "head") + "記Ａ’"
		tail := rapid.String().Draw(t, "tail")
		span := words.NewSpan(head + tail)
		got := span.Slice(len(words.Fold(head)), len(span.Folded)).Typed
		if got != tail || utf8.RuneCountInString(span.Folded) != utf8.RuneCountInString(head+tail) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestCanonical(t *testing.T) {
	for a, b := range map[string]string{"車位是 Ｂ２。": "车位是b2", "I  like Tea!": "i like tea"} {
		if words.Canonical(a) != words.Canonical(b) {
			t.Errorf("%q and %q differ", a, b)
		}
	}
	for a, b := range map[string]string{"1 2": "12", "-5": "5", "C++": "C", "1.5": "15"} {
		if words.Canonical(a) == words.Canonical(b) {
			t.Errorf("%q and %q are the same", a, b)
		}
	}
}
