package notes

import (
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var slashCommands = []sdk.Slash{
	{Name: "notes", Op: api.Search.Name, Summary: lang.T("Search past failures and fixes", "搜索以往的失败和修复办法")},
	{Name: "lessons", Op: api.Lessons.Name, Summary: lang.T("List the lessons learned", "列出经验教训")},
}
