package persona

import (
	"errors"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/mood"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	receiptsFile  = "receipts.jsonl"
	maxReceiptLog = 256 << 10
	listedInChat  = 20
)

// turn is the owner's latest that went to the model.
type turn struct {
	run     string
	failing *api.Receipt
	lang    lang.Code
}

func (c *call) withTurn(change func(*turn)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.turns[c.caller.Agent] == nil {
		c.turns[c.caller.Agent] = &turn{}
	}
	change(c.turns[c.caller.Agent])
}

func (c *call) onToolUse(use sdk.ToolUse) (none sdk.None, err error) {
	receipt := api.Receipt{Time: c.now, Turn: c.caller.Run, Command: lang.Clip(lang.OneLine(redact.Secrets(use.Command)), 300)}
	if slices.Contains([]string{"write", "edit"}, use.Tool) && !use.Failed {
		receipt.File = lang.Clip(lang.OneLine(use.Path), 300)
	}
	if !c.mayKeep() || receipt.Command+receipt.File == "" {
		return none, nil
	}
	if use.Command != "" && !use.Background {
		receipt.ExitCode = &use.ExitCode
	}
	// Looking at things is no success, and not finding one is no failure.
	if line := command.Parse(use.Command); use.Command != "" && line.Changes() {
		failed := line.Failed(use.ExitCode, use.Output)
		c.withTurn(func(t *turn) {
			if t.run, t.failing, t.lang = c.caller.Run, nil, c.caller.Lang; failed {
				t.failing = &receipt
			}
		})
		if failed {
			err = c.feel(mood.Failure)
		} else if use.ExitCode == 0 && !use.Background {
			err = c.feel(mood.Success)
		}
	}
	if !c.config.Output.Enabled {
		return none, err
	}
	unlock, lockErr := durable.Lock(c.ctx, c.path(".lock"))
	if lockErr != nil {
		return none, lockErr
	}
	defer unlock()
	return none, errors.Join(err, durable.AppendBounded(c.path(receiptsFile), maxReceiptLog, receipt))
}

// onReply states a fact once, and makes nothing of what the reply says.
func (c *call) onReply(sdk.None) (line sdk.Attachment, _ error) {
	c.withTurn(func(t *turn) {
		if failing := t.failing; failing != nil && t.run != "" && t.run == c.caller.Run && c.config.Output.Enabled && c.config.Output.FailureLine {
			t.failing, line.Context = nil, lang.T("⚠ The last command, %s, exited with %d.", "⚠ 最后一条命令 %s 的退出码为 %d。", quoted(failing.Command, 80), *failing.ExitCode).In(t.lang)
		}
	})
	return line, nil
}

func quoted(text string, limit int) string {
	return "`" + strings.ReplaceAll(lang.Clip(text, limit), "`", "'") + "`"
}

func (c *call) listReceipts(in api.ReceiptsInput) (api.Receipts, error) {
	if !c.config.Output.Enabled {
		return api.Receipts{}, off("output")
	}
	all, err := durable.ReadLines[api.Receipt](c.path(receiptsFile))
	s, loadErr := c.load()
	list := api.Receipts{Results: append([]api.Receipt{}, all[max(0, len(all)-in.Limit):]...)}
	lines, idle := []lang.Text{c.opening(s, receiptsOpening)}, len(all) == 0
	c.withTurn(func(t *turn) { idle = idle || t.run != "" && t.run != all[len(all)-1].Turn })
	if idle {
		lines = append(lines, lang.T("In the last turn I ran no command and wrote no file.", "上一轮我没有运行任何命令，也没有写任何文件。"))
	}
	for i, receipt := range list.Results {
		if i == 0 || receipt.Turn != list.Results[i-1].Turn {
			lines = append(lines, lang.T("The turn at %s:", "%s 的那一轮：", receipt.Time.In(c.zone).Format("01-02 15:04")))
		}
		switch {
		case receipt.File != "":
			lines = append(lines, lang.T("✎ wrote %s", "✎ 写入 %s", quoted(receipt.File, 120)))
		case receipt.ExitCode == nil:
			lines = append(lines, lang.T("… %s went on in the background, and its exit code was not seen", "… %s 转入后台，未见到退出码", quoted(receipt.Command, 120)))
		default:
			lines = append(lines, lang.T("%s %s exited with %d", "%s %s 退出码 %d", map[bool]string{true: "✓", false: "✗"}[*receipt.ExitCode == 0], quoted(receipt.Command, 120), *receipt.ExitCode))
		}
	}
	list.Text = c.say(lang.Lines(lines...))
	return list, errors.Join(err, loadErr)
}
