package durable_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"ganglion/kit/durable"
)

func ExampleDoc() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()

	type tally struct{ Visits int }
	doc := durable.Doc[tally]{Path: filepath.Join(dir, "tally.json")}
	for range 2 {
		_, _ = doc.Update(context.Background(), func(t *tally) error {
			t.Visits++
			return nil
		})
	}
	fmt.Println(doc.Read())
	// Output: {2} <nil>
}

func ExampleLog() {
	dir, _ := os.MkdirTemp("", "example")
	defer func() { _ = os.RemoveAll(dir) }()

	log := durable.Log[string]{Path: filepath.Join(dir, "steps.jsonl")}
	_ = log.Append(context.Background(), "fetch", "build", "test")
	_ = log.Rewrite(context.Background(), func(steps []string) ([]string, error) { return steps[1:], nil })
	fmt.Println(log.Read())
	// Output: [build test] <nil>
}
