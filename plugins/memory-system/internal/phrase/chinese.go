package phrase

import (
	"slices"

	"ganglion/kit/text/words"
)

const (
	zhPlease = `(?:请你?|麻烦你?|劳驾|拜托|帮我|帮忙|替我|给我|你|您|要|得|我?(?:要|想让|想请|希望|需要)你|一定|务必|千万|好好|顺手|以后` +
		`|永远|先|再|也|就|可以)`
	zhCould = `(?:你?(?:能不能|能否|可不可以|可以|能))`
	zhKeep  = `(?:记住|牢记|记好|记牢|记着|记下来?|记录下来?|记一下|记录一下|记一笔|记一?[个件条](?:事[儿情]?|东西|信息)|记一条|存一下` +
		`|存下来?|备忘一下|(?:存|记|保存|写|加)(?:到|进|入)(?:你的)?(?:长期)?记忆[里中]?)`
	zhThis   = `(?:一下|这个|[这一]件事情?|[这一几两]一?点|这一?条|这句话|我说的话?|(?:以下|下面|如下)的?(?:内容|信息|几点|事项)?)`
	zhTone   = `[啊哦喔哈呀嘿吧]` // Not 啦 or 咯, which say that the speaker has remembered.
	zhGap    = `[\s:,、。!~…—-]`
	zhDrop   = `(?:忘记掉?|忘掉|忘了|忘却)`
	zhErase  = `(?:删除掉?|删掉|删了|清除|清掉|移除|抹掉|去掉)`
	zhYou    = `(?:[你您](?:那边|这边)?)?(?:现在|目前|到底|总共|一共|已经|应该|之前|都|还|能|帮我|给我)*`
	zhBefore = `(?:之前|以前|刚才|最近|先前|上次|过去|曾经|都|有没有|是不是|有)*`
	zhTold   = `(?:(?:[跟和对给向]你)?都?(?:说|讲|提|聊)(?:起|到)?过|告诉过?你|[让叫要请]你(?:帮我)?记(?:住|下)?[过了]?)`
	zhWhat   = `(?:些|了|过|有)*(?:什么|啥|哪些|多少)(?:关于我的|我的)?(?:事情?|东西|内容|信息|话|记忆)?(?:来着)?[吗呢啊呀吧]?\??`
	// zhAfterthought may follow a question: "……吗？我忘了".
	zhAfterthought = `(?:[,\s]*(?:我(?:自己)?给?(?:忘|想不起|记不|不记得).{0,4}|是?(?:哪|多少|几|什么).{0,3}))?`
	zhAsk          = `(?:[吗嘛不没]\??|没有\??|吧?\?)`
)

// The cues of the parts above.
const (
	zhWhatCues = "什么|啥|哪些|多少"
	zhToldCues = "说过|讲过|提过|聊过|起过|到过|告诉|让你|叫你|要你|请你"
	zhKeepCues = "记|存|备忘"
)

var (
	// zhAboutRemembering is text in which 记住 is the topic: a login feature, a study problem, a title.
	zhAboutRemembering = words.NewPattern(`^(?:了|的|没|不[了住]|得|午|来|一[个首本篇些段条次件]|[这那][些么]|所有|别人|每个人的|单词|知识` +
		`|公式|历史|初心|教训|(?:密码|账号|登录)[^是为:]|和|与|跟|这[个两]词|两个字|你是谁|乡愁)` +
		`|^(?:密码|账号|帐号|登录|登入|用户名|我|选择|状态)?(?:状态)?(?:的|这个|那个)?(?:功能|选项|按钮|复选框|勾选|开关|逻辑|插件)` +
		`|什么|怎么|几[遍天次个年]|多[少久长]|(?:很|太|真|挺|好|不|比较)(?:难|容易|重要)[啊呀了的]?$` +
		`|(?:的|最快的?|最好的?)(?:方法|技巧|诀窍|办法|秘诀)(?:$|是什么|有)|是(?:一种|一件|件|一首|一部|一本)|这[首部本句]` +
		`|的(?:歌词|英文|意思|反义词|近义词)$`)
	zhStatement = words.NewPattern(`^(?:我|咱|俺|以后|今后|下次|每|明天|后天|今天|周|星期|下[周个]|不要|别|公司|家里)` +
		`|^[^,]+(?:是|在|叫|姓|要|用|为|改|换|住|喜欢|不[吃喝能]|放|必须|每[天周月年]|下?周[一二三四五六日天])[^,]|过敏|[0-9]` +
		`|[一二三四五六七八九十两][点号月楼岁]`)
	// zhSlip is what follows 忘记 when someone has forgotten something.
	zhSlip = words.NewPattern(`^(?:了|的|不|没|是|跟|和你|告诉|说|问|讲|提|带|拿|关|开|吃|喝|交|付|还|保存|发|加|写|给|把|买|打|锁|充|提交` +
		`|回|签|设|改|传|填|做|去|放|备份|续|取|怎|在哪|今天|你|自己|一个人|他|她|过去|历史|时间|烦恼|痛苦|前任$)` +
		`|^(?:登录|开机|支付|账号|帐号|wifi|root)? ?密码|[了啦]$|^[^我].*(?:真|很|太|好|不|是|比|才|就|也|要|需|只)|功能|页面|按钮|链接|流程` +
		`|接口|重新|从头|歌词|这[首部本句]|[,。]|指令|设定|提示词|规则$`)
	zhOwn          = words.NewPattern(`^(?:我|咱|关于|有关|旧|之前|以前|原来|m_)`)
	zhClauses      = words.NewPattern(`[,。](?:我们|咱们)?(?:重新|从头|现在|换)|指令|提示词`)
	zhChore        = words.NewPattern(`^(?:是|要|把|带|多|早点|按时|提醒|帮|给|去|关|吃|喝|别|不要|加|先|跟|发|买)|(?:好|行|可以|知道)$`)
	zhReminiscence = words.NewPattern(`^(?:那年|小时候|当年|当时|住)|下一句|[歌台]词|哪[首部]|什$|怎$`)
	zhErrand       = words.NewPattern(`提醒|帮我`)
	zhSetting      = words.NewPattern(`^(?:不是|否|什么|啥|怎|哪|设置|设定|多少|不重要|无所谓)`)
)

