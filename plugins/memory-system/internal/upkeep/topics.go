package upkeep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// A word is a topic when topicShare of the newest topicSample memories have it.
	topicShare  = 3
	topicSample = 5000

	maxTopics       = 40
	idsPerTopic     = 5
	topicCharacters = 500
)

// Topics implements api.Topics. It writes its page inside the store's lock, or it could write a word that is being forgotten.
func (k *Keeper) Topics(ctx context.Context, caller sdk.Caller, _ sdk.None) (api.TopicList, error) {
	return access.Write(ctx, k.Store, caller, func(view *access.View) (api.TopicList, error) {
		all, err := list.Newest(view, topicSample, func(label stored.Label) bool { return label.Has(stored.IsByOwner) })
		result := api.TopicList{Topics: topicsOf(all.Results), Page: filepath.Join(view.Tx.Dir(), store.TopicsFile)}
		if err != nil || len(all.Results) == 0 {
			return result, cmp.Or(err, durable.Remove(result.Page))
		}
		heading := lang.T("# Topics\n\nMade from your newest %d memories. Edits here are lost.\n\n",
			"# 主题\n\n根据你最新的 %d 条记忆生成，在这里做的修改不会保留。\n\n", len(all.Results))
		return result, durable.WriteCache(result.Page, fmt.Appendln(nil, heading.In(caller.Lang)+result.Render(caller.Lang)))
	})
}

// topicsOf indexes memories by their tags and their commonest words.
func topicsOf(memories []api.Memory) []api.Topic {
	idsByName := map[string][]string{}
	var cutter words.Cutter
	for _, memory := range memories {
		for _, tag := range memory.Tags {
			idsByName["#"+tag] = append(idsByName["#"+tag], memory.ID)
		}
		for _, word := range cutter.Keywords(lang.Clip(memory.Text, topicCharacters)) {
			idsByName[word] = append(idsByName[word], memory.ID)
		}
	}
	commonestFirst := func(a, b string) int { return cmp.Or(len(idsByName[b])-len(idsByName[a]), strings.Compare(a, b)) }
	topics := []api.Topic{}
	for _, name := range slices.SortedFunc(maps.Keys(idsByName), commonestFirst) {
		ids := idsByName[name]
		if len(topics) < maxTopics && (name[0] == '#' || len(ids) >= topicShare) {
			topics = append(topics, api.Topic{Name: name, Count: len(ids), Newest: ids[:min(len(ids), idsPerTopic)]})
		}
	}
	return topics
}
