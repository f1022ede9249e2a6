package tasks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/sdk"
)

// onForget erases the words from the evidence. The tasks are the user's, and so are the scripts in their folders.
func (c *call) onForget(in sdk.Erasure) (left sdk.Leftovers, err error) {
	if _, missing := os.Stat(c.path()); missing != nil {
		return left, nil
	}
	phrases := erasure.All(in)
	if phrases.InFile(c.path(tasksFile)) {
		left.Places = append(left.Places, c.path(tasksFile))
	}
	if in.Outdated {
		return left, nil
	}
	for _, r := range c.runs() {
		if r.Pending != nil && phrases.In(codeOf(r.Pending.Answer)) {
			left.Places = append(left.Places, "task approve "+r.Pending.Code)
		}
	}
	unlock, err := durable.Lock(c.ctx, c.path(".lock"))
	if err != nil {
		return left, err
	}
	defer unlock()
	logs, _ := fs.Glob(os.DirFS(c.path("attempts")), "*.json") // The pattern is sound.
	for _, name := range logs {
		path := filepath.Join(c.path("attempts"), name)
		if !phrases.MayBeInFile(path) {
			continue
		}
		var log taskLog
		if _, damage := durable.ReadDocument(path, formatVersion, &log); damage == nil && phrases.InFile(log.last().File) {
			left.Places = append(left.Places, log.last().File)
		}
		err = errors.Join(err, phrases.Scrub(path, "script", "command", "output", "failure", "reflection", "said", "message"))
	}
	return left, err
}
