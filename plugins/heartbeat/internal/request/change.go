package request

import (
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/timing"
)

const (
	polite    = `^(?:(?:请|麻烦你?|帮我|给我|帮忙|那就?|算了|还是|不对|please|pls|can you|could you|actually|ok|okay|oh|no|sorry)[ ,]*)*`
	end       = `(?:吧|了|掉|一下|,? ?(?:please|thanks|谢谢))*[\s.!?。~]*$`
	zhDrop    = `(?:取消|删除|删掉|删了|去掉|关掉|关闭|停掉|停止|撤销|清空)`
	enDrop    = `(?:cancel|delete|remove|stop|clear|drop|turn off)`
	zhMove    = `(?:改|挪|调整?|换|移|推迟|延后|推|延|提前)(?:到|成|为|至|在)`
	zhLater   = `(?:推迟|延后|延迟|往后[推延挪]|推后|顺延)`
	enMove    = `(?:move|change|reschedule|push|shift|postpone|delay|snooze|update)`
	zhTarget  = `(?:(?P<target>[^,。]{0,40}?)的?(?:[那这][个条])?提醒|提醒 ?(?P<target>\d+|r_\w+|我[^,。]+?))`
	enTarget  = `(?:(?:the|my|that|this) )?(?:(?P<target>[^,]{1,60}?) )?reminders?(?: (?:(?:to|about|for|number) )?(?P<target>[^,]{1,60}?))??`
	zhPronoun = `(?:把?(?:它|[那这][个条]))?`
)

var lists = words.NewPattern(polite + `(?:(?:查看|看看|看一?下|查一?下|列出|列一下|显示)?(?:我的?|现在的?|目前的?|当前的?)*(?:所有的?|全部的?)?提醒(?:列表|清单|事项|有哪些)` +
	`|(?:查看|看看|看一?下|查一?下|列出|列一下|显示|我的|所有|全部)(?:我|的|所有|全部|现在)*提醒` +
	`|我?(?:现在|目前|还|都)*(?:有|设置?了|定了)(?:哪些|什么|啥|几[个条]|多少)提醒[呀啊呢]?` +
	`|(?:(?:list|show(?: me)?|what are) )?(?:all )?(?:of )?(?:my |the )?(?:upcoming |current |active |pending )?reminders` +
	`|(?:what|which) reminders (?:do i have|have i(?: got| set)?|are)(?: set| there| coming up)?|do i have any reminders(?: set)?)` + end)

// A change is one way to ask for one. Its groups are named target and when.
type change struct {
	kind       Kind
	pattern    words.Pattern
	isElliptic bool
}

var changes = []change{
	{Cancel, words.NewPattern(polite + `(?:` + zhDrop + `(?:一下|掉)? ?` + zhTarget + `|把?` + zhTarget + `都?给?` + zhDrop +
		`|(?:以后)?(?:不用|不要|别|不必)再?提醒我?(?P<target>[^,。]*?)了|` + enDrop + ` ` + enTarget +
		`|stop reminding me(?: (?:to|about) (?P<target>[^,]+?))?` +
		`|(?:don't|no need to) remind me(?: (?:to|about) (?P<target>[^,]+?))? (?:any ?more|again))` + end), false},
	{Move, words.NewPattern(polite + `(?:把?` + zhTarget + `的?(?:时间)? ?` + zhMove + ` ?(?P<when>.+?)|` +
		enMove + ` ` + enTarget + `(?: back)? (?:to|until|till) (?P<when>.+?))` + end), false},
	{Snooze, words.NewPattern(polite + `(?:把?` + zhTarget + ` ?` + zhLater + ` ?(?P<when>.+?)|` + zhLater + `提醒 ?(?P<when>.*?)` +
		`|(?P<when>[^,。]+?)再提醒我?(?:一[次遍下])?|remind me again(?: (?P<when>.+?))|snooze(?: (?:it|that))?(?: (?:for|until|till|by))?(?: (?P<when>.+?))?)` + end), false},
	{Snooze, words.NewPattern(polite + enMove + ` ` + enTarget + `(?: back)? (?:by|for) (?P<when>.+?)` + end), false},

	{Cancel, words.NewPattern(polite + `(?:` + zhPronoun + zhDrop + `它?|` + enDrop + ` (?:it|that)(?: one)?|cancel)` + end), true},
	{Move, words.NewPattern(polite + `(?:` + zhPronoun + `(?:时间)?` + zhMove + ` ?(?P<when>.+?)` +
		`|(?:make (?:it|that)|` + enMove + ` (?:it |that )?(?:to|until)) (?P<when>.+?))` + end), true},
	{Snooze, words.NewPattern(polite + `(?:` + zhPronoun + `再?` + zhLater + ` ?(?P<when>.*?)|` + enMove + ` (?:it|that)(?: back)?(?: by| for)? (?P<when>.+?))` + end), true},
}

var (
	everyOne = words.NewPattern(`^(?:我的)?(?:所有|全部)的?$|^all(?: of)?(?: my| the)?$`)
	plural   = words.NewPattern(`清空|\breminders\b`)
	again    = words.NewPattern(`再提醒|\bagain\b`)
	// noTarget is a way to point at the one that was just set or sent.
	noTarget = words.NewPattern(`^(?:我的?|刚才的?|刚刚的?|上一[个条]|[那这][个条]|the|my|that|this|last|it)$`)
	// usualSnooze is for one that names no time.
	usualSnooze = timing.Length{Short: 10 * time.Minute}
)

func readChange(said words.Span, now time.Time) Request {
	if lists.In(said.Folded) {
		return Request{Kind: List}
	}
	if strings.HasSuffix(said.Folded, "?") && !asksYou.In(said.Folded) { // 取消了？
		return Request{}
	}
	for _, c := range changes {
		groups := c.pattern().FindStringSubmatchIndex(said.Folded)
		if groups == nil {
			continue
		}
		part := func(name string) words.Span {
			var typed []string // A target can stand on both sides of the noun: "the 9am reminder to call Al".
			for i, group := range c.pattern().SubexpNames() {
				if group == name && groups[2*i] >= 0 {
					typed = append(typed, said.Slice(groups[2*i], groups[2*i+1]).Typed)
				}
			}
			return words.NewSpan(strings.Join(typed, " "))
		}
		if r, ok := c.read(part("target"), part("when"), now); ok {
			r.All = r.All || r.Kind == Cancel && r.Target == "" && plural.In(said.Folded)
			r.Again = again.In(said.Folded)
			return r
		}
	}
	return Request{}
}

func (c change) read(target, when words.Span, now time.Time) (r Request, ok bool) {
	r = Request{Kind: c.kind, IsElliptic: c.isElliptic, All: c.kind == Cancel && everyOne.In(target.Folded)}
	if !r.All && !noTarget.In(target.Folded) {
		r.Target = strings.TrimSpace(strings.TrimPrefix(target.Typed, "我"))
	}
	switch {
	case c.kind == Cancel:
		return r, true
	case c.kind == Snooze && when.Folded == "":
		r.By = usualSnooze
		return r, true
	}
	if r.By, ok = timing.LengthIn(when.Folded); ok {
		r.Kind = Snooze
		return r, c.kind == Snooze
	}
	r.When, ok = wholeTime(when, now)
	if ok && c.kind == Snooze && r.When.Only(timing.Soon) { // 待会儿再提醒我.
		r.When, r.By = timing.Phrase{}, usualSnooze
	}
	return r, ok
}
