package notes

import (
	"strings"
	"testing"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// An episode is what a model ran to mend a broken project, and the same failure again in a new copy. The fixes are model-labelled.
type episode struct {
	Commands []sdk.ToolResult `json:"commands"`
	Repeat   sdk.ToolResult   `json:"repeat"`
	Fix      string           `json:"fix"`
}

func TestEpisodes(t *testing.T) {
	t.Parallel()
	episodes, err := durable.ReadLines[episode]("testdata/episodes.jsonl")
	sdktest.NoError(t, err)
	hints := 0
	for _, e := range episodes {
		r := newRig(t)
		for _, result := range e.Commands {
			r.report(session("first"), result)
		}
		sdktest.Holds(t, r.fixes(), e.Fix)
		sdktest.Equal(t, len(r.fixes()), 1)
		if strings.Contains(r.report(session("again"), e.Repeat), "What worked") {
			hints++
		}
		r.Close()
	}
	// In the other four, `tail` has cut off every line that states the error.
	sdktest.Equal(t, []int{hints, len(episodes)}, []int{32, 36})
}
