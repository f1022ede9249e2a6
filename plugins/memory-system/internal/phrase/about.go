package phrase

// The phrases that are about the memories themselves: how one is known, what was learned, and the profile.

const (
	// anItem is an id, or a number from a list.
	anItem = `([mh]_[0-9a-z]{6,}|第?[\d一二三四五六七八九十]{1,2}[条个项]?)`

	zhShow    = zhPlease + `*(?:让?我?看看?|查看|显示|列出|打开)?(?:一?下)?`
	zhProfile = `(?:我的)?(?:个人)?(?:档案|画像)[里中]?`
	zhHow     = `你?是?(?:怎么|咋|如何|从哪[里儿]?)(?:会|个)?(?:知道|晓得|得知)`

	enHow = `(?:how (?:do|did) ` + enYou + ` know|where did ` + enYou + ` (?:get|learn))`
)

var chineseAbout = []form{
	newForm(Source, "知道|晓得|得知", `(?:这个?|那个?)?`+zhHow+`(?:这个?|这些|这件?事)?的?[呢啊呀]?\??`, nil),
	newForm(Source, "知道|晓得|得知", zhHow+`(我.+?)的?[呢啊呀]?\??`, nil),
	newForm(Lately, "学到|学了|新记",
		zhYou+`(?:最近|今天|这几天|刚才)?都?(?:从我这[里儿]?)?(?:学到|学了|新记)[了住]*(?:关于我的)?`+zhWhat+
			`|`+zhShow+`你?(?:最近|今天)(?:学到|新记)的(?:东西|内容)?`, nil),
	newForm(Profile, "档案|画像", zhShow+`我的(?:个人)?(?:档案|画像)(?:[里中]?都?[有是]`+zhWhat+`)?`, nil),
	newForm(Pin, "档案|画像", zhPlease+`*把 ?`+anItem+` ?(?:加入|加到|加进|放进|放到|放入)`+zhProfile, nil),
	newForm(Unpin, "档案|画像",
		zhPlease+`*把 ?`+anItem+` ?(?:移出`+zhProfile+`|从`+zhProfile+`(?:移出|移除|去掉|拿掉))`, nil),
	newForm(Undo, "撤销|撤回", zhPlease+`*(?:撤销|撤回) ?`+anItem, nil),
	newForm(Share, "告诉|分享给|共享给", zhPlease+`*(?:把?(?:这[条个件]?事?|刚才那条))?也?(?:可以)?(?:告诉|分享给|共享给) ?([^,。?]{1,20}?)吧?`, nil),
}

var englishAbout = []form{
	newForm(Source, "u know|u get|u learn", enHow+`(?: (?:about )?(?:that|this|it))?(?: about me| from)?[?!.]*`, nil),
	newForm(Source, "u know|u get|u learn", enHow+` (?:that |about )?((?:i|i'm|im|my|where i|we|our)\b.+?)[?!.]*`, nil),
	newForm(Lately, "u learn|ve learn",
		`(?:what (?:have|did) `+enYou+`|`+enPlease+`(?:show|tell) me what `+enYou+`(?:'ve| have)?) learn(?:ed|t)?`+
			`(?: (?:about me|from me|lately|recently|today))+[?.]*`, nil),
	newForm(Profile, "my profile", enPlease+`(?:show (?:me )?|what(?:'s| is) in )?my profile[?.]*`, nil),
	newForm(Pin, "my profile", enPlease+`(?:add|put) `+anItem+` (?:to|in|into) my profile\.?`, nil),
	newForm(Unpin, "my profile", enPlease+`(?:remove|take|drop) `+anItem+` (?:from|out of|off) my profile\.?`, nil),
	newForm(Undo, "undo ", enPlease+`undo (?:number |#)?`+anItem+`\.?`, nil),
	newForm(Share, "share ", enPlease+`share (?:this|that|it) with ([^,.?]{1,40}?)(?: too| only)?\.?`, nil),
}