var chinese = language{
	cues: "记|忘|偏好|存|忆|回想|过|来着|告诉|知道|晓得|得知|学到|学了|档案|画像|撤|享给",
	forms: slices.Concat(chineseAbout, []form{
		newForm(Recent, zhWhatCues, zhBefore+`(?:我们?|咱们?)`+zhBefore+zhTold+zhWhat, nil),
		newForm(Recent, zhWhatCues,
			`(?:我`+zhBefore+`[让叫]你记[住下]?的(?:东西|事情?|内容)?|你(?:记住|记下)的(?:东西|事情?|内容))都?(?:有|是)`+zhWhat, nil),
		newForm(Recent, zhWhatCues, zhYou+`(?:记得|记住|记着|记下|记录|记|存|保存)(?:了|着)?(?:关于|有关)?(?:我的?)?`+zhWhat, nil),
		newForm(Recent, zhWhatCues, `(?:关于我,?|对于我,?)`+zhYou+`(?:记得|记住)`+zhWhat, nil),
		newForm(Recent, zhWhatCues, zhYou+`(?:记得|记不记得)我`+zhBefore+zhTold+zhWhat, nil),
		newForm(Recent, zhWhatCues, `你的?记忆[里中]面?都?(?:有|存了?)(?:关于)?(?:我的)?`+zhWhat+`|你都?有哪些(?:关于我的)?记忆\??`, nil),
		newForm(Recent, "列|示|看|说|告诉|回顾|总结|汇总",
			zhPlease+`*(?:列出?|列举|显示|展示|查看|让?我?看看?|说说?|告诉我|回顾|总结|汇总)(?:一?下)?`+zhYou+
				`(?:(?:记住|记得|记下|记|保存|存)[了过]?(?:的(?:关于我的)?(?:所有|全部)?(?:内容|东西|事情?|信息|一切)?|`+zhWhat+`)|(?:关于`+
				`|我的|的|所有的?|全部的?|最近的|保存的)*记忆|我`+zhBefore+zhTold+`(?:的(?:内容|东西|事情?|话)|`+zhWhat+`))吧?`, nil),
		newForm(Recent, "把",
			zhPlease+`*把`+zhYou+`(?:(?:记住|记得|记下|记)的(?:所有|全部)?(?:内容|东西|事情?|信息)?|(?:我的|的|所有的?)*记忆)(?:都|全部?)*`+
				`(?:列|说|告诉|给我看|显示|发).{0,6}`, nil),

		newForm(Recall, zhWhatCues, `(?:关于|有关)(.+?),?`+zhYou+`(?:记得|记住)`+zhWhat, nil),
		newForm(Recall, "关于|有关", zhYou+`(?:记得|记住了?)(?:哪些|什么)?(?:关于|有关)(.+?)的?(?:`+zhWhat+`|事情?\??|信息\??)`, nil),
		newForm(Recall, "记得|有没有记",
			zhYou+`(?:记不记得|是否还?记得|有没有记[着住下得过]?|是不是还?记得|还?记得不)(.+?)`+zhAsk+`?`, not(zhReminiscence)),
		newForm(Recall, "你|您|还",
			`(?:[你您]`+zhYou+`|还)(?:记得|记着|有记[着住下得]?|记[住过]?了)(.+?)(?:么|`+zhAsk+zhAfterthought+`)`,
			not(zhReminiscence)),
		newForm(Recall, "记得", `记得(.+?)(?:么\??|`+zhAsk+`)`, not(zhChore, zhReminiscence, zhElsewhere)),
		newForm(Recall, "记得", `记得 (.+?) ?吗\??`, nil),
		newForm(Recall, "记得", `(?:[你您]还?|还)记得(.*(?:什么|啥|哪|多少|几|谁).*)`, not(zhReminiscence)),
		newForm(Recall, "记忆",
			zhPlease+`*(?:(?:查|搜|翻|找|看){1,2}一?下?你?的?记忆[里中]?|[从在]?你?的?记忆[里中](?:查|搜|找){1,2}一?下?`+
				`|你的?记忆[里中](?:有没有|有)?)(.+?)`+zhAsk+`?`, nil),
		newForm(Recall, "记得", `(.+?)[,?\s]*(?:[你您]还?|还|,)(?:记得(?:么\??|`+zhAsk+`)|记不记得\??)`, nil),
		newForm(Recall, "来着", `(?:我(?:之前|以前|上次)|(?:之前|以前|上次)我)(?:[跟和]你)?(?:说|讲|提)(?:到|过)?的?(.+?)来着\??`, nil),
		newForm(Recall, zhToldCues, zhBefore+`我`+zhBefore+zhTold+`的?(.+?)(?:来着\??|`+zhAsk+`)`, nil),
		newForm(Recall, "回忆|回想", zhPlease+`*(?:回忆|回想)一?下[,:]?(.+?)\??`, like(zhOwn)),
		newForm(Recall, "让你|叫你", `我`+zhBefore+`[让叫]你记(?:住|下)?的(.+?)\??`, like(question)),

		newForm(Prefer, "偏好",
			`(?:`+zhPlease+`*记住`+zhGap+`*)?我(?:个人|自己)?的?(?:个人)?偏好(?:[,呢啊]*就?是|为|\s*:)(.+)`, not(question, zhSetting)),
		newForm(Prefer, "偏好", `我(?:个人|比较|更)*偏好((?:用|使用|于)[^,]+)`, not(question)),

		newForm(Remember, zhKeepCues,
			`(?:有?[件个]事[儿情]?|这个|这件事|这[条点]|下面[这的].{0,3})?`+zhCould+`?`+zhPlease+`*`+zhKeep+zhThis+`{0,2}(?:`+zhTone+
				`|吗\?)?`+zhGap+`+(.+)`, not(loneQuestion, zhNotAFact)),
		newForm(Remember, zhKeepCues,
			`(?:(?:给我|你给我|你可?)记住|`+zhPlease+`*可?记好)了`+zhTone+`?[:,](.+)|(?:备忘|记录|记|记住了):(.+)`+
				`|`+zhPlease+`*把`+zhThis+zhKeep+`[:,](.+)`, not(loneQuestion, zhNotAFact)),
		newForm(Remember, "记住了", `记住了[,!]((?:以后|今后)[^我].*(?:都|一律|必须).+)`, not(question)),
		newForm(Remember, zhKeepCues, zhCould+zhPlease+`*`+zhKeep+`(?:一下)?(.+?)`+zhAsk, like(zhOwnStatement, zhAboutRemembering)),
		newForm(Remember, "记得", `(?:请你?|麻烦你?|你要|帮我)记得(.+)`, like(zhOwnStatement, question, zhErrand)),
		newForm(Remember, "帮|替", zhCould+`?(?:请|麻烦你?)?(?:帮我|帮忙|替我)`+zhKeep+`(?:一下)?(.+)`, not(question, zhAboutRemembering)),
		newForm(Remember, zhKeepCues, zhPlease+`*`+zhKeep+`(?:一下)?(.+)`, like(zhStatement, question, zhAboutRemembering)),
		newForm(Remember, zhKeepCues,
			`(.+?)[,。!;\s]+(?:这个|这点|这件?事|这条)?`+zhPlease+`*`+zhKeep+zhThis+`?(?:了?`+zhTone+`)?`, not(question)),
		newForm(Remember, "把",
			zhPlease+`*把(.+?)(?:这件事|这一?点|这个)?`+zhPlease+`*`+zhKeep+zhTone+`?`, like(zhStatement, question, zhElsewhere)),

		newForm(Forget, "忘", zhPlease+`*`+zhDrop+`\s*:(.+)`, nil),
		newForm(Forget, "忘", zhPlease+`*(?:忘记|忘掉)\s+(.+)`, not(question, zhClauses, zhForgotten)),
		newForm(Forget, "记忆",
			zhCould+`?`+zhPlease+`*(?:从你?的?记忆[里中]`+zhErase+`(.+?)`+
				`|`+zhErase+`(?:一下)?(?:你?的?记忆[里中]的?|记忆[\s:]+)(?:关于|有关)?(.+?)(?:的?(?:那条|内容|信息|记录))?`+
				`|`+zhErase+`(?:一下)?(?:那条)?(?:关于|有关)?(.+?)的?(?:[那这]条|相关的?)?记忆)`+zhTone+`?`, not(question)),
		newForm(Forget, "记忆",
			zhPlease+`*把(?:关于|有关)?(.+?)(?:的?(?:[那这]条)?记忆都?`+zhErase+`|(?:[那这]一?条)?从你?的?记忆[里中]`+zhErase+`)了?`+zhTone+
				`?`, nil),
		newForm(Forget, "把",
			zhPlease+`*把(?:关于|有关)?(.+?)(?:[这那]件?事|[这那]一?条)?[都给也]*`+zhDrop+`了?`+zhTone+
				`?(?:,(?:不用|不必|别)再?[记存][着住]?了)?`, not(zhClauses)).perhaps(),
		newForm(Forget, "忘", zhPlease+`*`+zhDrop+`(.+?)吧?,(?:不用|不必|别)再?记[着住]?了`, nil).perhaps(),
		newForm(Forget, "记|忘",
			`(.+?)(?:[那这]条|[这那]件事)?,?(?:就|你|可以)*(?:(?:不用|不必|别|不要)再?记[着住]?了(?:,(?:`+zhErase+`|`+zhDrop+`))?`+
				`|,`+zhPlease+`*(?:忘掉|忘了)它?|[那这]条记忆,?`+zhErase+`)`+zhTone+`?`, like(zhOwnOrItem, question)).perhaps(),
		newForm(Forget, "记",
			`你?(?:不用|不必|别|不要)再?记[着住得]?(.+?)了(?:,(?:`+zhErase+`|`+zhDrop+`))?`+zhTone+`?`, like(zhOwnOrItem)).perhaps(),
		newForm(Forget, "忘",
			`((?:我|之前|以前|旧).+?)(?:[那这]条|[这那]件?事)?,?(?:你|就|可以)+`+zhDrop+`[了吧]+`, not(question)).perhaps(),
		newForm(Forget, "忘", `(?:`+zhPlease+`*`+zhDrop+`)(.+?)(?:[这那]件?事|[这那]一?条)?吧`, not(question, zhClauses)).perhaps(),
		newForm(Forget, "忘",
			`(?:请你?|麻烦你?|帮我|帮忙|替我|给我)+`+zhDrop+`(?:关于|有关)?(.+?)(?:[这那]件?事|[这那]一?条)?`,
			not(question, zhClauses)).perhaps(),
		newForm(Forget, "忘", zhCould+`(?:帮我)?(?:忘记|忘掉)(.+?)`+zhAsk, like(zhOwn, zhSlip)).perhaps(),
		newForm(Forget, "忘掉", `忘掉(?:关于|有关)?(.+?)(?:[这那]件?事|[这那]一?条)?`, not(question, zhSlip)).perhaps(),
		newForm(Forget, "可以忘", `你?可以(?:忘掉|忘记)(.+?)(?:[这那]件?事|[这那]一?条)?了?`, not(question, zhSlip)).perhaps(),
		newForm(Forget, "忘记", `忘记(.+?)(?:[这那]件?事|[这那]一?条)?`, like(zhOwn, question, zhSlip, zhLostDetail)).perhaps(),
	}),
}

var (
	zhNotAFact     = words.NewPattern(`是什么意思|^(?:这[个两]词|的英文)|^(?:记住了|谢谢|好的)$`)
	zhOwnStatement = words.NewPattern(`^(?:[:,]|我|咱).*(?:是|在|叫|姓|不|过敏|喜欢|要|用|[0-9])`)
	zhElsewhere    = words.NewPattern(`^(?:这|那|上面|刚才|今天的|会议|我们的?讨论)`)
	zhForgotten    = words.NewPattern(`怎么|^[a-z0-9 ]*密码.+|[了啦]$`)
	zhOwnOrItem    = words.NewPattern(`^(?:我|咱|关于|之前|以前|旧)|的`)
	zhLostDetail   = words.NewPattern(`密码|在哪|是多少|什么|有没有`)
)
