package intent

import (
	"ganglion/kit/text/words"
)

// These are the words that open a polite request, that order one act, and that order a piece of work.
const (
	zhPolite = `(?:请你?|麻烦你?|劳驾|能不能|能否|可不可以|可以|能|你能|你可以|帮忙|帮我们?|给我们?|替我|赶紧|快点?|马上|立刻|先|再` +
		`|顺便|现在|去|你|那|哎|喂|[\s,])*`
	enPolite = `(?:(?:please|pls|plz|hey|ok|okay|now|just|quickly|kindly|go|also|and|then|can you|could you|would you|will you|can u` +
		`|could u|would you mind|mind|i need you to|i want you to|i'd like you to|help me|let's|lets)[\s,]+)*`
	zhAct = `打开|关闭|关掉|关上|关|开|重启|启动|停掉|运行|执行|跑|删|清空|清理|清|发送?|转发|播放|放|暂停|静音|调|设置?|定个?` +
		`|提醒|切换?|切到|查看|查|看[一下看]|显示|列[出一]|搜|复制|拷|移|保存|提交|推|拉|合并|部署|安装|装|卸载|更新|刷新|下载|上传` +
		`|截|锁|打印|打电话|回滚|备份|压缩|解压|重命名|新建|创建|添加|加|标记|登录|退出|断开|连|杀|叫|订|导出|同步|归档|置顶|拨|念|读|记`
	zhWork = `写|起草|撰写|草拟|设计|规划|计划|制定|策划|安排|整理|总结|汇总|分析|调研|研究|对比|比较|评估|重构|优化|实现|开发|搭` +
		`|做[个一份]|弄[个一]|翻译|润色|改写|排查|修复|迁移|梳理|审|生成|准备|拟|想[几个]|统计|复盘|改造|出[一个份]` +
		`|列[个一]份?.*(?:计划|方案|清单|大纲)|找出|筛|改成|画`
	enAct = `open|close|restart|reboot|start|run|rerun|execute|delete|remove|clear|send|forward|play|pause|mute|unmute|turn|set` +
		`|remind|switch|show|list|search|copy|move|save|commit|push|pull|merge|deploy|install|uninstall|update|refresh|download` +
		`|upload|lock|print|call|text|ping|kill|zip|unzip|rename|add|mark|log|archive|snooze|dim|take|check|tail|empty|sync|export` +
		`|enable|disable|stop|shut|bump|put|read|skip|share|pin|book|cancel|flush|grab|email|reply|message|screenshot|checkout|revert` +
		`|stash|connect|disconnect|bring|lower|raise|get|git|npm|ls|cd|rm`
	enWork = `writ(?:e|ing)|draft(?:ing)?|design|plan(?:ning)?|organi[sz]e|summari[sz]e|analy[sz]e|research|compare|evaluate` +
		`|refactor|optimi[sz]e|implement|develop|build|create|make|translate|polish|rewrite|debug|fix|migrate|review|generate|prepare` +
		`|prep|investigate|figure out|work out|put(?:ting)? together|come up with|go(?:ing)? through|look into|dig|set up|clean up` +
		`|audit|outline|brainstorm|convert|port|proofread|turn (?:these|this|my)|find (?:out|me|a|the|why)|track down|sort|map out` +
		`|profile|reconcile|scrape|compile|break down|edit|improve|redesign`
)

