package runner

import "ganglion/kit/text/words"

// The signs of a wall: something that only the owner can get past.
const (
	refusedByHTTP = `(?:\bhttp(?:/[\d.]+)?|\bstatus(?: code)?|\berror|\bcode|\breturned)[\s:="]*40[13]\b` +
		`|\b40[13]\b[\s:(-]*(?:client error|forbidden|unauthori[sz]ed)`
	asksForHuman = `\b(?:re|h)?captchas?\b|cloudflare challenge|verify (?:that )?you are (?:a )?human`
	asksForLogin = `\b(?:log ?in|sign[ -]?in|authentication) (?:is )?required|please (?:log ?in|sign[ -]?in)|not logged in` +
		`|(?:session|token) (?:has |is )?expired|auth login`
	lacksKey = `(?:missing|invalid|no|incorrect) (?:\w+ )?(?:api[ _-]?key|credentials|access token)` +
		`|(?:key|token|secret)['"]? (?:environment variable )?(?:is )?(?:not set|missing|required|not found|unset)` +
		`|keyerror: '\w*(?:key|token)'|(?:key|token|secret): (?:unbound variable|parameter (?:null or )?not set)`
	chineseWall = `验证码|人机验证|请先?登录|需要登录|未登录|登录已?(?:过期|失效)|无权访问` +
		`|(?:缺少|未设置|未配置|无效的?)\s*(?:api\s*)?(?:密钥|key|token)`
)

// The parts of a test report, whose words say nothing of what stopped the run.
const (
	testLine = `^\s*(?:(?:failed|passed|error)\s+\S+(?:::|\.py\b)|--- (?:fail|pass|skip):|=== run|(?:not )?ok \d` +
		`|(?:fail|pass)\s+\S*[/.]|[✓✔✕✗✖●]|(?:e\s+|>\s+)?assert|file ".*", line \d).*$`
	testName    = `\S+::\S+`
	captchaFile = `\S*captcha\S*\.(?:py|go|[jt]sx?|rb|rs|java|php)\b`
)

var (
	wall       = words.NewPattern(refusedByHTTP + `|` + asksForHuman + `|` + asksForLogin + `|` + lacksKey + `|` + chineseWall)
	testReport = words.NewPattern(`(?m)` + testLine + `|` + testName + `|` + captchaFile)
)

// wallIn gives the words with which an output asks for a login, a key or a permission, or "".
func wallIn(output string) string {
	return wall().FindString(testReport().ReplaceAllString(words.Fold(output), ""))
}
