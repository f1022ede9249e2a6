package search_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"ganglion/kit/search"
)

func Example() {
	root, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(root) }()
	path := filepath.Join(root, "notes.txt")
	_ = os.WriteFile(path, []byte("The printer is by the kitchen\nAnn painted the fence\n会议室在三楼\n"), 0o600)

	// Each line is a document.
	index := search.New(search.Options{Root: root, Parse: func(_ search.File, content []byte) (docs []search.Doc) {
		offset := 0
		for line := range bytes.Lines(content) {
			docs = append(docs, search.Doc{Offset: offset, Size: len(line), Text: string(line)})
			offset += len(line)
		}
		return docs
	}})
	defer index.Close()
	info, _ := os.Stat(path)
	index.Sync([]search.File{search.FileOf("notes.txt", info)})

	all := search.View{Key: "all", Weight: func(search.Facets) float32 { return 1 }}
	for _, question := range []string{"who paints fences?", "会议室在哪里"} {
		for _, hit := range search.Search(search.Query{Text: question, Limit: 5, View: all}, index).Hits {
			line, _ := index.Read(hit.Ref)
			fmt.Print(string(line))
		}
	}
	// Output:
	// Ann painted the fence
	// 会议室在三楼
}
