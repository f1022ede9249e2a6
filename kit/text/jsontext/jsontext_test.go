package jsontext_test

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/text/jsontext"
	"ganglion/sdk/sdktest"
)

func TestOnlyTheChosenStringsChange(t *testing.T) {
	type document struct {
		Kept    string
		Number  int
		Changed []string
	}
	sdktest.Property(t, func(t *rapid.T) {
		before := rapid.Make[document]().Draw(t, "document")
		encoded, _ := json.MarshalIndent(before, "", " ")
		mapped := jsontext.Map(encoded, func(key, value string) string {
			if key == "Changed" {
				return value + `"\`
			}
			return value
		})
		var after document
		err := json.Unmarshal(mapped, &after)
		if err != nil || after.Kept != before.Kept || after.Number != before.Number || len(after.Changed) != len(before.Changed) {
			t.Fatalf("%s became %s: %v", encoded, mapped, err)
		}
		for i, text := range after.Changed {
			if cut, ok := strings.CutSuffix(text, `"\`); !ok || cut != before.Changed[i] {
				t.Fatalf("%q became %q", before.Changed[i], text)
			}
		}
	})
}
