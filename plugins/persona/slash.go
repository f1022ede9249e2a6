package persona

import (
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "persona", Summary: lang.T("Set up the agent's name and manner", "设置智能体的名字和风格")},
	{Name: "emotion", Summary: lang.T("Show the agent's mood", "查看情感状态")},
	{Name: "receipts", Summary: lang.T("List the commands that really ran", "列出真正运行过的命令")},
}
