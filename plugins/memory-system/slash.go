package memory

import (
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "remember", Op: api.Save.Name, Summary: lang.T("Save a memory", "保存一条记忆")},
	{Name: "recall", Op: api.Search.Name, Summary: lang.T("Search your memories", "搜索记忆")},
	{Name: "forget", Op: api.Forget.Name, Summary: lang.T("Erase a memory for good", "彻底删除一条记忆")},
	{Name: "memories", Op: api.Overview.Name, Summary: lang.T("Say what is remembered", "看看都记住了什么")},
}
