package tasks

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// factsFile is a table and not JSON, since every call reads it and 10,000 tasks must not be felt.
	factsFile   = "facts.tsv"
	factsHeader = "ganglion-task-facts %d last_id %d\n"
)

// fact is what Ganglion itself knows of a task, and a tick in tasks.txt cannot claim. Checks are kept as hashes.
type fact struct {
	Passed  string
	Trusted string // The check as the owner gave or approved it.
	Models  string // The check as the model proposed it.
	Closed  int64  // When Ganglion closed or blocked it, in Unix seconds.
}

type ledger struct {
	LastID int
	Facts  map[string]fact
}

func hashOf(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 16) }

// readLedger passes over a damaged row, whose task is then merely unverified.
func readLedger(path string) (l ledger, err error) {
	content, err := durable.Read(path)
	text, version := string(content), formatVersion
	if _, unreadable := fmt.Sscanf(text[:min(len(text), 100)], factsHeader, &version, &l.LastID); err == nil && (text != "" && unreadable != nil || version > formatVersion) {
		err = sdk.Fail(sdk.Storage, lang.T("%s is damaged, or from a newer Ganglion", "%s 已损坏，或由更新版本的 Ganglion 写入", path), lang.T("Upgrade, or move it away; done tasks then show as unverified.", "请升级，或把它移走；已完成的任务会显示为未经验证。"))
	}
	l.Facts = make(map[string]fact, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		var cells [5]string
		for i := range cells {
			cells[i], line, _ = strings.Cut(line, "\t")
		}
		if closed, err := strconv.ParseInt(strings.TrimSpace(cells[4]), 10, 64); err == nil {
			l.Facts[cells[0]] = fact{cells[1], cells[2], cells[3], closed}
		}
	}
	return l, err
}

func (l ledger) write(path string) error {
	content := fmt.Appendf(nil, factsHeader, formatVersion, l.LastID)
	for _, id := range slices.SortedFunc(maps.Keys(l.Facts), func(a, b string) int { return tree.Number(a) - tree.Number(b) }) {
		f := l.Facts[id]
		content = fmt.Appendf(content, "%s\t%s\t%s\t%s\t%d\n", id, f.Passed, f.Trusted, f.Models, f.Closed)
	}
	return durable.Write(path, content)
}
