package checklist

import (
	"slices"
	"strings"
	"unicode"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/plugins/heartbeat/internal/timing"
)

// A word that these lists lack costs the owner a question. One that could mean "not now" or "not mine" must stay out of them:
// a season, a holiday, a plan, a person, a possessive.
const (
	listWords = `heartbeat|md|(?:check)?list|check|task|job|chore|routine|reminder|schedule|scheduled|recurring|regular|periodic|standing|fixed` +
		`|active|current|live|ongoing|cron|round|duty|duties|every|each|do|run|the|these|following|my|and|other|misc|general`
	topicWords = `work|office|admin|business|shop|store|order|client|customer|supplier|staff|team|sale|marketing|social|media|content|stock|inventory` +
		`|money|finance|bill|billing|invoice|invoicing|account|accounting|bookkeeping|budget|market|trading|portfolio` +
		`|e?mail|inbox|message|calendar|meeting|news|weather|report|reporting|review|brief|briefing|digest|summary|research|alert|monitor|monitoring` +
		`|home|house|household|family|kid|pet|garden|meal|food|shopping|personal|life|health|fitness|medication|med|school|study|learning|reading` +
		`|server|system|site|service|backup|security|network|database|infra|infrastructure|ops|dev|code|repo|project|maintenance|cleanup|housekeeping`
	chineseListWords  = `心跳|清单|列表|计划任务|任务|事项|作业|检查|巡检|提醒|定时|定期|例行|日常|常规|固定|周期性?|当前|现在|进行中|执行|[要在]做的事?|我的|其他|其它|杂项|[和与及类]`
	chineseTopicWords = `工作|办公|行政|业务|经营|运营|门店|店铺|店务|订单|客户|客人|客服|售后|供应商|员工|团队|销售|营销|推广|内容|库存|仓库|进货|采购|发货|出货|物流` +
		`|财务|账[单务]?|对账|记账|收款|发票|理财|投资|股票|基金|行情|盯盘|数据` +
		`|邮件|邮箱|消息|日程|会议|新闻|资讯|天气|报告|汇报|[日周月早晚简]报|复盘|总结|告警|监控|推送` +
		`|家里|家庭|家务|孩子|宠物|饮食|个人|生活|健康|运动|用药|吃药|学校|学习|阅读` +
		`|服务器|系统|网站|服务|备份|安全|网络|数据库|运维|开发|代码|项目|维护|清理|管理|相关`
)

var (
	topic     = words.NewPattern(`\b(?:` + listWords + `|` + topicWords + `)s?\b|` + chineseListWords + `|` + chineseTopicWords)
	namesList = words.NewPattern(`heartbeat|checklist|心跳|清单`)
	// tellsState has the grammar that makes more of a heading than a name: "On ice", 去年的.
	tellsState = words.NewPattern(`^(?:on|in|at|for|from|under|out|to|before|after|when|if)\b|的$`)
	qualified  = words.NewPattern(`[)】]$`)
)

// isOnlyTopic reports text that says nothing but what its jobs are about, and when they recur.
func isOnlyTopic(text string) bool {
	if len(text) > longestSentence || stopSign.In(text) {
		return false
	}
	rest := words.Fold(tidy(text))
	if schedule.Exact(text) == nil || schedule.Exact(rest) == nil {
		return true
	}
	for _, p := range slices.Backward(timing.Find(rest, anyDay)) {
		if p.Only(timing.Repeating|timing.Clock|timing.Part) || schedule.Exact(rest[p.From:p.To]) == nil {
			rest = rest[:p.From] + " " + rest[p.To:]
		}
	}
	return !strings.ContainsFunc(topic().ReplaceAllString(rest, " "), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// SaysOnlyTopics reports lines that cannot put a job off, so that nobody need read them.
func SaysOnlyTopics(text string) bool { return firstUnknown(strings.Split(text, "\n")) == "" }

// firstUnknown gives the first line that says more than that.
func firstUnknown(lines []string) string {
	at := slices.IndexFunc(lines, func(line string) bool { return !isOnlyTopic(line) })
	if at < 0 {
		return ""
	}
	return lines[at]
}

// isOnlyName is for the file's title, which may be any name, since the owner asked for this very file.
func isOnlyName(title string) bool {
	folded := words.Fold(tidy(title))
	return !isPutOff(folded) && (namesList.In(folded) || !qualified.In(folded) && !tellsState.In(folded) && !denies.In(folded))
}
