package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk/lang"
)

// Links are worked out from the index when they are asked for, so none is stored, goes stale or outlives a forget.
const (
	linkCandidates = 60
	linkedText     = 1000
	linksEach      = 4
	edgesEach      = 4
)

var (
	// A capital that opens a sentence shows nothing.
	midSentence = words.NewPattern(`(?:[\p{Ll},] +|[\p{Han}，] *)(\p{Lu}\p{Ll}+)`)
	chineseName = words.NewPattern(`^(?:[老小阿]\p{Han}|\p{Han}{1,3}(?:总|哥|姐|叔|阿姨|老师|医生|经理|律师|师傅|教授|先生|女士)|[王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭]\p{Han}{1,2}|妈妈|爸爸|老婆|老公|女儿|儿子|[哥姐弟妹爷奶]{2})$`)
	// noThing is a small number, a time, or a word of degree or habit.
	noThing = words.NewPattern(`^(?:\d{1,4}(?:am|pm|st|nd|rd|th)?|(?:[一二两三四五六七八九十百千半点分号个块岁次每今明昨去前后上下中早晚午年月周日天最很不没都也还就只要会能]|星期|小时|喜欢|一般|平时|一直|经常|已经|打算|觉得|家里|时候)+|[不没].` +
		`|(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)days?|(?:morning|afternoon|evening|night|week|weekend|month|year|hour|minute)s?|ago|every|always|usually|never|often|really|favou?rite)$`)
)

func kindOf(word string, texts string) api.LinkKind {
	inside := func(match []string) bool { return match[1] == word }
	if chineseName.In(words.Fold(word)) || slices.ContainsFunc(midSentence().FindAllStringSubmatch(texts, -1), inside) {
		return api.SharedName
	}
	return api.SharedThing
}

// linkingTags leaves out those that the plugin gives to whole classes of memories.
func linkingTags(memory api.Memory) []string {
	return slices.DeleteFunc(slices.Clone(memory.Tags), func(tag string) bool {
		return tag == api.TagPreference || tag == api.TagTaste || tag == api.TagSummary || strings.HasPrefix(tag, api.TagDate)
	})
}

func (v *visit) related(in api.RelatedInput) (api.Relatives, error) {
	entry, err := v.byID(in.ID)
	if err != nil {
		return api.Relatives{}, err
	}
	memory, _ := v.show(entry, asked) // byID has checked.
	relatives, err := v.relativesOf(memory, in.Limit)
	return api.Relatives{Results: relatives}, err
}

// relativesOf sees only what the caller is shown, so a masked or hidden word links nothing.
func (v *visit) relativesOf(memory api.Memory, limit int) ([]api.Relative, error) {
	relatives, err := v.versionsOf(memory)
	if err != nil {
		return nil, err
	}
	tags, text := linkingTags(memory), lang.Clip(memory.Text, linkedText)
	query := search.Query{Text: text + " " + strings.Join(tags, " "), Now: v.now, Limit: max(linkCandidates, 2*limit), View: v.view(browsing), OwnWords: true}
	found, ranking := v.store.Search(query, store.Sources{})
	var others []api.Relative
	for one, err := range found {
		if err != nil {
			return nil, err
		}
		other, ok := v.show(one.Entry, browsing)
		if ok && other.ID != memory.ID && !slices.ContainsFunc(relatives, func(r api.Relative) bool { return r.ID == other.ID }) {
			if relative := link(ranking, text, tags, other); len(relative.Links) > 0 {
				others = append(others, relative)
			}
		}
	}
	slices.SortStableFunc(others, func(a, b api.Relative) int { return cmp.Compare(b.Score, a.Score) })
	relatives = append(relatives, others...)
	return relatives[:min(len(relatives), limit)], nil
}

