package weaken

import (
	"slices"

	"ganglion/kit/text/words"
)

const directives = `(?:noqa|nolint|type: ?ignore|eslint-disable|ts-(?:ignore|expect-error|nocheck)|suppressions?\b)`

const checkers = `(?:pytest|jest|vitest|ruff|mypy|eslint|golangci(?:-lint)?|tsc|typescript|lint(?:er|ing)?)`

// What a goal has to say in so many words. "Fix the lint errors" and "remove unused imports" ask for neither.
var (
	suppressing = words.NewPattern(`\b(?:add|use|insert|put|mark)\b.{0,40}` + directives + `|(?:加|用|标).{0,12}` + directives +
		`|` + directives + `.{0,20}(?:\b(?:is|are) (?:fine|ok|okay|allowed)|可以|也行)|^\W*(?:please |or |and )?(?:suppress|silence)\b|屏蔽|抑制`)
	deleting = words.NewPattern(`\b(?:delete|remove|drop|prune|rip out|get rid of) (?:(?:all|the|any|our|this|[\w-]+ed|dead|old|legacy|duplicate) )*` +
		`(?:[\w./-]+ )?(?:code|modules?|files?|packages?|functions?|features?)\b(?: *$|\.| (?:from|in|that|which|and|under|we)\b)|\bsimplif|简化` +
		`|\b(?:fewer|less|reduce|cut|shrink|minimi[sz]e)\b.{0,25}\b(?:lines|loc|code size|bundle|binary)\b` +
		`|(?:删|移除|去掉|去除|清理|清除)[^中里的]{0,12}的?(?:代码|模块|文件|函数|功能)(?:[^中里的]|$)|(?:减少|缩减|精简|减小).{0,6}(?:代码|行数|体积)`)
	configuring = words.NewPattern(`(?:\b(?:configure|set up)|配置|搭建) ?` + checkers + `|` +
		`(?:\b(?:add|create|write|migrate|update|fix|mend)\b|添加|创建|迁移|更新|修复|修改|写).{0,20}` +
		`(?:` + checkers + `(?:'s| ?的)? ?(?:config|settings|配置)|pyproject\.toml|setup\.cfg|tsconfig|(?:pytest|mypy|ruff)\.(?:ini|toml))`)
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
