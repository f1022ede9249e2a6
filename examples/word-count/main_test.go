package main

import (
	"os"
	"testing"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestMain(m *testing.M) {
	sdktest.Register(plugin())
	os.Exit(m.Run())
}

func TestAPhraseIsAnsweredInItsLanguage(t *testing.T) {
	r := sdktest.New(t, `{"word-count": {"shortest_word": 2}}`)
	sdktest.Equal(t, r.Say(sdktest.Owner, "Count words: a big dog").Reply, "Words: 2")
	sdktest.Equal(t, r.Say(sdktest.Stranger, "统计词数：big dog").Reply, "共 2 个词")
	sdktest.Equal(t, r.Say(sdktest.Stranger, "word tally").Handled, false)
}

func TestTheTallyOutlastsARestart(t *testing.T) {
	r := sdktest.New(t, "")
	r.Converse(sdktest.Owner, "what time is it", "almost noon")
	r.Converse(sdktest.Stranger, "hello there", "hello")
	r.Close()

	restarted := sdktest.Open(t, r.Root, "")
	sdktest.Equal(t, sdktest.Must(restarted, tallyOp, sdktest.Owner, sdk.None{}), tally{Owner: 4, Agent: 2})
}
