package tasks

import (
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "task", Summary: lang.T("Show the task tree, or start on a goal", "查看任务树，或拆解一个目标")},
}
