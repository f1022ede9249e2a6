package heartbeat

import (
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "jobs", Op: api.Status.Name, Summary: lang.T("List the recurring jobs", "列出定时任务")},
	{Name: "standup", Op: api.MakeReport.Name, Summary: lang.T("Report the day's work", "汇报今天的工作")},
}
