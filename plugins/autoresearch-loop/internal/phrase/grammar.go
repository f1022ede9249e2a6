package phrase

import (
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// The parts of the patterns, which are for folded text.
const (
	polite  = `(?:(?:请你?|麻烦你?|帮我|给我|现在|马上|立刻|立即|先|快|好的?|那就?|please|can you|could you|now|ok|okay)[\s,]*)*`
	zhLoop  = `(?:自动迭代|自动循环|迭代)`
	enLoop  = `(?:the )?auto-?research(?: loop| run)?`
	anyLoop = `(?:` + zhLoop + `|` + enLoop + `)`

	startWords = `(?:开始|启动|start |run )?(?:自动迭代|自动循环|跑起来[,\s]?别停|/?auto-?research\b(?: on\b)?)`

	zhStopFirst = `(?:停止|停下|停掉|停一下|关掉|关闭|结束|终止|中止|取消|暂停|别再?|不要再?|不用再?)\s*` + anyLoop
	zhStopLast  = `把?\s*` + anyLoop + `\s*[先给]?(?:停止|停下来?|停掉|关掉|取消|停)`
	enStop      = `(?:stop|cancel|end|halt|abort|kill) (?:` + enLoop + `|iterating)|/?` + enLoop + `:? stop`
	stopWords   = `(?:` + zhStopFirst + `|` + zhStopLast + `|` + enStop + `)`

	statusWords = `(?:(?:查看|看看|看下)?` + zhLoop + `的?(?:状态|进度|进展|结果|怎么样了?)|/?` + enLoop + `:? (?:status|summary))`
	applyWords  = `(?:(?:应用|合并|合入)` + zhLoop + `的?(?:结果)?|apply ` + enLoop + `(?: results?)?|/?` + enLoop + `:? apply)`

	runID  = `\s*(l_[a-z0-9]+)?[\s,]*(?:吧|了|一下|please|now)?`
	anyEnd = `[\s.!。~?]*$`
	// firmEnd has no question mark, since "apply it?" must not change the user's files.
	firmEnd = `[\s.!。~]*$`

	folder      = `("[^"]+"|(?:~|[a-z]:)?[/\\][^\s,;。]*)`
	afterFolder = `\s*(?:仓库|目录|项目)?(?:里|中|下)?`
	leadingRepo = `(?:在|in )\s*` + folder + afterFolder + `[\s,]*`
)

// Gate gives the phrases that the host matches before it wakes the plugin. Each is only how such a message opens,
// in the same words as the grammar, so the gate lets through all that Parse takes and Parse still decides.
func Gate() []sdk.Phrase {
	return []sdk.Phrase{
		{Intent: Stop, Pattern: `^` + polite + stopWords},
		{Intent: Status, Pattern: `^` + polite + statusWords},
		{Intent: Apply, Pattern: `^` + polite + applyWords},
		{Intent: Start, Pattern: `^(?:` + leadingRepo + `)?` + polite + startWords},
	}
}

// controls are the whole messages that act on a run. Their group is its id.
var controls = []struct {
	intent  string
	pattern words.Pattern
}{
	{Stop, words.NewPattern(`^` + polite + stopWords + runID + anyEnd)},
	{Status, words.NewPattern(`^` + polite + statusWords + runID + anyEnd)},
	{Apply, words.NewPattern(`^` + polite + applyWords + runID + firmEnd)},
}

const (
	numeral   = `[\d一二两三四五六七八九十百]+`
	skipWords = `(?:but |但是?)?(?:--skip|skip(?:ping)?|without|except|跳过|不要|去掉|除了)`
	oneKeep   = `(?:attempts? |iterations? |第)?\s*#?` + numeral + `\s*(?:次尝试|次|个|轮)?`
)

var (
	// skipping is an apply without some keeps. Its groups are the id and the list.
	skipping = words.NewPattern(`^` + polite + applyWords + `\s*(l_[a-z0-9]+)?[\s,:]*` +
		`(` + skipWords + `\s*` + oneKeep + `(?:[\s,、]*(?:and |和|与|--skip)?\s*` + oneKeep + `)*)` + firmEnd)
	attemptNumber = words.NewPattern(numeral)
	ideaLabel     = words.NewPattern(`^(?:idea|想法)\s*:\s*`)
)

// How a start opens.
var (
	repoFirst = words.NewPattern(`^` + leadingRepo)
	starting  = words.NewPattern(`^` + polite + startWords + `(?:一下|下\s)?[\s:,!]*`)
)

const (
	zhComplaint = `^(?:太|好[慢卡贵]|真|又|总是|老是|一直|昨|刚才|上次|失败了|出错|报错|挂了|卡住|没有?[用效反])`
	enComplaint = `^(?:\w+[^e]ed|broke|took|ran|made|got|went|kept|left|ate|said|never|just|still|always|\w+n't|fails|breaks|crashes|sucks)\b`
	zhRemark    = `是|的|了|吗|呢|这个|那个|功能|模式|会|能|可以|怎么|如何|有|和|跟|为什么|到底|不|好像|已经|还|播放`
	enRemark    = `(?:is|was|does|did|has|can|seems|looks|sounds|keeps|vs|and|or|by|loop is)\b`
)

// How a sentence goes on when the start words are its subject, and no order.
var (
	// complaining is about a loop that was, and asks for none.
	complaining = words.NewPattern(zhComplaint + `|` + enComplaint)
	// remarking may also open a goal, if that is set off from the start words.
	remarking = words.NewPattern(`^(?:` + zhRemark + `|[.!。]|` + enRemark + `)`)
	// describing says what a loop is or has, and opens no goal even then.
	describing = words.NewPattern(`^(?:是|的|功能)`)
)

const (
	zhLimit = `(?:最多|至多|不超过|上限)(?:迭代|尝试|跑|试)?\s*([\d一二两三四五六七八九十百]+)\s*(?:次|轮)`
	enLimit = `\b(?:at most|up to|max(?:imum)?|for) (\d+) (?:iterations|attempts|rounds|tries)`

	atMost     = `(?:最多|至多|不超过|上限|\b(?:at most|up to|max(?:imum)?) )`
	runsLimit  = atMost + `(?:(?:运行|验证)\s*(` + numeral + `)\s*次|\s*(` + numeral + `)\s*(?:次(?:运行|验证)|(?:verify )?runs\b))`
	inParallel = `(?:并行|同时跑)\s*(` + numeral + `)\s*(?:个|路)|\b(\d+) (?:in parallel|at a time)\b`

	zhInRepo = `在\s*` + folder + afterFolder
	enInRepo = `(?:^|[\s,])(?:in|repo:?|repository:?)\s+` + folder
	zhRepoIs = `(?:仓库|项目|目录)(?:是|在|:)?\s*` + folder

	enJoiner = `(?:and )?(?:verify|verified|check|checked|measured?)(?: it)? (?:with|by|using)|with|using|use|via|until`
	zhJoiner = `用|运行|跑|验证命令是?|验证`
)

// The parts of a start.
var (
	backticked = words.NewPattern("(?s)```(?:\\w+\\n)?(.+?)```|`([^`]+)`")
	flag       = words.NewPattern(`(?:^|\s)(?:--|—)([a-z][\w-]*)(?:(?:=|\s+)("[^"]*"|'[^']*'|\S+))?`)
	limit      = words.NewPattern(`[\s,;(]*(?:` + zhLimit + `|` + enLimit + `)\)?`)
	runs       = words.NewPattern(`[\s,;(]*` + runsLimit + `\)?`)
	lanes      = words.NewPattern(`[\s,;(]*(?:` + inParallel + `)\)?`)
	repository = words.NewPattern(`(?:` + zhInRepo + `|` + enInRepo + `|` + zhRepoIs + `)`)
	changeDir  = words.NewPattern(`^cd\s+` + folder + `\s*&&\s*`)
	goalStart  = words.NewPattern(`^(?:目标(?:是|:)|goal:|to )?[\s,;:]*`)
	// joiner is what led from the goal to the command.
	joiner = words.NewPattern(`(?:[\s,;:?.]+(?:` + enJoiner + `|` + zhJoiner + `))?[\s,;:。?]*$`)
)
