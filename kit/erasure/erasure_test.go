package erasure_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/erasure"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func fileWith(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	sdktest.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func scrubbed(t *testing.T, phrases erasure.Phrases, content string) string {
	path := fileWith(t, content)
	sdktest.NoError(t, phrases.Scrub(path, "text"))
	left, err := os.ReadFile(path)
	sdktest.NoError(t, err)
	return string(left)
}

func TestPhrasesAreCanonicalAndDistinct(t *testing.T) {
	all := erasure.All(sdk.Erasure{Texts: []string{"Green  Tea.", "。", ""}, Words: []string{"green tea", "車位"}})
	sdktest.Equal(t, all, erasure.Phrases{"green tea", "车位"})
}

func TestAPhraseIsFoundAsWholeWordsInAnyForm(t *testing.T) {
	phrases := erasure.Of("green tea", "车位是B2")
	for text, want := range map[string]bool{
		"I like GREEN\ttea.": true,
		"我的車位是 Ｂ２":           true,
		"the green team":     false,
		"tea, green":         false,
		"车位是B21":             false,
		"":                   false,
	} {
		if got := phrases.In(text); got != want {
			t.Errorf("%q gave %v", text, got)
		}
		if got := phrases.InFile(fileWith(t, text)); got != want {
			t.Errorf("a file of %q gave %v", text, got)
		}
	}
	sdktest.Equal(t, erasure.Of().In("anything"), false)
}

func TestMaskTakesTheLineOrElseTheWholeText(t *testing.T) {
	phrases := erasure.Of("green tea")
	sdktest.Equal(t, phrases.Mask("one\nbuy green tea\nthree"), "one\n"+erasure.Marker+"\nthree")
	sdktest.Equal(t, phrases.Mask("one\nbuy green\ntea"), erasure.Marker)
	sdktest.Equal(t, phrases.Mask("black tea"), "black tea")
}

func TestScrubChangesOnlyTheNamedFields(t *testing.T) {
	const other = `{"text":  "coffee", "n": 1.50}` + "\n"
	for name, c := range map[string]struct{ before, after string }{
		"lines":             {other + `{"id": "green tea", "text": "green tea"}`, other + `{"id": "green tea", "text": "[forgotten]"}`},
		"a list":            {`{"text": ["milk", "green tea"]}`, `{"text": ["milk", "[forgotten]"]}`},
		"a document":        {"{\n  \"text\": \"green tea\"\n}\n", "{\n  \"text\": \"[forgotten]\"\n}\n"},
		"a torn line":       {other + `{"text": "a\ngreen tea, an`, other},
		"another torn line": {other + `{"text": "tea is green`, other + `{"text": "tea is green`},
	} {
		t.Run(name, func(t *testing.T) { sdktest.Equal(t, scrubbed(t, erasure.Of("green tea"), c.before), c.after) })
	}
}

func TestAMissingFileHoldsNothingAndIsNotMade(t *testing.T) {
	phrases := erasure.Of("green tea")
	path := filepath.Join(t.TempDir(), "missing")
	sdktest.NoError(t, phrases.Scrub(path, "text"))
	sdktest.Equal(t, phrases.InFile(path), false)
	sdktest.Equal(t, phrases.MayBeInFile(path), false)
	_, err := os.Stat(path)
	sdktest.Equal(t, err, os.ErrNotExist)
}

// The quick test that spares most files their parsing must never hide a phrase.
func TestScrubbingAFileIsMaskingItsText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"tea", "Green", "ＴＥＡ", "車", "位", "42", " ", "\n", `"`, `\`, "<", "-"})
	sdktest.Property(t, func(rt *rapid.T) {
		parts := rapid.SliceOfN(pieces, 1, 8).Draw(rt, "parts")
		from := rapid.IntRange(0, len(parts)-1).Draw(rt, "from")
		to := rapid.IntRange(from+1, len(parts)).Draw(rt, "to")
		text := strings.Join(parts, "")
		phrases := erasure.Of(strings.Join(parts[from:to], ""))
		encoded, _ := json.Marshal(map[string]string{"text": text})
		var got struct{ Text string }
		err := json.Unmarshal([]byte(scrubbed(t, phrases, string(encoded))), &got)
		if err != nil || got.Text != phrases.Mask(text) || phrases.In(got.Text) {
			rt.Fatalf("%q less %q gave %q, %v", text, phrases, got.Text, err)
		}
	})
}
