package jobs

import (
	"ganglion/kit/run"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// ModelTurn stands for the command in a model job's receipt.
const ModelTurn = "(agent turn)"

// Trouble words a missed run for the owner: the evidence, the cause and the options.
func Trouble(name string, ran api.Ran) lang.Text {
	return lang.Lines(
		describeEvidence(ran.Evidence()),
		lang.T("Cause: %s", "原因：%s", ran.Reason),
		lang.T("Options: mend that and say “resume job %s”; change the job; or remove it with `ganglion heartbeat remove`.",
			"可选：解决后说“恢复定时作业 %s”；修改该定时作业；或用 `ganglion heartbeat remove` 删除它。", name),
	)
}

func describeEvidence(receipt sdk.Receipt) lang.Text {
	switch receipt.Command {
	case "":
		return lang.Text{}
	case ModelTurn:
		return lang.T("Evidence: the model said “%s”", "证据：模型说“%s”", lang.Clip(receipt.Output, 300))
	}
	return lang.T("Evidence: `%s` exited with %d. %s", "证据：`%s` 退出码 %d。%s",
		lang.Clip(receipt.Command, 120), receipt.ExitCode, run.Last(receipt.Output, 300))
}
