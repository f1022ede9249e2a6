// Package receipts keeps the evidence of what the agent really ran and wrote.
package receipts

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	file     = "receipts.jsonl"
	maxBytes = 256 << 10

	keptCharacters  = 300
	shownCharacters = 120
)

// Of gives the receipt for a tool call in a run, unless that neither ran a command nor wrote a file.
func Of(use sdk.ToolUse, run string, now time.Time) (api.Receipt, bool) {
	receipt := api.Receipt{Time: now, Turn: run, Command: lang.Clip(lang.OneLine(redact.Secrets(use.Command)), keptCharacters)}
	if (use.Tool == "write" || use.Tool == "edit") && !use.Failed {
		receipt.File = lang.Clip(lang.OneLine(use.Path), keptCharacters)
	}
	if use.Command != "" && !use.Background {
		receipt.ExitCode = &use.ExitCode
	}
	return receipt, receipt.Command != "" || receipt.File != ""
}

// Log holds each agent's receipts.
type Log struct {
	FolderOf func(agent string) string
}

func (l Log) of(agent string) durable.Log[api.Receipt] {
	return durable.Log[api.Receipt]{Path: filepath.Join(l.FolderOf(agent), file), MaxBytes: maxBytes}
}

// Add keeps a receipt.
func (l Log) Add(ctx context.Context, agent string, receipt api.Receipt) error {
	return l.of(agent).Append(ctx, receipt)
}

// Latest gives the newest receipts, oldest first. The list is never nil.
func (l Log) Latest(agent string, limit int) ([]api.Receipt, error) {
	all, err := l.of(agent).Read()
	return append([]api.Receipt{}, all[max(0, len(all)-limit):]...), err
}

// Scrub takes forgotten words out of the receipts.
func (l Log) Scrub(ctx context.Context, agent string, forgotten erasure.Phrases) error {
	path := l.of(agent).Path
	if _, err := os.Stat(path); err != nil {
		return nil //nolint:nilerr // With no log there is nothing to scrub, and the lock would make its folder.
	}
	lock := filepath.Join(l.FolderOf(agent), durable.LockName)
	return durable.WithLock(ctx, lock, func() error { return forgotten.Scrub(path, "command", "file") })
}

// Describe lists receipts by turn. It says so if lastRun, the latest turn's, left none.
func Describe(list []api.Receipt, lastRun string, zone *time.Location) lang.Text {
	var lines []lang.Text
	if len(list) == 0 || lastRun != "" && lastRun != list[len(list)-1].Turn {
		lines = append(lines, lang.T("In the last turn I ran no command and wrote no file.", "上一轮我没有运行任何命令，也没有写任何文件。"))
	}
	for i, receipt := range list {
		if i == 0 || receipt.Turn != list[i-1].Turn {
			lines = append(lines, lang.T("The turn at %s:", "%s 的那一轮：", receipt.Time.In(zone).Format("01-02 15:04")))
		}
		lines = append(lines, describeOne(receipt))
	}
	return lang.Lines(lines...)
}

func describeOne(receipt api.Receipt) lang.Text {
	if receipt.File != "" {
		return lang.T("✎ wrote %s", "✎ 写入 %s", quoted(receipt.File, shownCharacters))
	}
	command := quoted(receipt.Command, shownCharacters)
	if receipt.ExitCode == nil {
		return lang.T("… %s went on in the background, and its exit code was not seen", "… %s 转入后台，未见到退出码", command)
	}
	mark := "✓"
	if *receipt.ExitCode != 0 {
		mark = "✗"
	}
	return lang.T("%s %s exited with %d", "%s %s 退出码 %d", mark, command, *receipt.ExitCode)
}

func quoted(text string, limit int) string {
	return "`" + strings.ReplaceAll(lang.Clip(text, limit), "`", "'") + "`"
}
