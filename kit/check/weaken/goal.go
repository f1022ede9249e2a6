package weaken

import (
	"slices"

	"ganglion/kit/text/words"
)

const directives = `(?:noqa|nolint|type: ?ignore|eslint-disable|ts-(?:ignore|expect-error|nocheck)|suppressions?\b)`

// What a goal has to say in so many words. "Fix the lint errors" and "remove unused imports" ask for neither.
var (
	suppressing = words.NewPattern(`\b(?:add|use|insert|put|mark)\b.{0,40}` + directives + `|(?:加|用|标).{0,12}` + directives +
		`|` + directives + `.{0,20}(?:\b(?:is|are) (?:fine|ok|okay|allowed)|可以|也行)|^\W*(?:please |or |and )?(?:suppress|silence)\b|屏蔽|抑制`)
	deleting = words.NewPattern(`\b(?:delete|remove|drop|prune|rip out|get rid of)\b.{0,40}\b(?:code|modules?|files?|packages?|functions?|features?)\b` +
		`|\b(?:fewer|less|reduce|cut|shrink|minimi[sz]e)\b.{0,25}\b(?:lines|loc|code size|bundle|binary)\b` +
		`|(?:删|移除|去掉|去除|清理|清除)[^中里的]{0,12}的?(?:代码|模块|文件|函数|功能)(?:[^中里的]|$)|(?:减少|缩减|精简|减小).{0,6}(?:代码|行数|体积)`)
	configuring = words.NewPattern(`\b(?:configure|set up)\b|\b(?:add|create|write|migrate|update|fix|mend)\b.{0,30}(?:\bconfig|\bsettings|\.(?:toml|ini|cfg|json)\b)` +
		`|(?:添加|创建|迁移|更新|修复|修改|写).{0,20}(?:配置|\.(?:toml|ini|cfg|json)\b)|配置好|搭建`)
	negation  = words.NewPattern(`\b(?:not|no|never|without|avoid|instead|rather)\b|n['’]t\b|不要|不能|不许|不准|不得|不用|不可|别|禁止|而不|勿|不删|不加`)
	clauseEnd = words.NewPattern(`[,;。\n]|\. |\bbut\b|但`)
)

// AsksForSettings reports whether a goal is about the tools' own settings.
func AsksForSettings(goal string) bool { return asksFor(goal, configuring) }

// asksFor reports whether a clause of the goal makes a request, with nothing in it that could turn that round.
func asksFor(goal string, request words.Pattern) bool {
	return slices.ContainsFunc(clauseEnd().Split(words.Fold(goal), -1), func(clause string) bool {
		return request.In(clause) && !negation.In(clause)
	})
}
