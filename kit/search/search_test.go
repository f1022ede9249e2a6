package search_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/kit/search"
	"ganglion/sdk/sdktest"
)

var everything = search.View{Key: "all", Weight: func(f search.Facets) float32 { return float32(1 - f.Label) }}

// parse reads lines of "text|speaker|thread|date". A line that starts with "!" is hidden from the view.
func parse(_ search.File, content []byte) (docs []search.Doc) {
	offset := 0
	for line := range bytes.Lines(content) {
		parts := append(strings.Split(strings.TrimSpace(string(line)), "|"), "", "", "")
		when, _ := time.Parse(time.DateOnly, parts[3])
		doc := search.Doc{Offset: offset, Size: len(line), Text: parts[0], Keys: parts[:1], Speaker: parts[1], Thread: parts[2], Time: when}
		if line[0] == '!' {
			doc.Label = 1
		}
		docs = append(docs, doc)
		offset += len(line)
	}
	return docs
}

func list(root string) (files []search.File) {
	paths, _ := filepath.Glob(filepath.Join(root, "*.txt"))
	for _, path := range paths {
		info, _ := os.Stat(path)
		files = append(files, search.FileOf(filepath.Base(path), info))
	}
	return files
}

func ranked(x *search.Index, query string) (lines []string) {
	for _, hit := range search.Search(search.Query{Text: query, Limit: 20, View: everything, Now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)}, x).Hits {
		line, err := x.Read(hit.Ref)
		text, _, _ := strings.Cut(strings.TrimSpace(string(line)), "|")
		lines = append(lines, fmt.Sprintf("%.40s %.4f %v", text, hit.Score, err))
	}
	return lines
}

func TestAnUpdatedIndexRanksAsAFreshOne(t *testing.T) {
	vocabulary := []string{"apple", "pear", "runs", "running", "西湖", "杭州", "!", "||t1", "||t2"}
	line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 1, 4), func(parts []string) string { return strings.Join(parts, " ") + "\n" })
	sdktest.Property(t, func(rt *rapid.T) {
		root := t.TempDir()
		options := search.Options{Root: root, Dir: filepath.Join(root, "index"), Parse: parse}
		processes := []*search.Index{search.New(options), search.New(options)}
		for range 12 {
			name := rapid.SampledFrom([]string{"a.txt", "b.txt", "c.txt"}).Draw(rt, "file")
			x := rapid.SampledFrom(processes).Draw(rt, "process")
			content := strings.Join(rapid.SliceOfN(line, 0, 5).Draw(rt, "lines"), "")
			if rapid.IntRange(0, 5).Draw(rt, "large") == 0 {
				content += strings.Repeat(" ", 200<<10) + "-\n" // Enough to be stored.
			}
			_ = os.WriteFile(filepath.Join(root, name), []byte(content), 0o600)
			switch rapid.IntRange(0, 5).Draw(rt, "action") {
			case 0:
				_ = os.Remove(filepath.Join(root, name))
			case 1:
				x.Close()
			case 2:
				x.Update(name)
			case 3:
				x.Purge(list(root))
			case 4:
				_ = os.RemoveAll(options.Dir)
			}
			x.Sync(list(root))
			fresh := search.New(search.Options{Root: root, Parse: parse})
			fresh.Sync(list(root))
			query := line.Draw(rt, "query")
			if got, want := ranked(x, query), ranked(fresh, query); !slices.Equal(got, want) {
				rt.Fatalf("got %q, want %q", got, want)
			}
			if got, want := len(slices.Collect(x.Lookup("apple"))), len(slices.Collect(fresh.Lookup("apple"))); got != want {
				rt.Fatalf("looked up %d, want %d", got, want)
			}
		}
		processes[0].Close()
		processes[1].Close()
	})
}

func indexOf(t *testing.T, lines ...string) *search.Index {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.txt"), []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	x := search.New(search.Options{Root: root, Parse: parse})
	x.Sync(list(root))
	return x
}

func TestWhatIsHiddenMovesNoScore(t *testing.T) {
	alone := ranked(indexOf(t, "apple pie||t", "pear||t"), "apple tart")
	beside := ranked(indexOf(t, "apple pie||t", "pear||t", "!apple tart tart||t", "!apple"), "apple tart")
	if !slices.Equal(alone, beside) || len(alone) != 2 {
		t.Errorf("%q against %q", alone, beside)
	}
}

func TestSignals(t *testing.T) {
	for query, lines := range map[string][]string{
		"what did Ann paint":           {"painted a lake|Ann", "painted a barn|Bob"},
		"what did I cook on 3 May":     {"cooked soup|||2026-05-03", "cooked rice|||2026-05-20"},
		"5月3日做了什么菜":                    {"做了汤|||2025-05-03", "做了菜|||2026-05-20"},
		"when did we move":             {"we moved last week quickly", "we moved the big box"},
		"which pets, and their names?": {"Rex and Bo||t", "Lovely||t", "Nice||t", "Indeed||t", "Bye||t"},
	} {
		want, _, _ := strings.Cut(lines[0], "|")
		place := 0
		if strings.Contains(query, "pets") {
			lines = append([]string{"Do your pets have names?||t"}, lines...)
			place = 1
		}
		if got := ranked(indexOf(t, lines...), query); !strings.HasPrefix(got[place], want) {
			t.Errorf("%q gave %q", query, got)
		}
	}
}
