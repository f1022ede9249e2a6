package vector

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/search"
	"ganglion/kit/vector/vectortest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

var (
	topics     = [][]string{{"cat", "kitten"}, {"car", "sedan"}, {"tea", "oolong"}}
	everything = search.View{Key: "all", Weight: func(f search.Facets) float32 { return float32(1 - f.Label) }}
)

// embedder is a host that serves sdk.Embed.
type embedder struct{ vectortest.Model }

func (e embedder) Call(_ context.Context, request sdk.Request) (response sdk.Response, err error) {
	var in sdk.Texts
	var out sdk.Vectors
	if err := json.Unmarshal(request.Input, &in); err != nil {
		return response, err
	}
	for _, text := range in.Texts {
		out.Vectors = append(out.Vectors, e.Vector(text))
	}
	response.Data, err = json.Marshal(out)
	return response, err
}

// process is one process's sight of a folder with a file of lines. A line that starts with "!" is hidden from the view.
type process struct {
	Corpus
	t    *testing.T
	host embedder
}

func open(t *testing.T, root string) process {
	x := search.New(search.Options{Root: root, Parse: func(_ search.File, content []byte) (docs []search.Doc) {
		offset := 0
		for line := range bytes.Lines(content) {
			facets := search.Facets{Label: uint32(bytes.Count(line[:1], []byte("!")))}
			docs = append(docs, search.Doc{Offset: offset, Size: len(line), Text: string(line), Facets: facets})
			offset += len(line)
		}
		return docs
	}})
	return process{t: t, host: embedder{vectortest.Model{Topics: topics, Dimensions: 100}}, Corpus: Corpus{
		Gate: search.NewGate(filepath.Join(root, ".lock"), func(bool) error {
			x.Update("lines")
			return nil
		}),
		Index: x,
		Cache: Open(filepath.Join(root, "vectors"), "model"),
		Wants: func(search.Facets) bool { return true },
		Text: func(ref search.Ref) (string, error) {
			line, err := x.Read(ref)
			return strings.TrimSpace(string(line)), err
		},
	}}
}

func (p process) catchUp() sdk.Coverage {
	coverage, err := p.CatchUp(p.t.Context(), p.host, sdk.Caller{}, sdk.CatchUp{}, lang.Plain("lines"))
	if err != nil || coverage.Error != nil {
		p.t.Fatal(err, coverage.Error)
	}
	return coverage
}

func (p process) search(text string) (lines []string) {
	query := search.Query{Text: text, Limit: 10, View: everything}
	vector := p.Cache.Ask(p.t.Context(), p.host, sdk.Caller{}, text)
	_ = p.Read(p.t.Context(), func() error {
		hits, _ := p.Cache.Fuse(search.Search(query, p.Index).Hits, query, vector, p.Index)
		for _, hit := range hits {
			line, _ := p.Text(hit.Ref)
			lines = append(lines, line)
		}
		return nil
	})
	return lines
}

func write(t *testing.T, root string, lines []string) {
	if err := os.WriteFile(filepath.Join(root, "lines"), []byte(strings.Join(append(slices.Clone(lines), ""), "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestASharedAndDamagedCacheRanksAsAFreshOne(t *testing.T) {
	pool := []string{"a cat", "the kitten", "!my cat", "a sedan", "oolong", "rain", "snow", "tea in the car"}
	sdktest.Property(t, func(rt *rapid.T) {
		root := t.TempDir()
		fresh := t.TempDir()
		processes := []process{open(t, root), open(t, root)}
		var lines []string
		for range rapid.IntRange(1, 8).Draw(rt, "steps") {
			p := rapid.SampledFrom(processes).Draw(rt, "process")
			stored, _ := os.ReadFile(p.Cache.path)
			at := rapid.IntRange(0, 4000).Draw(rt, "at") % max(len(stored), 1)
			switch step := rapid.SampledFrom([]string{"edit", "edit", "erase", "flip", "cut", "delete"}).Draw(rt, "step"); {
			case step == "edit":
				lines = rapid.SliceOfDistinct(rapid.SampledFrom(pool), rapid.ID).Draw(rt, "lines")
				write(t, root, lines)
				p.catchUp()
			case step == "erase":
				text := rapid.SampledFrom(pool).Draw(rt, "text")
				err := p.Cache.Erase(text)
				left, _ := os.ReadFile(p.Cache.path)
				if hash := contentOf(text); err != nil || bytes.Contains(left, hash[:]) {
					rt.Fatalf("%q is still in the cache: %v", text, err)
				}
			case len(stored) == 0:
			case step == "flip":
				stored[at] ^= 0x10
				_ = os.WriteFile(p.Cache.path, stored, 0o600)
			case step == "cut":
				_ = os.Truncate(p.Cache.path, int64(at))
			default:
				_ = os.RemoveAll(p.Cache.dir)
			}
			p.search("kitten")
		}
		write(t, fresh, lines)
		want := open(t, fresh)
		want.catchUp()
		if coverage := processes[0].catchUp(); coverage.Embedded != len(lines) {
			rt.Fatalf("%+v for %q", coverage, lines)
		}
		for _, query := range []string{"kitten", "tea", "car"} {
			for _, p := range processes {
				if got, want := p.search(query), want.search(query); !slices.Equal(got, want) || slices.Contains(got, "!my cat") {
					rt.Fatalf("%s gave %q, and a fresh cache %q", query, got, want)
				}
			}
		}
	})
}

func TestTheScanOfSignsFindsTheNearestAmongMany(t *testing.T) {
	root := t.TempDir()
	lines := []string{"one kitten"}
	for i := range 3 * shortlist {
		lines = append(lines, fmt.Sprint("filler ", i))
	}
	write(t, root, append(lines, "another kitten"))
	p := open(t, root)
	p.Gate = search.NewGate(filepath.Join(root, ".lock"), func(bool) error { return nil })
	p.Index.Update("lines")
	p.catchUp()
	for _, searcher := range []process{p, open(t, root)} {
		sdktest.Equal(t, slices.Sorted(slices.Values(searcher.search("cat")[:2])), []string{"another kitten", "one kitten"})
	}
}

func TestNothingIsCloseWhereAllTextsAreAlike(t *testing.T) {
	if closeness := baselineOf([]float64{0.999, 1, 1}).closeness(1); closeness >= faint {
		t.Error(closeness)
	}
}
