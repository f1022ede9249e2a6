package skills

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

var wordStart = words.NewPattern(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)

func spokenName(skill api.Skill) string {
	return strings.ReplaceAll(wordStart().ReplaceAllString(skill.Name, "$1$3 $2$4"), "_", " ")
}

func searchText(skill api.Skill) string {
	return spokenName(skill) + " " + skill.Name + ": " + skill.Description
}

// embedded is the text whose vector stands for a skill.
func embedded(skill api.Skill) string { return spokenName(skill) + ": " + skill.Description }

// catalog ranks skills, through an index in memory.
type catalog struct {
	skills []api.Skill
	index  *search.Index
}

func newCatalog(skills []api.Skill) catalog {
	docs := make([]search.Doc, len(skills))
	for i, skill := range skills {
		docs[i].Text = searchText(skill)
		// These documents have no bytes to tell them apart, so the scope makes each one's fingerprint.
		docs[i].Scope = uint32(xxhash.Sum64String(embedded(skill)))
	}
	return catalog{skills: skills, index: search.InMemory(docs)}
}

func queryFor(text string, limit int) search.Query {
	everything := search.View{Key: "all", Weight: func(search.Facets) float32 { return 1 }}
	return search.Query{Text: text, Now: time.Now(), Limit: limit, View: everything}
}

func (c catalog) rank(text string, limit int) search.Ranking {
	return search.Search(queryFor(text, limit), c.index)
}

// corpus is the skills, for the vectors that dir holds.
func (c catalog) corpus(dir, embedder string) vector.Corpus {
	return vector.Corpus{
		Gate:  search.NewGate(filepath.Join(dir, ".lock"), func(bool) error { return nil }),
		Index: c.index,
		Cache: vector.Open(dir, embedder),
		Wants: func(search.Facets) bool { return true },
		Text:  func(ref search.Ref) (string, error) { return embedded(c.skills[ref.Offset]), nil },
	}
}

// similar ranks the skills by a request, or by the description of the skill that text names. embedQuery may give nil.
func (c catalog) similar(text string, limit int, vectors *vector.Cache, embedQuery func(string) vector.Vector) []api.Skill {
	named := slices.IndexFunc(c.skills, func(s api.Skill) bool { return strings.EqualFold(s.Name, strings.TrimSpace(text)) })
	toEmbed := text
	if named >= 0 {
		text = searchText(c.skills[named])
		toEmbed = embedded(c.skills[named])
	}
	byWords := c.rank(text, max(limit+1, vector.Depth)).Hits
	hits, _ := vectors.Fuse(byWords, queryFor(text, limit+1), embedQuery(toEmbed), c.index)
	found := []api.Skill{}
	for _, hit := range hits {
		if hit.Offset != named && len(found) < limit {
			skill := c.skills[hit.Offset]
			skill.Score = hit.Score
			found = append(found, skill)
		}
	}
	return found
}

// relevant gives the skills that bear on any of some interests, the most relevant first.
func (c catalog) relevant(interests []string) []api.Skill {
	const (
		perInterest   = 3
		leastShared   = 0.7
		leastStrength = 0.25
	)
	scores := make([]float64, len(c.skills))
	for _, interest := range interests {
		ranking := c.rank(interest, perInterest)
		for _, hit := range ranking.Hits {
			bearing := ranking.Bearing(searchText(c.skills[hit.Offset]))
			if bearing.Shared >= leastShared && bearing.Strength() >= leastStrength {
				scores[hit.Offset] += bearing.Strength()
			}
		}
	}
	found := []api.Skill{}
	for i, skill := range c.skills {
		if scores[i] > 0 {
			skill.Score = scores[i]
			found = append(found, skill)
		}
	}
	slices.SortStableFunc(found, func(a, b api.Skill) int { return cmp.Compare(b.Score, a.Score) })
	return found
}