// link scores each link by how few memories have it, and a tag or a name double.
func link(ranking search.Ranking, text string, tags []string, other api.Memory) api.Relative {
	relative := api.Relative{Memory: other}
	add := func(kind api.LinkKind, via string, spread int) {
		weight := math.Log(2 + float64(ranking.Docs)/float64(max(spread, 1)))
		if kind != api.SharedThing {
			weight *= 2
		}
		if len(relative.Links) < linksEach && !slices.ContainsFunc(relative.Links, func(l api.Link) bool { return words.Fold(l.Via) == words.Fold(via) }) {
			relative.Links, relative.Score = append(relative.Links, api.Link{Kind: kind, Via: via}), math.Round((relative.Score+weight)*1000)/1000
		}
	}
	for _, tag := range tags {
		if shared := ranking.Shared(tag); (store.Record{Tags: other.Tags}).HasTag(tag) && len(shared) > 0 {
			add(api.SharedTag, tag, shared[0].Spread)
		}
	}
	otherText := lang.Clip(other.Text, linkedText)
	for _, word := range ranking.Shared(otherText) {
		if kind := kindOf(word.Text, text+"\n"+otherText); !noThing.In(words.Fold(word.Text)) && (word.Links || kind == api.SharedName && word.Spread < ranking.Docs/4) {
			add(kind, word.Text, word.Spread)
		}
	}
	return relative
}

func (v *visit) versionsOf(memory api.Memory) ([]api.Relative, error) {
	versions := []api.Relative{}
	add := func(kind api.LinkKind, entries []store.Entry) {
		// What was replaced is for its home alone.
		entries = slices.DeleteFunc(entries, func(entry store.Entry) bool { return entry.Status == api.Superseded && !v.atHome(entry) })
		for _, version := range v.showAll(entries, browsing) {
			versions = append(versions, api.Relative{Memory: version, Links: []api.Link{{Kind: kind}}})
		}
	}
	earlier, err := v.store.SupersededBy(memory.ID)
	if add(api.Supersedes, earlier); err != nil || memory.SupersededBy == "" {
		return versions, err
	}
	later, err := v.store.ByID(memory.SupersededBy)
	add(api.SupersededBy, later)
	return versions, err
}

// graph follows links breadth first, and takes the next starting point when they run out.
func (v *visit) graph(in api.GraphInput) (api.Network, error) {
	starts, err := v.startingPoints(in)
	network := api.Network{Nodes: []api.Memory{}, Edges: []api.Edge{}}
	place := func(memory api.Memory) bool {
		known := slices.ContainsFunc(network.Nodes, func(node api.Memory) bool { return node.ID == memory.ID })
		if memory.Score = 0; !known && len(network.Nodes) < in.Limit {
			network.Nodes, known = append(network.Nodes, memory), true
		}
		return known
	}
	for _, start := range starts[:min(len(starts), in.Limit/2)] {
		place(start)
	}
	for next := 0; err == nil; next++ {
		for ; next == len(network.Nodes) && len(starts) > 0; starts = starts[1:] {
			place(starts[0])
		}
		if next == len(network.Nodes) {
			break
		}
		from := network.Nodes[next]
		var relatives []api.Relative
		relatives, err = v.relativesOf(from, edgesEach)
		for _, to := range relatives {
			if place(to.Memory) && !slices.ContainsFunc(network.Edges, func(e api.Edge) bool { return e.From == to.ID && e.To == from.ID }) {
				network.Edges = append(network.Edges, api.Edge{From: from.ID, To: to.ID, Link: to.Links[0]})
			}
		}
	}
	return network, err
}

func (v *visit) startingPoints(in api.GraphInput) ([]api.Memory, error) {
	switch {
	case in.ID != "":
		entry, err := v.byID(in.ID)
		return v.showAll([]store.Entry{entry}, asked), err
	case strings.TrimSpace(in.Query) != "":
		found, err := v.recall(in.Query, in.Limit, browsing, func(ref search.Ref) bool { return tierOf(store.Label(ref.Label)) != api.Workspace })
		return memoriesOf(found.hits), err
	}
	newest, err := v.newest(v.store.Refs(), in.Limit, anything)
	return newest.Results, err
}

// linkText lets a search follow a link from what the caller would be shown. P0 links nothing.
func (v *visit) linkText(why purpose) func(search.Hit) string {
	if !v.config.FollowLinks {
		return nil
	}
	return func(hit search.Hit) string {
		if store.Label(hit.Label).Privacy() == api.P0 {
			return ""
		}
		entry, err := v.store.Load(hit.Ref)
		if err != nil {
			return "" // The search reads it again, and says why.
		}
		memory, _ := v.show(entry, why)
		return memory.Text
	}
}
