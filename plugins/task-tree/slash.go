package tasks

import (
	"ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "goals", Op: api.List.Name, Summary: lang.T("Show the task tree", "查看任务树")},
}
