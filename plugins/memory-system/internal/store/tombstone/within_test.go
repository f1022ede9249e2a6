package tombstone

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/digest"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/store/keyring"
	"ganglion/sdk/sdktest"
)

func newSet(t *testing.T) *Set {
	root := t.TempDir()
	return Open(filepath.Join(root, "tombstones.jsonl"), keyring.New(digest.Open(root)))
}

func TestATextIsFoundInsideAnotherAsWholeWords(t *testing.T) {
	set := newSet(t)
	sdktest.NoError(t, set.AddTexts("owner", "对青霉素过敏", "Green Tea", "12"))
	sdktest.Equal(t, set.Within("owner", "其实我對青霉素 过敏的", "some GREEN  tea, please"), []string{"green tea", "对青霉素过敏"})
	sdktest.Equal(t, set.Within("owner", "the green team has 12 people"), []string(nil))
	sdktest.Equal(t, set.Within("a stranger", "green tea"), []string(nil))
}

func TestAnyTellingTextIsFoundAgainAfterARestart(t *testing.T) {
	set := newSet(t)
	sdktest.Property(t, func(r *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"痛风", "Zorblax ", "482913 ", "杭州", "élan "}), 1, 5).Draw(r, "pieces")
		text := strings.Join(pieces, "")
		sdktest.NoError(t, set.AddTexts("owner", text))
		reopened := Open(set.path, set.keys)
		sdktest.NoError(t, reopened.Refresh())
		sdktest.Holds(t, reopened.Within("owner", "前面，"+text+"，后面"), words.Canonical(text))
	})
}
