package words

import (
	"slices"
	"strings"
	"sync"
)

func setOf(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

// stopWords carry grammar and no subject. They are not indexed.
var stopWords = setOf(`a about above after again against all also am an and any are aren as at be because been before being
below between both but by can could couldn d did didn do does doesn doing don down during each few for from further had hadn has
hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself just ll m me might more most
my myself no nor not now of off on once only or other our ours ourselves out over own re s same she should shouldn so some such t
than that the their theirs them themselves then there these they this those through to too under until up ve very was wasn we
were weren what when where which while who whom whose why will with would wouldn you your yours yourself yourselves`)

// commonWords are indexed, but turn up in so many requests that sharing one says nothing about bearing.
var commonWords = setOf(`able actually add already always another answer anything around ask away back bad best better big bit
call change check come day difference different easy else end enough even ever every everything example explain far feel find first
fix full get give go good great hello help hey hi idea keep kind know last least less let like little long look lot love make many
maybe mean much must name need never new next nice number often ok okay old one part people place please pretty put question quick
quite really recall remember remind right run say see set short show simple something soon sort start still stuff sure take talk
tell thank thanks thing think three time today tomorrow tonight try turn two type use user usually want way week well without
word work write yeah year yes yesterday yet`)

// stopPhrases are the Chinese counterpart of stopWords. They part a sentence as punctuation does.
var stopPhrases = setOf(`什么 甚么 怎么 怎样 如何 哪些 哪个 哪里 哪儿 哪一 多少 为何 是否 是谁 我们 你们 他们 她们 咱们 这个 那个 这些 那些
请问 一下 曾经 来着`)

// particles are not indexed alone, only in a pair with a neighbour that is no particle.
var particles = setOf(`的 了 是 我 你 您 他 她 它 吗 呢 吧 啊 呀 哦 嘛 么 啥 哪 谁 这 那 和 与 及 或 也 都 就 又 很 把 被 在 对 给 有 个 为 着 几`)

// commonChinese is the Chinese counterpart of commonWords.
var commonChinese = setOf(`帮 请 要 想 能 会 可 用 做 说 看 去 来 到 上 下 不 没 一 些 好 还 再 让 叫 写 得 过 里 点 多 大 小 太 最 每 别 该 从 比 但 而 吃 买
可以 应该 需要 知道 觉得 喜欢 告诉 记得 记住 帮忙 帮我 麻烦 谢谢 你好 现在 今天 明天 昨天 今晚 最近 之前 以前 以后 时候 时间 已经 还是 就是 一个 一些 一般 一起 一直
名字 我家 继续 辛苦 例子 问题 东西 事情 方法 办法 意思 区别 解释 介绍 推荐 建议 使用 比较 简单 如果 因为 所以 但是 然后 没有 不是 不能 不要 自己 用户 这样 那样 平时 通常 开始 出来 起来`)

// irregular maps verb forms and plurals that no stemmer can trace to their base.
var irregular = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for family := range strings.FieldsSeq(`become/became begin/began/begun break/broke/broken bring/brought build/built buy/bought
	catch/caught child/children/kid/kids choose/chose/chosen come/came draw/drew/drawn drink/drank/drunk drive/drove/driven
	eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown foot/feet forget/forgot/forgotten
	get/got/gotten give/gave/given go/went/gone/goes grow/grew/grown hang/hung hear/heard hide/hid/hidden hold/held keep/kept
	know/knew/known lead/led learn/learnt lend/lent lose/lost make/made man/men mean/meant meet/met mouse/mice pay/paid
	ride/rode/ridden run/ran say/said see/saw/seen seek/sought sell/sold send/sent shoot/shot sing/sang/sung sit/sat sleep/slept
	speak/spoke/spoken spend/spent stand/stood steal/stole/stolen stick/stuck swim/swam/swum take/took/taken teach/taught
	tell/told think/thought throw/threw/thrown tooth/teeth understand/understood wake/woke/woken wear/wore/worn wife/wives
	win/won woman/women write/wrote/written mother/mom/mum/moms father/dad/dads favorite/favourite/fave color/colour
	allergy/allergic photo/photos/pic/pics/picture/pictures movie/film/films`) {
		forms := strings.Split(family, "/")
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
})

// Among reports whether a word is in a list that spaces separate.
func Among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// List splits what a person typed at commas of either script, and gives each item once.
func List(typed ...string) []string {
	items := []string{}
	seen := map[string]bool{"": true}
	for item := range strings.FieldsFuncSeq(strings.Join(typed, ","), func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
		item = strings.TrimSpace(item)
		if !seen[item] {
			items = append(items, item)
			seen[item] = true
		}
	}
	return items
}
