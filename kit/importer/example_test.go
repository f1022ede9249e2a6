package importer_test

import (
	"fmt"
	"os"
	"path/filepath"

	"ganglion/kit/importer"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()
	_ = os.WriteFile(filepath.Join(dir, "todo.jsonl"), []byte(`{"text": "buy tea"}`+"\n"+`{"text": 5}`+"\n"), 0o600)

	type todo struct {
		Text string `json:"text"`
	}
	paths, _ := importer.Find(sdk.Import{From: dir}, []string{".jsonl"})
	for _, path := range paths {
		file, ok := importer.Open(path, "todo list", lang.English)
		if ok {
			for _, record := range importer.Records[todo](file) {
				fmt.Println("found:", record.Text)
				file.Count(true)
			}
		}
		for _, unread := range file.Report().Unread {
			fmt.Printf("line %d: %s\n", unread.Line, unread.Reason)
		}
	}
	// Output:
	// found: buy tea
	// line 2: the field "text" cannot be a JSON number
}
