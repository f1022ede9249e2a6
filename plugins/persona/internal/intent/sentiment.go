package intent

import (
	"ganglion/kit/text/words"
)

const (
	zhGood = `不错|没毛病|没得说|不赖|棒|厉害|优秀|完美|漂亮|给力|靠谱|聪明|牛|赞|满意|喜欢|开心|高兴|好用|有用|清楚|专业|贴心|到位` +
		`|省心|神了|绝了|666|(?:真|很|太|挺|得|这么|非常|不|不太|不够)好|谢|❤|🎉|👍|😊|🙏`
	enGood = `\b(?:good|great|nice|perfect\w*|awesome|amazing|excellent|brilliant|fantastic|wonderful|love\w*|happy|helpful|useful` +
		`|impress\w+|beautiful\w*|best|genius|spot on|thanks?|legend|superb|clear|satisfied|pleased|glad)\b`
	zhBad = `差|烂|糟|垃圾|失望|生气|烦|笨|蠢|慢|离谱|难用|讨厌|难过|乱|啰嗦|坑|累|崩溃|气死|错|😡|👎|😤|🙄`
	enBad = `\b(?:bad|terrible|awful|horrible|useless|garbage|trash|disappoint\w+|annoy\w+|frustrat\w+|angry|hate|stupid|dumb|slow` +
		`|worse|worst|broken|wrong|sucks?|mess|ridiculous|unacceptable|unhappy|unhelpful|sad|tired|nonsense|sloppy|generic|unusable)\b`
)

var (
	// felt has a group for the good words, and one for the bad.
	felt    = words.NewPattern(`(` + zhGood + `|` + enGood + `)|(` + zhBad + `|` + enBad + `)`)
	negated = words.NewPattern(`(?:不|没有?|别|毫无|并非|算不上|谈不上)(?:是|太|很|怎么|那么|够|算|大|觉得|让人|让我)*$` +
		`|(?:\b(?:not|never|no|hardly|without)|n'?t)(?: (?:very|so|that|too|really|at all|a|exactly|even|feel|be|been|quite|half))* $`)
	// ownNot is a good word that has its negation inside it.
	ownNot = words.NewPattern(`^不.*好$`)
)

// sentimentOf counts the words of feeling, each turned round by a negation before it.
func sentimentOf(text string) (score int) {
	for _, at := range felt().FindAllStringSubmatchIndex(text, -1) {
		sign := 1
		if at[4] >= 0 || ownNot.In(text[at[0]:at[1]]) {
			sign = -1
		}
		if negated.In(text[max(0, at[0]-40):at[0]]) {
			sign = -sign
		}
		score += sign
	}
	return score
}