var (
	corrects = words.NewPattern(`^(?:不对|错了|不是|不不|搞错|弄错|纠正|更正)[^?]*(?:应该|是|要|用|在|叫|才|\d)` +
		`|不是.{1,24}(?:而是|,\s*是|,\s*应该)|是.{1,24},?\s*不是[^吗]*$|(?:搞|弄|写|记|算|看|理解|发|改|拼|选|说|听|填|用|放|认|数` +
		`|标)(?:错|反|混)|我(?:说|要|指|问)的是|我的意思是|我没(?:说|让)|应该是.*(?:不是|吧?$)|才对|漏了|少算|多算|反了` +
		`|^(?:no|nope|nah|not quite|wrong|incorrect)\b.*\b(?:it's|its|it is|should|i said|i meant|the other|use|not the|i asked|is` +
		`|was)\b|\bi (?:meant|said|asked for)\b|\bthat'?s (?:wrong|incorrect|the wrong|the old|not (?:right|correct|the|my))\b.{8,}` +
		`|\byou (?:mixed|swapped|misspelled|misread|misunderstood|missed|forgot|left out|got .* (?:wrong|backwards)|used the wrong` +
		`|have .* (?:wrong|backwards)|\w+ the wrong)|^(?:actually|correction|small correction|typo)\b|^wrong \w+|, not \S+` +
		`|^not \S+.*, |\bshould (?:be|have been|say|read)\b[^?]*$|\bother way (?:a)?round`)

	// hedges look like "A, not B" and put nothing right.
	hedges = words.NewPattern(`, not (?:bad|sure|really|much|yet|now|gonna|going|too|that)\b`)

	cancels = words.NewPattern(`^(?:[嗯呃哎啊哦额那还是先,\s]|等等|等一?下|不好意思|抱歉)*(?:算了|不用|不要了?|不必|取消|停|别|不了` +
		`|不需要|打住|撤回|作罢|终止|中止|先不|暂时不|不做|不发|不弄|不搞|不想|放弃|住手|否|不行|不[。!]*$)|当我没说|算了|不用了|先别` +
		`|到此为止|先放|就别` +
		`|^(?:(?:oh|ah|uh|um|eh|hmm|wait|actually|sorry|please|ok|on second thought|you know what)[\s,.!]+)*(?:no+\b|nope|nah` +
		`|never ?mind|nvm|cancel(?: (?:that|it|this)|\W*$)|stop(?: (?:that|it|now|right|what|stop|there|please)|\W|$)|abort` +
		`|forget (?:it|that|about|i)|don'?t (?:bother|do|send|worry|go|proceed)|do not (?:proceed|send|do)|scratch that|scrap` +
		`|hold (?:off|on)|not now|skip (?:it|that)|drop it|leave it|let'?s not|call it off|i changed my mind|i'?d rather not` +
		`|disregard|halt)|\bnever ?mind\b|\bchanged my mind\b|\bno (?:need|longer need)|don'?t need (?:it|that)`)

	confirms = words.NewPattern(`^(?:[嗯哦噢啊那,\s])*(?:好[的吧啊呀嘞]?|行[吧啊]?|可以[的啊]?|是的?|对[的啊]?|没问题|没错|确认|确定` +
		`|同意|批准|继续|开始吧|就这[样么个]|就按|去吧|来吧|发吧|做吧|干吧|收到|中|成|妥|ok|嗯+|要的?|准了|没意见|我?没有?异议|当然` +
		`|照)(?:[\s\pP\pS]|$|[了的吧办做来]|你说)|(?:就这么|就这样|按你说的|照你说的|按这个|放手|直接)[办做来去发干]|没意见` +
		`|^(?:y|ya|yes+|yeah|yea|yep|yup|sure|ok+|okay|k+|alright|all right|fine|go (?:ahead|for it|on)|do it` +
		`|please (?:do|proceed|go ahead)|proceed|confirm(?:ed)?|approved?|agreed|affirmative|absolutely|of course` +
		`|sounds (?:good|great|fine|like a plan)|that works|works for me|looks good|lgtm|let'?s (?:do|go)|ship it|send it|correct` +
		`|that'?s (?:right|fine|correct)|no objections?|why not|i agree|i don'?t see why not|carry on|continue|green light)\b` +
		`|\bgo ahead\W*$|^[👌👍✅]+$`)

	thanks = words.NewPattern(`谢|辛苦|多亏|感激|有你|帮了?大忙|救了我|\b(?:thanks?|thx|ty|tysm|cheers|appreciate\w*|lifesaver` +
		`|life saver|kudos|you rock|nailed|saved me|well done|(?:good|great|nice) (?:job|work|catch|one|call)|couldn'?t have)\b`)

	gripes = words.NewPattern(`怎么(?:又|还|老|总|这么|回事|搞)|又(?:错|出错|失败|不行|挂|卡|崩|来|忘)|还是(?:不|错|没|报错)` +
		`|什么(?:玩意|鬼|东西|破)|搞什么|说了[多几].*[遍次]|答非所问|白[等忙费]|浪费|到底(?:会|行|能|有没有|懂)` +
		`|能不能(?:靠谱|认真|行|别)|根本|没法用|没用|太慢|半天|服了|无语|受不了|敷衍|废话|胡[说编]|瞎|越.{1,3}越[糟差乱]|不如|就这\?|听不懂` +
		`|\b(?:still (?:not|doesn'?t|broken|wrong|fail\w*|isn'?t)|(?:doesn'?t|didn'?t|not|isn'?t) (?:even )?(?:work\w*|help\w*` +
		`|listen\w*|what i)|why (?:do|are|can'?t|is) (?:you|this) (?:keep|always|so|never|taking|just)|how many times` +
		`|you (?:keep|never|always|broke|ignored|just made|messed)|waste|wtf|ugh|seriously|come on|taking forever|makes no sense` +
		`|fed up|sick of|tired of|expected better|are you (?:even|kidding)|what a mess|thanks for nothing|again\W*$)`)

	aboutUs = words.NewPattern(`你|这|结果|回答|回复|代码|方案|效果|[写做干改弄答]得` +
		`|\b(?:you|your|you're|this|that|these|it's|answer|result|response|work|job|exactly)\b`)

	aboutMe = words.NewPattern(`^(?:今天|昨天?|刚|最近|周末|外面|我[们家的]?(?:今|昨|刚|最近|家))|天气|心情` +
		`|^(?:i'?m|i am|i had|i just|i've been|my|just|today|had|feeling|been|it'?s (?:raining|so|been))\b` +
		`|\b(?:weather|morning|weekend|today)\b`)

	greets = words.NewPattern(`^(?:你好|您好|嗨|哈喽|早|晚安|晚上好|下午好|在吗|在不在|在么|吃了[吗没]` +
		`|你?最近(?:怎么样|咋样|好吗)|好久不见)|^(?:hi|hello|hey|yo|good (?:morning|night|evening|afternoon)|morning|how are you` +
		`|how'?s it going|what'?s up|sup)\b(?:[\s\pP\pS]|there|buddy|friend|how are you|how'?s \w+ \w+|doing|today)*$`)

	asks = words.NewPattern(`\?|[吗呢么][\s。!~]*$|什么|怎么|咋|为啥|啥|如何|哪|多少|多[久大远长高]|几[点个号天岁]|是不是` +
		`|有没有|是否|谁|区别|请问|想知道|想问|解释|讲讲|^(?:what|what'?s|why|how|when|where|who|which|whose|is|are|does` +
		`|do (?:i|you|we)|did|should|can i|could i|will it|any idea|explain|tell me (?:about|what|why|how))\b` +
		`|\b(?:i wonder|wondering|curious|explain|don'?t (?:understand|get) (?:why|how|what))\b`)

	wantsFacts = words.NewPattern(`^` + zhPolite + `(?:解释|讲|告诉我|说说|请问|科普)` +
		`|^` + enPolite + `(?:explain|tell me|remind me (?:what|how|why))\b`)

	ordersAct = words.NewPattern(`^` + zhPolite + `(?:把|将|(?:\S{1,8}(?:点|分钟后|小时后)半?)?(?:` + zhAct + `))` +
		`|^` + enPolite + `(?:` + enAct + `)(?:ing)?\b`)

	ordersWork = words.NewPattern(`^` + zhPolite + `(?:(?:把|将|根据|按照?|用|基于|针对|给|为|从|结合).{1,40}?)?(?:` + zhWork + `)` +
		`|(?:帮我|帮忙|给我|麻烦|请|需要你?|想让你|我想要?).{0,24}(?:` + zhWork + `)|(?:^|[.,;] )` + enPolite + `(?:` + enWork + `)\b` +
		`|^i (?:need|want|'d like) (?:an?|help|some)\b`)

	requests = words.NewPattern(`^(?:请[^问]|麻烦|劳驾|帮|给我|替我|把|(?:你?能不能|能否|可不可以|你?可以|你?能)(?:帮|给|把|替` +
		`|麻烦))|^(?:please|pls|(?:can|could|would|will) (?:you|u))\b`)

	joined = words.NewPattern(`然后|并且?|,再|最后|\b(?:and then|then|and (?:` + enWork + `))\b`)
)

// signs are features of the classifier, by the names that they have in weights.tsv.
var signs = map[string]words.Pattern{
	"corrects":    corrects,
	"cancels":     cancels,
	"confirms":    confirms,
	"thanks":      thanks,
	"gripes":      gripes,
	"about us":    aboutUs,
	"about me":    aboutMe,
	"greets":      greets,
	"asks":        asks,
	"wants facts": wantsFacts,
	"orders act":  ordersAct,
	"orders work": ordersWork,
	"requests":    requests,
	"joined":      joined,
}
