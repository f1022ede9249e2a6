package links

import (
	"context"
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const edgesEach = 4

// Grapher serves one agent.
type Grapher struct {
	Store    *store.Store
	Searcher *recall.Searcher
}

// Graph implements api.Graph.
func (g *Grapher) Graph(ctx context.Context, caller sdk.Caller, in api.GraphInput) (api.Network, error) {
	return access.Read(ctx, g.Store, caller, func(view *access.View) (api.Network, error) {
		starts, err := g.startingPoints(view, in)
		if err != nil {
			return api.Network{}, err
		}
		return walk(view, starts, in.Limit)
	})
}

func (g *Grapher) startingPoints(view *access.View, in api.GraphInput) ([]api.Memory, error) {
	switch {
	case in.ID != "":
		entry, err := view.ByID(in.ID)
		if err != nil {
			return nil, err
		}
		if entry.Privacy == api.P0 {
			return nil, sdk.Fail(sdk.Denied, lang.T("a secret is in no graph", "机密不会出现在关系图中"),
				lang.T("Start from another memory.", "请从另一条记忆开始。"))
		}
		return view.ShowAll([]stored.Entry{entry}, access.Asked), nil
	case strings.TrimSpace(in.Query) != "":
		isOurs := func(ref search.Ref) bool { return stored.Label(ref.Label).Tier() != api.Workspace }
		ranked, err := g.Searcher.Rank(view, recall.Query{Text: in.Query, Limit: in.Limit, Why: access.Browsing, Only: isOurs})
		return recall.MemoriesOf(ranked.Hits), err
	}
	newest, err := list.Newest(view, in.Limit, func(stored.Label) bool { return true })
	return newest.Results, err
}

// walk follows links breadth first, and takes the next starting point when they run out.
func walk(view *access.View, starts []api.Memory, limit int) (api.Network, error) {
	g := graph{Network: api.Network{Nodes: []api.Memory{}, Edges: []api.Edge{}}, limit: limit}
	for _, start := range starts[:min(len(starts), limit/2)] {
		g.addNode(start)
	}
	for next := 0; ; next++ {
		for next == len(g.Nodes) && len(starts) > 0 {
			g.addNode(starts[0])
			starts = starts[1:]
		}
		if next == len(g.Nodes) {
			return g.Network, nil
		}
		from := g.Nodes[next]
		relatives, err := relativesOf(view, from, edgesEach)
		if err != nil {
			return g.Network, err
		}
		for _, to := range relatives {
			g.addNode(to.Memory)
			g.addEdge(from, to)
		}
	}
}

// graph is a network with room for some nodes.
type graph struct {
	api.Network
	limit int
}

func (g *graph) has(id string) bool {
	return slices.ContainsFunc(g.Nodes, func(node api.Memory) bool { return node.ID == id })
}

func (g *graph) addNode(memory api.Memory) {
	if !g.has(memory.ID) && len(g.Nodes) < g.limit {
		memory.Score = 0
		g.Nodes = append(g.Nodes, memory)
	}
}

// addEdge passes over a relative that found no room, and one that is joined the other way already.
func (g *graph) addEdge(from api.Memory, to api.Relative) {
	isReverse := func(edge api.Edge) bool { return edge.From == to.ID && edge.To == from.ID }
	if g.has(to.ID) && !slices.ContainsFunc(g.Edges, isReverse) {
		g.Edges = append(g.Edges, api.Edge{From: from.ID, To: to.ID, Link: to.Links[0]})
	}
}
