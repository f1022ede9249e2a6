package loop

import (
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "loop_status", Op: api.Status.Name, Summary: lang.T("Show the latest loop's results", "查看最近一次迭代的结果")},
	{Name: "loop_stop", Op: api.Stop.Name, Summary: lang.T("Stop the loop", "停止迭代")},
}
