package weaken

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/cespare/xxhash/v2"

	"ganglion/sdk/lang"
)

// Outline is what a project asks of a check, small enough to keep and with none of its text.
type Outline struct {
	// Settings has a hash of each config file or section that is not empty.
	Settings     map[string]uint64 `json:"settings,omitempty"`
	Suppressions int               `json:"suppressions,omitempty"`
}

// Add takes in one file. With whole, it is a tool's own config.
func (o *Outline) Add(r Rules, name, text string, whole bool) {
	if o.Settings == nil {
		o.Settings = map[string]uint64{}
	}
	if whole {
		o.Settings[name] = xxhash.Sum64String(text)
	}
	for _, s := range r.sectionsIn(name) {
		if value := s.read(text, s.key); !reflect.DeepEqual(value, s.read("", s.key)) {
			o.Settings[partName(name, s.key)] = xxhash.Sum64String(fmt.Sprint(value))
		}
	}
	for _, s := range suppressions {
		if s.tools[0].Lints() && anyOf(r.running(), s.tools...) && s.files.In(name) {
			o.Suppressions += len(s.in(text))
		}
	}
}

// Since says how a check may ask for less than at an earlier outline, in ways that the goal did not ask for. Otherwise it gives the empty text.
func (o Outline) Since(earlier Outline, goal string) lang.Text {
	for _, part := range slices.Sorted(maps.Keys(union(o.Settings, earlier.Settings))) {
		if o.Settings[part] != earlier.Settings[part] && !AsksForSettings(goal) {
			return lang.T("%s was changed", "%s 被改动过", part)
		}
	}
	if added := o.Suppressions - earlier.Suppressions; added > 0 && !asksFor(goal, suppressing) {
		return lang.T("suppressions were added: %d", "新增了 %d 处屏蔽检查的标记", added)
	}
	return lang.Text{}
}

func union(these, others map[string]uint64) map[string]uint64 {
	all := map[string]uint64{}
	maps.Copy(all, these)
	maps.Copy(all, others)
	return all
}
