// Package links finds what memories have in common. Links are worked out from the index when they are asked for,
// so none is stored, goes stale or outlives a forget.
package links

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

const (
	linkCandidates = 60
	linkedText     = 1000
	linksEach      = 4
)

const (
	zhNickname = `[老小阿]\p{Han}`
	zhTitled   = `\p{Han}{1,3}(?:总|哥|姐|叔|阿姨|老师|医生|经理|律师|师傅|教授|先生|女士)`
	zhFullName = `[王李张刘陈杨黄赵吴周徐孙朱胡郭何林罗郑梁谢宋唐韩冯邓曹彭]\p{Han}{1,2}`
	zhRelative = `妈妈|爸爸|老婆|老公|女儿|儿子|[哥姐弟妹爷奶]{2}`

	smallNumber = `\d{1,4}(?:am|pm|st|nd|rd|th)?`
	zhSlight    = `(?:[一二两三四五六七八九十百千半点分号个块岁次每今明昨去前后上下中早晚午年月周日天最很不没都也还就只要会能]` +
		`|星期|小时|喜欢|一般|平时|一直|经常|已经|打算|觉得|家里|时候)+|[不没].`
	enTime  = `(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)days?|(?:morning|afternoon|evening|night|week|weekend|month|year|hour|minute)s?`
	enHabit = `ago|every|always|usually|never|often|really|favou?rite`
)

var (
	// A capital that opens a sentence shows nothing.
	midSentence = words.NewPattern(`(?:[\p{Ll},] +|[\p{Han}，] *)(\p{Lu}\p{Ll}+)`)
	chineseName = words.NewPattern(`^(?:` + zhNickname + `|` + zhTitled + `|` + zhFullName + `|` + zhRelative + `)$`)
	// noThing is a small number, a time, or a word of degree or habit.
	noThing = words.NewPattern(`^(?:` + smallNumber + `|` + zhSlight + `|` + enTime + `|` + enHabit + `)$`)
)

func kindOf(word string, texts string) api.LinkKind {
	isWord := func(match []string) bool { return match[1] == word }
	if chineseName.In(words.Fold(word)) || slices.ContainsFunc(midSentence().FindAllStringSubmatch(texts, -1), isWord) {
		return api.SharedName
	}
	return api.SharedThing
}

// linkingTags leaves out those that the plugin gives to whole classes of memories.
func linkingTags(memory api.Memory) []string {
	return slices.DeleteFunc(slices.Clone(memory.Tags), func(tag string) bool { return stored.IsClassTag(tag) || stored.IsDay(tag) })
}

// Related implements api.Related.
func Related(view *access.View, in api.RelatedInput) (api.Relatives, error) {
	entry, err := view.ByID(in.ID)
	if err != nil || entry.Privacy == api.P0 { // A link names the words that it rests on.
		return api.Relatives{Results: []api.Relative{}}, err
	}
	memory, _ := view.Show(entry, access.Asked) // ByID has checked.
	relatives, err := relativesOf(view, memory, in.Limit)
	return api.Relatives{Results: relatives}, err
}

// relativesOf sees only what the caller is shown, so a masked or hidden word links nothing.
func relativesOf(view *access.View, memory api.Memory, limit int) ([]api.Relative, error) {
	versions, err := versionsOf(view, memory)
	if err != nil {
		return nil, err
	}
	tags := linkingTags(memory)
	text := lang.Clip(memory.Text, linkedText)
	found, ranking := view.Tx.Search(search.Query{
		Text:     text + " " + strings.Join(tags, " "),
		Now:      view.Tx.Now(),
		Limit:    max(linkCandidates, 2*limit),
		View:     view.Weighted(access.Browsing),
		OwnWords: true,
	}, store.Sources{})
	var others []api.Relative
	for one, err := range found {
		if err != nil {
			return nil, err
		}
		other, ok := view.Show(one.Entry, access.Browsing)
		if !ok || other.ID == memory.ID || slices.ContainsFunc(versions, func(r api.Relative) bool { return r.ID == other.ID }) {
			continue
		}
		if relative := link(ranking, text, tags, other); len(relative.Links) > 0 {
			others = append(others, relative)
		}
	}
	slices.SortStableFunc(others, func(a, b api.Relative) int { return cmp.Compare(b.Score, a.Score) })
	relatives := append(versions, others...)
	return relatives[:min(len(relatives), limit)], nil
}

// link scores each link by how few memories have it, and a tag or a name double.
func link(ranking search.Ranking, text string, tags []string, other api.Memory) api.Relative {
	relative := api.Relative{Memory: other}
	add := func(kind api.LinkKind, via string, spread int) {
		isKnown := slices.ContainsFunc(relative.Links, func(l api.Link) bool { return words.Fold(l.Via) == words.Fold(via) })
		if isKnown || len(relative.Links) == linksEach {
			return
		}
		weight := math.Log(2 + float64(ranking.Docs)/float64(max(spread, 1)))
		if kind != api.SharedThing {
			weight *= 2
		}
		relative.Links = append(relative.Links, api.Link{Kind: kind, Via: via})
		relative.Score = math.Round((relative.Score+weight)*1000) / 1000
	}
	for _, tag := range tags {
		if shared := ranking.Shared(tag); stored.HasTag(other.Tags, tag) && len(shared) > 0 {
			add(api.SharedTag, tag, shared[0].Spread)
		}
	}
	otherText := lang.Clip(other.Text, linkedText)
	for _, word := range ranking.Shared(otherText) {
		kind := kindOf(word.Text, text+"\n"+otherText)
		isRareName := kind == api.SharedName && word.Spread < ranking.Docs/4
		if !noThing.In(words.Fold(word.Text)) && (word.Links || isRareName) {
			add(kind, word.Text, word.Spread)
		}
	}
	return relative
}

func versionsOf(view *access.View, memory api.Memory) ([]api.Relative, error) {
	versions := []api.Relative{}
	add := func(kind api.LinkKind, entries []stored.Entry) {
		// What was replaced is for its home alone.
		entries = slices.DeleteFunc(entries, func(entry stored.Entry) bool { return entry.Status == api.Superseded && !view.AtHome(entry) })
		for _, version := range view.ShowAll(entries, access.Browsing) {
			versions = append(versions, api.Relative{Memory: version, Links: []api.Link{{Kind: kind}}})
		}
	}
	earlier, err := view.Tx.SupersededBy(memory.ID)
	add(api.Supersedes, earlier)
	if err != nil || memory.SupersededBy == "" {
		return versions, err
	}
	later, err := view.Tx.ByID(memory.SupersededBy)
	add(api.SupersededBy, later)
	return versions, err
}
