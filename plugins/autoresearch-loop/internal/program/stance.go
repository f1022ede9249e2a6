package program

import "ganglion/kit/text/words"

// stance is what some words say about editing. Leave is read narrowly and a ban widely, since a doubt only costs a question.
type stance int

const (
	silent stance = iota
	allows
	forbids
	// aside is about doing something else with a file, such as running it.
	aside
	// doubts speaks of editing, in words that have more than one reading: "we used to edit it", "changing it would be cheating".
	doubts
)

// The patterns are for folded text, with a NUL in place of each file's name.
const (
	enEdit = `\b(?:edit|modif|chang|touch|alter|tweak|tun(?:e|ing|able)\b|rew(?:rit|ork)|hack|mutable|writable|adjust|` +
		`iterate on|mess with|play with|work (?:on|in)\b|experiments? (?:go|with|in)\b|fair game|yours\b|scope\b|open\b)`
	zhEdit = `改|编辑|调整|调参|[不别勿能许准要可以只]动|碰|折腾|重写|开放`
	enNot  = `\b(?:not|never|no|cannot|avoid|nothing|out of)\b|n['’]t\b`
	zhNot  = `不要|不能|不可|不得|不许|不准|不允许|不用|不应|不再|别再?去?[修改动碰编调]|勿|禁止|严禁|不[改动碰]`

	// Leave is certain when nothing but these words comes before its verb.
	enLead = `\b(?:you|your|we|i|the|agent|this|these|that|it|is|are|a|an|one|two|three|only|just|single|also|and|or|both|all|what|which|` +
		`files?|scripts?|folder|may|can|should|will|must|get|to|be|please|feel|free|freely|allowed|welcome|ok|okay|fine|go|ahead|` +
		`everything|anything|under|in|inside|for|here|make|keep|re|s|ll)\b`
	enVerb = `(?:edits?|edited|editable|modify|modified|modifiable|changes?|changed|touch|tweak|tune|rewrite|rework|hack|adjust|mutable|writable|` +
		`iterate on|mess with|play with|work on|work in|fair game|yours|in scope|open for changes)\b`
	zhLead = `你|我们|请|只|仅|就|也|还|都|均|可以?|能|允许|需要?|要|是|为|唯一|随便|随意|自由|任意|尽管|放心|主要|[这那][一两三几]?[个些]|文件|目录|脚本|` +
		`代码|所有|全部|以下|下面|下|里|中|的|和|与|及|在|对|把|进行|智能体`
	zhVerb = `修?改|编辑|调整|动`
)

var (
	editing  = words.NewPattern(enEdit + `|` + zhEdit)
	negation = words.NewPattern(enNot + `|` + zhNot)
	leave    = words.NewPattern(`^(?:[^\pL]|` + enLead + `|` + zhLead + `)*(?:` + enVerb + `|` + zhVerb + `)`)
	// mayDo is a heading such as "What you can do".
	mayDo  = words.NewPattern(`^\PL*(?:(?:what )?you (?:can|may)(?: do)?|allowed|你?(?:可以|能|允许)(?:做的事?)?)\PL*$`)
	frozen = words.NewPattern(`read[- ]?only|off[- ]limits|hands off|\b(?:frozen|fixed|locked|immutable|protected|forbidden|untouched|unchanged)\b|` +
		`\bleave\b.*\b(?:alone|as)\b|\bstays? as\b|只读|固定|冻结|锁定|保持不变|保持原样|禁区`)
	// hedge takes leave back after its verb.
	hedge    = words.NewPattern(`\b(?:maybe|perhaps|probably|if|unless|would|cheat\w*|tbd|later|invalid\w*|break\w*)\b|\?|也许|可能|待定|如果|的话|了|过|就|会|算`)
	otherUse = words.NewPattern(`\b(?:run|runs|read|see|log|record|append|report|python3?|uv)\b|运行|执行|跑|阅读|读|记录|记到|写到|参考|追加`)
	yes      = words.NewPattern(`^(?:yes|y|rw|是|可以?|能|✅|✓|✔)$`)
	no       = words.NewPattern(`^(?:no|n|ro|否|不行?|不可以?|不能|❌|✗|✘)$`)
)

func stanceOf(text string) stance {
	verb := leave().FindString(text)
	switch {
	case frozen.In(text), negation.In(text) && editing.In(text), no.In(text):
		return forbids
	case verb != "" && !hedge.In(text[len(verb):]), yes.In(text):
		return allows
	case editing.In(text):
		return doubts
	case otherUse.In(text):
		return aside
	}
	return silent
}

func stanceOfHeading(text string) stance {
	switch own := stanceOf(text); {
	case mayDo.In(text):
		return allows
	case negation.In(text):
		return forbids
	case own != aside:
		return own
	}
	return silent
}
