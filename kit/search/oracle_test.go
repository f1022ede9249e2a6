package search_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"ganglion/kit/search"
	"ganglion/sdk/sdktest"
)

// fruits are their own stems, and none is a common word, so the oracle needs no cutter.
var fruits = []string{"fig", "kiwi", "lemon", "mango", "pear", "plum"}

// oracle is the lines of each file. It answers by going through them all.
type oracle map[string][]string

// lines gives each line by its place, which is "file:offset".
func (o oracle) lines() map[string]string {
	all := map[string]string{}
	for name, lines := range o {
		offset := 0
		for _, line := range lines {
			all[fmt.Sprint(name, ":", offset)] = line
			offset += len(line) + 1
		}
	}
	return all
}

func placeOf(ref search.Ref) string { return fmt.Sprint(ref.File.Name, ":", ref.Offset) }

func wordsOf(line string) []string { return strings.Fields(strings.TrimPrefix(line, "!")) }

func (o oracle) where(matches func(line string) bool) map[string]string {
	found := o.lines()
	maps.DeleteFunc(found, func(_, line string) bool { return !matches(line) })
	return found
}

// scores is BM25 as a textbook has it, over the lines that are not hidden.
func (o oracle) scores(query []string) map[string]float64 {
	const k1, b = 0.6, 0.4
	visible := o.where(func(line string) bool { return line[0] != '!' })
	docs := float64(len(visible))
	var length float64
	counts := map[string]map[string]float64{} // By word, and then by place.
	for _, word := range fruits {
		counts[word] = map[string]float64{}
	}
	for place, line := range visible {
		for _, word := range wordsOf(line) {
			counts[word][place]++
			length++
		}
	}
	scores := map[string]float64{}
	for _, word := range query {
		holders := float64(len(counts[word]))
		rarity := math.Log(1 + (docs-holders+0.5)/(holders+0.5))
		for place, count := range counts[word] {
			relativeLength := float64(len(wordsOf(visible[place]))) / (length / docs)
			scores[place] += rarity * count * (k1 + 1) / (count + k1*(1-b+b*relativeLength))
		}
	}
	return scores
}

func (o oracle) check(t *rapid.T, x *search.Index, query []string) {
	same := func(what string, got, want any) {
		if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-4, 0), cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s for %q (-want +got)\n%s", what, query, diff)
		}
	}
	read := func(refs []search.Ref) map[string]string {
		lines := map[string]string{}
		for _, ref := range refs {
			line, err := x.Read(ref)
			if _, repeated := lines[placeOf(ref)]; err != nil || repeated {
				t.Fatalf("%s is repeated or unreadable: %v", placeOf(ref), err)
			}
			lines[placeOf(ref)] = strings.TrimSuffix(string(line), "\n")
		}
		return lines
	}
	text := strings.Join(query, " ")
	holdsAll := func(line string) bool {
		return !slices.ContainsFunc(query, func(word string) bool { return !slices.Contains(wordsOf(line), word) })
	}
	same("All", read(slices.Collect(x.All())), o.lines())
	same("Holding", read(x.Holding(text)), o.where(holdsAll))
	same("Lookup", read(slices.Collect(x.Lookup(text))), o.where(func(line string) bool { return line == text }))

	ranking := func(limit int) (places []string, scores map[string]float64) {
		scores = map[string]float64{}
		best := math.Inf(1)
		for _, hit := range search.Search(search.Query{Text: text, Limit: limit, View: everything, OwnWords: true}, x).Hits {
			if hit.Score > best {
				t.Fatalf("%s is out of order", placeOf(hit.Ref))
			}
			best = hit.Score
			places = append(places, placeOf(hit.Ref))
			scores[placeOf(hit.Ref)] = hit.Score
		}
		return places, scores
	}
	all, scores := ranking(1000)
	same("Search", scores, o.scores(query))
	first, _ := ranking(2)
	same("Search with a limit", first, all[:min(2, len(all))])
}

func TestTheIndexAnswersAsAScanOfItsFiles(t *testing.T) {
	line := rapid.Custom(func(t *rapid.T) string {
		mark := rapid.SampledFrom([]string{"", "", "", "!"}).Draw(t, "mark")
		return mark + strings.Join(rapid.SliceOfN(rapid.SampledFrom(fruits), 1, 5).Draw(t, "words"), " ")
	})
	sdktest.PropertyTimes(t, 40, func(rt *rapid.T) {
		f := newFolder(t)
		want := oracle{}
		processes := []*search.Index{f.open(), f.open()}
		for range 10 {
			name := rapid.SampledFrom([]string{"a.txt", "b.txt", "c.txt"}).Draw(rt, "file")
			x := rapid.SampledFrom(processes).Draw(rt, "process")
			want[name] = rapid.SliceOfN(line, 0, 6).Draw(rt, "lines")
			switch rapid.SampledFrom([]string{"small", "large", "large", "removed"}).Draw(rt, "edit") {
			case "small":
				f.write(name, want[name]...)
			case "large":
				f.writeLarge(name, want[name]...)
			default:
				f.remove(name)
				delete(want, name)
			}
			switch rapid.SampledFrom([]string{"nothing", "update", "purge", "compact", "restart"}).Draw(rt, "upkeep") {
			case "update":
				x.Update(name)
			case "purge":
				x.Purge(list(f.root))
			case "compact":
				x.Compact()
			case "restart":
				x.Close()
			}
			x.Sync(list(f.root))
			want.check(rt, x, rapid.SliceOfNDistinct(rapid.SampledFrom(fruits), 1, 3, rapid.ID).Draw(rt, "query"))
		}
	})
}
