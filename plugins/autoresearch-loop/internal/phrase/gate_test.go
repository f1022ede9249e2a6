package phrase

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/text/words"
	"ganglion/sdk/sdktest"
)

// gate is the declared phrases, compiled.
type gate map[string]*regexp.Regexp

func newGate() gate {
	g := gate{}
	for _, declared := range Gate() {
		g[declared.Intent] = regexp.MustCompile(declared.Pattern)
	}
	return g
}

// opens reports whether an intent's phrase matches a message, as the host would try it.
func (g gate) opens(intent, message string) bool {
	return g[intent].MatchString(words.Fold(strings.TrimSpace(message)))
}

// corpus is every message in the parser's tests.
func corpus() []string {
	messages := slices.Concat(slices.Sorted(maps.Keys(starts)), slices.Sorted(maps.Keys(startsWithOptions)), startsWithBadFlags)
	for _, intent := range slices.Sorted(maps.Keys(otherIntents)) {
		messages = append(messages, strings.Split(otherIntents[intent], "|")...)
	}
	return messages
}

func TestTheGateLetsThroughAllThatTheParserTakes(t *testing.T) {
	g := newGate()
	taken := map[string]bool{}
	for _, message := range corpus() {
		intent := Parse(message).Intent
		if intent == "" {
			continue
		}
		taken[intent] = true
		if !g.opens(intent, message) {
			t.Errorf("the gate keeps out %q, which is %s", message, intent)
		}
	}
	sdktest.Equal(t, taken, map[string]bool{Start: true, Stop: true, Status: true, Apply: true})
}

func TestTheGateLetsThroughVariantsToo(t *testing.T) {
	g := newGate()
	messages := corpus()
	openings := []string{" ", "\n", "请", "麻烦你，", "OK, ", "Please ", "在 /srv/app 里", `in "my app", `, "在 ~/网站 目录下 ", "/", "开始", "把"}
	sdktest.Property(t, func(t *rapid.T) {
		opening := rapid.SliceOfN(rapid.SampledFrom(openings), 0, 3).Draw(t, "opening")
		message := strings.Join(opening, "") + rapid.SampledFrom(messages).Draw(t, "message")
		if intent := Parse(message).Intent; intent != "" && !g.opens(intent, message) {
			t.Fatalf("the gate keeps out %q, which is %s", message, intent)
		}
	})
}

func TestTheGateKeepsOutOtherTalk(t *testing.T) {
	g := newGate()
	for _, message := range []string{"这个迭代要做什么", "for 循环怎么写", "服务跑起来了", "I did some research", "记住 自动迭代很好用"} {
		for intent := range g {
			if g.opens(intent, message) {
				t.Errorf("%q wakes the plugin for %s", message, intent)
			}
		}
	}
}
