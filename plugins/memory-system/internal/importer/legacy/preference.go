package legacy

import (
	"slices"
	"strings"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
)

// ofPersona are the preferences that persona restates, and changes when told to. As standing ones they would contradict it.
var ofPersona = []string{"agentName", "agentRole", "userName", "communicationStyle", "problemApproach"}

// prefer adds a value of a named preference.
func (f *File) prefer(line int, name, text string, at time.Time) {
	memory := Memory{Type: api.Semantic, Tags: []string{api.TagPreference}, Time: at, Line: line, LastLine: line}
	isNamed := func(own string) bool { return strings.EqualFold(own, strings.ReplaceAll(name, "_", "")) }
	if i := slices.IndexFunc(ofPersona, isNamed); i >= 0 {
		name = ofPersona[i]
		memory.Tags = []string{api.TagTaste}
	}
	memory.Preference = name
	memory.Text = name + ": " + text
	if text == "" {
		f.Leave(line, lang.T("the preference %q has no value", "偏好 %q 没有值", name))
		return
	}
	f.Memories = append(f.Memories, memory)
}
