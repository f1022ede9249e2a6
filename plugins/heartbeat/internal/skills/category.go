package skills

import (
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
)

const otherCategory = "other"

type category struct {
	name  string
	signs words.Pattern
}

// newCategory matches the English signs as whole words.
func newCategory(name, english, chinese string) category {
	return category{name: name, signs: words.NewPattern(`\b(?:` + english + `)\b|` + chinese)}
}

var categories = []category{
	newCategory("coding",
		`git\w*|code|coding|debug\w*|prs?|ci|repos?|python|node(?:\.js)?|prototypes?|refactor\w*|lint\w*|tests?|tmux|metric`,
		`代码|编程|调试|迭代`),
	newCategory("messaging",
		`e-?mails?|g?mail|imap|messages?|chats?|slack|discord|telegram|whatsapp|imessage|sms|posts?|dms?|twitter`,
		`邮件|消息|微信|飞书|钉钉`),
	newCategory("notes",
		`notes?|notion|obsidian|vaults?|wiki|memory|documents?|docs|pdfs?|markdown|lessons`,
		`笔记|文档|记忆`),
	newCategory("planning",
		`tasks?|to-?dos?|reminders?|calendar|trello|boards?|schedul\w+|jobs|workflows?`,
		`任务|日程|提醒|待办`),
	newCategory("media",
		`images?|videos?|audio|speech|tts|music|spotify|gifs?|memes?|diagrams?|photos?|transcri\w+|frames|spectrograms?`,
		`图片|视频|音频|语音|音乐`),
	newCategory("devices",
		`lights?|hue|sonos|speakers?|cameras?|bluos|pods?|devices?|android|ios|macos ui|smart home`,
		`设备|家居|摄像`),
	newCategory("web",
		`web|browser|search|urls?|rss|feeds?|weather|places|news|scrap\w+|orders?`,
		`网页|搜索|浏览器|天气|新闻`),
	newCategory("data",
		`sql|databases?|csv|spreadsheets?|sheets|charts?|analytics|stocks?|financ\w+`,
		`数据|表格|股票`),
	newCategory("agent",
		`openclaw|skills?|gateway|mcp|models?|agents?|sessions?|secrets?|security|persona`,
		`技能|智能体|模型`),
}

// categoryOf goes by words, since a SKILL.md has no field for it.
func categoryOf(skill api.Skill) string {
	text := words.Fold(searchText(skill))
	best := otherCategory
	mostSigns := 0
	for _, category := range categories {
		if count := len(category.signs().FindAllString(text, -1)); count > mostSigns {
			best = category.name
			mostSigns = count
		}
	}
	return best
}
