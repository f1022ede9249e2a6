package persona

import (
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "emotion", Op: api.State.Name, Summary: lang.T("Show the agent's mood", "查看情感状态")},
	{Name: "receipts", Op: api.ListReceipts.Name, Summary: lang.T("List the commands that really ran", "列出真正运行过的命令")},
}
