package board

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/durable"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// factsFile is a table and not JSON, since every call reads it and 10,000 tasks must not be felt.
	factsFile    = "facts.tsv"
	factsHeader  = "ganglion-task-facts %d last_id %d\n"
	factsVersion = 1
)

// A fact is what Ganglion itself knows of a task, and a tick in tasks.txt cannot claim. Checks are kept as fingerprints.
type fact struct {
	passed   string // The check that Ganglion saw pass.
	trusted  string // The check as the owner gave or approved it.
	proposed string // The check as the model proposed it.
	closed   int64  // When Ganglion closed or blocked it, in Unix seconds.
}

// ledger is the content of factsFile.
type ledger struct {
	lastID int // The highest id ever given, so that a deleted task's is not given again.
	facts  map[string]fact
}

// readLedger passes over a damaged row, whose task is then merely unverified.
func readLedger(path string) (ledger, error) {
	content, err := durable.Read(path)
	if err != nil {
		return ledger{}, err
	}
	text := string(content)
	l := ledger{facts: make(map[string]fact, strings.Count(text, "\n"))}
	if text == "" {
		return l, nil
	}
	var version int
	_, err = fmt.Sscanf(text[:min(len(text), 100)], factsHeader, &version, &l.lastID)
	if err != nil || version > factsVersion {
		return ledger{}, sdk.Fail(sdk.Storage,
			lang.T("%s is damaged, or from a newer Ganglion", "%s 已损坏，或由更新版本的 Ganglion 写入", path),
			lang.T("Upgrade, or move it away; done tasks then show as unverified.", "请升级，或把它移走；已完成的任务会显示为未经验证。"))
	}
	for line := range strings.Lines(text) {
		var cells [5]string
		for i := range cells {
			cells[i], line, _ = strings.Cut(line, "\t")
		}
		if closed, err := strconv.ParseInt(strings.TrimSpace(cells[4]), 10, 64); err == nil {
			l.facts[cells[0]] = fact{passed: cells[1], trusted: cells[2], proposed: cells[3], closed: closed}
		}
	}
	return l, nil
}

func (l ledger) write(path string) error {
	content := fmt.Appendf(nil, factsHeader, factsVersion, l.lastID)
	byNumber := func(a, b string) int { return tree.Number(a) - tree.Number(b) }
	for _, id := range slices.SortedFunc(maps.Keys(l.facts), byNumber) {
		f := l.facts[id]
		content = fmt.Appendf(content, "%s\t%s\t%s\t%s\t%d\n", id, f.passed, f.trusted, f.proposed, f.closed)
	}
	return durable.Write(path, content)
}
