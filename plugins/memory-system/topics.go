package memory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// A word is a topic when this many of the newest memories have it.
	topicShare, topicSample = 3, 5000
	maxTopics, idsPerTopic  = 40, 5
)

// topics indexes the owner's memories by their tags and their commonest words.
func (v *visit) topics(sdk.None) (api.TopicList, error) {
	all, err := v.newest(v.store.Refs(), topicSample, func(_ search.Ref, label store.Label) bool { return label.Has(store.IsByOwner) })
	list := api.TopicList{Topics: []api.Topic{}, Page: v.store.TopicsPath()}
	if err != nil || len(all.Results) == 0 {
		return list, cmp.Or(err, durable.Remove(list.Page))
	}
	ids := map[string][]string{}
	var cutter words.Cutter
	for _, memory := range all.Results {
		for _, tag := range memory.Tags {
			ids["#"+tag] = append(ids["#"+tag], memory.ID)
		}
		for _, word := range cutter.Keywords(lang.Clip(memory.Text, 500)) {
			ids[word] = append(ids[word], memory.ID)
		}
	}
	for _, name := range slices.SortedFunc(maps.Keys(ids), func(a, b string) int { return cmp.Or(len(ids[b])-len(ids[a]), strings.Compare(a, b)) }) {
		if len(list.Topics) < maxTopics && (name[0] == '#' || len(ids[name]) >= topicShare) {
			list.Topics = append(list.Topics, api.Topic{Name: name, Count: len(ids[name]), Newest: ids[name][:min(len(ids[name]), idsPerTopic)]})
		}
	}
	heading := lang.T("# Topics\n\nMade from your newest %d memories. Edits here are lost.\n\n", "# 主题\n\n根据你最新的 %d 条记忆生成，在这里做的修改不会保留。\n\n", len(all.Results))
	return list, durable.WriteCache(list.Page, fmt.Appendln(nil, heading.In(v.caller.Lang)+list.Render(v.caller.Lang)))
}
