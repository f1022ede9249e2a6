package api

import (
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The operations for looking round a store.
var (
	Browse = sdk.Op[BrowseInput, Page]{
		Name: "memory.browse", Summary: "Page through memories by tier, type and privacy, and see why each ranks where it does",
		Surfaces: terminal, Arg: "query", ReadOnly: true,
		Examples: []string{"memory browse --tier hot", "memory browse 过敏"},
	}
	Related = sdk.Op[RelatedInput, Relatives]{
		Name: "memory.related", Summary: "List the memories that share a person, thing or tag with one, or replaced it",
		Surfaces: terminal, Arg: "id", ReadOnly: true,
		Examples: []string{"memory related m_4k2p9x7q"},
	}
	Graph = sdk.Op[GraphInput, Network]{
		Name: "memory.graph", Summary: "Give the links among some memories",
		Surfaces: terminal, Arg: "query", ReadOnly: true,
		Examples: []string{"memory graph --json"},
	}
)

// BrowseInput is the input of Browse.
type BrowseInput struct {
	Query   string  `json:"query,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"Words to rank by. With none, the newest come first."`
	Tier    Tier    `json:"tier,omitempty" jsonschema:"enum=hot,enum=warm,enum=cold" jsonschema_description:"Only this tier."`
	Type    Type    `json:"type,omitempty" jsonschema:"enum=episodic,enum=semantic,enum=procedural,enum=self" jsonschema_description:"Only this type."`
	Privacy Privacy `json:"privacy,omitempty" jsonschema:"enum=P0,enum=P1,enum=P2,enum=P3,enum=P4" jsonschema_description:"Only this level. P0 is listed only when named here."`
	Tag     string  `json:"tag,omitempty" jsonschema_description:"Only memories with this tag."`
	Limit   int     `json:"limit,omitempty" jsonschema:"minimum=1,maximum=200,default=20" jsonschema_description:"The size of the page."`
	Offset  int     `json:"offset,omitempty" jsonschema:"minimum=0,maximum=10000000" jsonschema_description:"How many to pass over."`
}

// Page is the result of Browse.
type Page struct {
	Total   int         `json:"total"` // With a query, among its best 200.
	Results []Explained `json:"results"`
}

// Explained is a memory with the reasons for its rank, if it was ranked.
type Explained struct {
	Memory
	Why *Why `json:"why,omitempty"`
}

// Why is what a memory's rank rests on.
type Why struct {
	Words []Word `json:"words"` // The rarest first.
	// Boosts holds any of: hot, dormant (which lowers it), speaker, period, and conversation, for a turn that its neighbours lift.
	Boosts []string `json:"boosts"`
	// Meaning is how close it is to the query by its vector: 0 for a text like any other, or with no vector,
	// and 1 for the query itself.
	Meaning float64 `json:"meaning,omitempty"`
}

// Word is one that a memory shares with the query. The fewer memories hold it, the more it counts.
type Word struct {
	Text     string `json:"text"`
	Memories int    `json:"memories"`
}

// RelatedInput is the input of Related.
type RelatedInput struct {
	IDInput
	Limit int `json:"limit,omitempty" jsonschema:"minimum=1,maximum=100,default=10" jsonschema_description:"The most results to give."`
}

// LinkKind is what two memories have in common.
type LinkKind string

// The kinds, strongest first.
const (
	Supersedes   LinkKind = "supersedes" // The memory replaced the one that it links to.
	SupersededBy LinkKind = "superseded_by"
	SharedTag    LinkKind = "tag"
	SharedName   LinkKind = "name" // Of a person, mostly.
	SharedThing  LinkKind = "thing"
)

// Link joins two memories.
type Link struct {
	Kind LinkKind `json:"kind"`
	Via  string   `json:"via,omitempty"` // The tag, name or thing.
}

// Relative is a memory with its links from another.
type Relative struct {
	Memory
	Links []Link `json:"links"`
}

// Relatives is the result of Related, the closest first.
type Relatives struct {
	Results []Relative `json:"results"`
}

// GraphInput is the input of Graph.
type GraphInput struct {
	Query string `json:"query,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"Start from the best matches for these words. By default from the newest memories."`
	ID    string `json:"id,omitempty" jsonschema_description:"Start from this memory."`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=200,default=40" jsonschema_description:"The most memories to give."`
}

// Network is the result of Graph.
type Network struct {
	Nodes []Memory `json:"nodes"`
	Edges []Edge   `json:"edges"`
}

// Edge is the strongest link between two memories.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	Link
}

// Render implements sdk.Renderer.
func (p Page) Render(language lang.Code) string {
	var lines []string
	for _, memory := range p.Results {
		lines = append(lines, memory.Line(language))
		if memory.Why == nil {
			continue
		}
		var reasons []string
		for _, word := range memory.Why.Words {
			reasons = append(reasons, lang.T("%s (in %d)", "%s（%d 条含有）", word.Text, word.Memories).In(language))
		}
		lines = append(lines, "  "+strings.Join(append(reasons, memory.Why.Boosts...), ", "))
	}
	return strings.Join(append(lines, lang.T("%d of %d.", "显示 %d 条，共 %d 条。", len(p.Results), p.Total).In(language)), "\n")
}

func (l Link) wording() lang.Text {
	switch l.Kind {
	case Supersedes:
		return lang.T("was replaced by it", "已被它取代")
	case SupersededBy:
		return lang.T("replaced it", "取代了它")
	case SharedTag:
		return lang.Plain("#" + l.Via)
	}
	return lang.Plain(l.Via)
}

// Render implements sdk.Renderer.
func (r Relatives) Render(language lang.Code) string {
	if len(r.Results) == 0 {
		return lang.T("No memory is linked to it.", "没有与它关联的记忆。").In(language)
	}
	var lines []string
	for _, relative := range r.Results {
		var links []string
		for _, link := range relative.Links {
			links = append(links, lang.OneLine(link.wording().In(language)))
		}
		lines = append(lines, relative.Line(language), "  ↳ "+strings.Join(links, ", "))
	}
	return strings.Join(lines, "\n")
}
