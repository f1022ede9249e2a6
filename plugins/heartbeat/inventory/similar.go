package inventory

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/heartbeat/api"
)

const otherCategory = "other"

var categories = []struct {
	name  string
	signs words.Pattern
}{
	{"coding", words.NewPattern(`\b(?:git\w*|code|coding|debug\w*|prs?|ci|repos?|python|node(?:\.js)?|prototypes?|refactor\w*|lint\w*|tests?|tmux|metric)\b|代码|编程|调试|迭代`)},
	{"messaging", words.NewPattern(`\b(?:e-?mails?|g?mail|imap|messages?|chats?|slack|discord|telegram|whatsapp|imessage|sms|posts?|dms?|twitter)\b|邮件|消息|微信|飞书|钉钉`)},
	{"notes", words.NewPattern(`\b(?:notes?|notion|obsidian|vaults?|wiki|memory|documents?|docs|pdfs?|markdown|lessons)\b|笔记|文档|记忆`)},
	{"planning", words.NewPattern(`\b(?:tasks?|to-?dos?|reminders?|calendar|trello|boards?|schedul\w+|jobs|workflows?)\b|任务|日程|提醒|待办`)},
	{"media", words.NewPattern(`\b(?:images?|videos?|audio|speech|tts|music|spotify|gifs?|memes?|diagrams?|photos?|transcri\w+|frames|spectrograms?)\b|图片|视频|音频|语音|音乐`)},
	{"devices", words.NewPattern(`\b(?:lights?|hue|sonos|speakers?|cameras?|bluos|pods?|devices?|android|ios|macos ui|smart home)\b|设备|家居|摄像`)},
	{"web", words.NewPattern(`\b(?:web|browser|search|urls?|rss|feeds?|weather|places|news|scrap\w+|orders?)\b|网页|搜索|浏览器|天气|新闻`)},
	{"data", words.NewPattern(`\b(?:sql|databases?|csv|spreadsheets?|sheets|charts?|analytics|stocks?|financ\w+)\b|数据|表格|股票`)},
	{"agent", words.NewPattern(`\b(?:openclaw|skills?|gateway|mcp|models?|agents?|sessions?|secrets?|security|persona)\b|技能|智能体|模型`)},
}

// categoryOf goes by words, since a SKILL.md has no field for it.
func categoryOf(skill api.Skill) string {
	text, best, most := words.Fold(searchText(skill)), otherCategory, 0
	for _, category := range categories {
		if count := len(category.signs().FindAllString(text, -1)); count > most {
			best, most = category.name, count
		}
	}
	return best
}

var wordStart = words.NewPattern(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)

func spokenName(skill api.Skill) string {
	return strings.ReplaceAll(wordStart().ReplaceAllString(skill.Name, "$1$3 $2$4"), "_", " ")
}

func searchText(skill api.Skill) string {
	return spokenName(skill) + " " + skill.Name + ": " + skill.Description
}

// embedded is the text whose vector stands for a skill.
func embedded(skill api.Skill) string { return spokenName(skill) + ": " + skill.Description }

// Catalog ranks skills.
type Catalog struct {
	skills []api.Skill
	index  *search.Index
}

// NewCatalog indexes skills in memory.
func NewCatalog(skills []api.Skill) Catalog {
	docs := make([]search.Doc, len(skills))
	for i, skill := range skills {
		// These documents have no bytes to tell them apart, so the scope makes each one's fingerprint.
		docs[i].Text, docs[i].Scope = searchText(skill), uint32(xxhash.Sum64String(embedded(skill)))
	}
	return Catalog{skills, search.InMemory(docs)}
}

func queryFor(text string, limit int) search.Query {
	return search.Query{Text: text, Now: time.Now(), Limit: limit, View: search.View{Key: "all", Weight: func(search.Facets) float32 { return 1 }}}
}

func (c Catalog) rank(text string, limit int) search.Ranking {
	return search.Search(queryFor(text, limit), c.index)
}

// Corpus is the skills, for the vectors that dir holds. The embedder is sdk.Env's.
func (c Catalog) Corpus(dir, embedder string) vector.Corpus {
	return vector.Corpus{
		Gate: search.NewGate(filepath.Join(dir, ".lock"), func(bool) error { return nil }), Index: c.index, Cache: vector.Open(dir, embedder),
		Wants: func(search.Facets) bool { return true },
		Text:  func(ref search.Ref) (string, error) { return embedded(c.skills[ref.Offset]), nil },
	}
}

// Similar ranks the skills by a request, or by the description of the skill that text names. sense gives a text's vector, or nil.
func (c Catalog) Similar(text string, limit int, vectors *vector.Cache, sense func(string) vector.Vector) []api.Skill {
	named, meant := slices.IndexFunc(c.skills, func(s api.Skill) bool { return strings.EqualFold(s.Name, strings.TrimSpace(text)) }), text
	if named >= 0 {
		text, meant = searchText(c.skills[named]), embedded(c.skills[named])
	}
	hits, _ := vectors.Fuse(c.rank(text, max(limit+1, vector.Depth)).Hits, queryFor(text, limit+1), sense(meant), c.index)
	found := []api.Skill{}
	for _, hit := range hits {
		if skill := c.skills[hit.Offset]; hit.Offset != named && len(found) < limit {
			skill.Score = hit.Score
			found = append(found, skill)
		}
	}
	return found
}

// Relevant gives the skills that bear on any of some interests, the most relevant first.
func (c Catalog) Relevant(interests []string) []api.Skill {
	const perInterest, bar = 3, 0.25
	scores := make([]float64, len(c.skills))
	for _, interest := range interests {
		ranking := c.rank(interest, perInterest)
		for _, hit := range ranking.Hits {
			if bearing := ranking.Bearing(searchText(c.skills[hit.Offset])); bearing.Shared >= 0.7 && bearing.Strength() >= bar {
				scores[hit.Offset] += bearing.Strength()
			}
		}
	}
	found := []api.Skill{}
	for i, skill := range c.skills {
		if skill.Score = scores[i]; skill.Score > 0 {
			found = append(found, skill)
		}
	}
	slices.SortStableFunc(found, func(a, b api.Skill) int { return cmp.Compare(b.Score, a.Score) })
	return found
}
