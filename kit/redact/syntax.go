package redact

import (
	"regexp"
	"strings"
)

// A rule finds a secret by its place in a command, an address or a header. Its first group is the secret.
type rule struct {
	// cues spare most texts the pattern: one of each list, in lower case, is in any text that it matches.
	cues    [][]string
	pattern func() *regexp.Regexp
	accept  func(value string) bool
}

func newRule(cues, pattern string, accept func(string) bool) rule {
	var lists [][]string
	for list := range strings.SplitSeq(cues, "&") {
		lists = append(lists, strings.Split(list, "|"))
	}
	return rule{lists, lazy(pattern), accept}
}

const (
	secretName = `(?:pass(?:word|wd|phrase|code)?|pwd|secret(?:[_.-]?(?:access[_.-]?)?key)?|token|` + namedKey + `|credentials?)`
	namedKey   = `(?:api|access|private|app|auth|license|master|encrypt(?:ion)?)[_.-]?key`
	nameCues   = "pass|pwd|secret|token|key|credential"
	// argument is one word of a command.
	argument = `("[^"\n]+"|'[^'\n]+'|[!#-&(-~][!-~]*)`
	// sameCommand is bounded, so that a long line is not read again from each start.
	sameCommand = `[^\n|;]{0,300}?`
	pathToken   = `([\w-]{16,})`
)

// The parts of the longer rules.
const (
	setCommand     = `(?:(?:config(?:ure)?|conf|env|secrets?|variables?|vars?) +set|setx|setenv|set +-\w+)`
	anyOptions     = `(?: +-[\w-]+)*`
	valueOption    = `(?:(?:--body|--value|-b) +)?`
	passwordReader = `(?:password-stdin|passwd|sudo -S|with-token)`
	passwordFile   = `\S*(?:pgpass|netrc)`
	loginWord      = `(?:log[io]n|cred\w*|account|wifi|ssh|[账帐][号密]|登录|后台)`
)

var rules = []rule{
	newRule("private", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z))`, always),

	newRule("bearer", `(?i)\bbearer +([\w.~+/=-]{6,})`, isBearerToken),
	newRule("authorization", `(?i)authorization["']?\s*[:=]\s*["']?(?:basic|bearer|token|bot) +([\w.~+/=-]+)`, isLiteral),
	newRule("authorization", `(?i)authorization["']?\s*[:=]\s*["']?([\w.~+/=-]{12,})`, looksRandom),
	newRule("cookie", `(?i)\bcookie: *([^\n"']*=[^\n"']+)`, always),
	newRule("sess", `(?i)sess(?:ion)?_?(?:id|data)?=([\w%.+/*-]{12,})`, looksRandom),

	newRule("://", `://[^\s/:@]*:([^\s/]+)@`, isLiteral),
	newRule("://", `://([\w-]{20,})@`, looksRandom),
	newRule("@tcp(", `\w:(\S+)@tcp\(`, isLiteral),
	newRule("?&=", `(?i)[?&](?:\w*key|sig(?:n|nature)?|auth|ak|sk|x-amz-signature)=([\w%.~+/-]{12,})`, looksRandom),
	newRule("?&=", `(?i)[?&](?:app_?(?:id|code)|code|ticket)=([\w%.~+/-]{24,})`, looksRandom),
	newRule("hook", `(?i)https?://[!-~]*?hook[!-~]*?/`+pathToken+`(?:/(?:send|trigger)?)?(?:[^\w/-]|\z)`, looksRandom),
	newRule("day.app|hc-ping|ifttt|ftqq|/push/", `(?:day\.app|hc-ping\.com|/with/key|ftqq\.com|/api/push)/`+pathToken, looksRandom),
	newRule("infura|alchemy", `(?:infura\.io|alchemy(?:api)?\.\w+)/v\d/`+pathToken, looksRandom),
	newRule("altak-", `(bce-v3/ALTAK-[\w/]{20,})`, always),
	newRule(":aa", `\d{8,10}:(AA[\w-]{30,})`, always),

	newRule("-&"+nameCues, `(?i)(?:^|\s)--?(?:[\w-]*[-_]|store|key|require|new)?`+secretName+` +`+argument, isLiteral),
	newRule("set|export|requirepass&"+nameCues,
		`(?i)\b`+setCommand+anyOptions+` +["']?[!-~]*?`+secretName+`["']? +`+valueOption+argument, isLiteral),
	newRule("config&"+nameCues, `(?i)\bconfig(?: +--[\w-]+)* +[\w-]+\.[!-~]*?`+secretName+` +`+argument, isLiteral),
	newRule("curl", `curl `+sameCommand+`(?:-u|--user)[ =]?["']?[^\s:]+:([^\s"']+)`, isLiteral),
	newRule("mysql|mariadb|7z", `(?:mysql\w*|mariadb|7za?) (?:`+sameCommand+` )?-p`+argument, isLiteral),
	newRule("sshpass", `sshpass +-p ?`+argument, isLiteral),
	newRule("redis-cli", `redis-cli `+sameCommand+`-a +`+argument, isLiteral),
	newRule("login|mongo", `\b(?:login|mongo(?:sh|dump|restore)?) `+sameCommand+`-p +`+argument, isLiteral),
	newRule("zip|sqlcmd|mosquitto", `(?:zip|sqlcmd|mosquitto_\w+) `+sameCommand+`-P +`+argument, isLiteral),
	newRule("htpasswd", `htpasswd +-\w*b\w* +\S+ +\S+ +`+argument, isLiteral),
	newRule("identified", `(?i)identified (?:with \w+ )?by +`+argument, isLiteral),
	newRule("echo|printf&passw|pgpass|netrc|sudo -s|with-token",
		`(?:echo|printf)(?: -n| '?"?%s\S*)? +`+argument+` *(?:\|`+sameCommand+passwordReader+`|>>? *`+passwordFile+`)`, isLiteral),

	// A name and its password, as in "router login admin / hunter22".
	newRule("/&login|logon|cred|account|wifi|账号|帐号|账密|登录|后台|ssh",
		`(?i)`+loginWord+`[^\n]{0,40}?(?:[\s:]|\p{Han})[\w.@-]{1,32} ?/ ?([!-.0-~]{6,24})(?:[^!-~]|\z)`, isSecondOfPair),
}

func always(string) bool { return true }

func isBearerToken(value string) bool {
	return isLiteral(value) && (isUnusual(value) || len(value) >= 14)
}

func isSecondOfPair(value string) bool {
	return isLiteral(value) && count(value, isDigit) > 1 && !strings.ContainsAny(value, ".-") || looksLikePassword(value)
}

func inSyntax(t text) (found []span) {
	for _, rule := range rules {
		if !rule.isCued(t.lower) {
			continue
		}
		for _, match := range rule.pattern().FindAllStringSubmatchIndex(t.even, -1) {
			secret := span{match[2], match[3]}
			if rule.accept(t.even[secret.start:secret.end]) {
				found = append(found, t.unquoted(secret))
			}
		}
	}
	return found
}

func (r rule) isCued(lower string) bool {
	for _, list := range r.cues {
		if !containsAny(lower, list) {
			return false
		}
	}
	return true
}

// unquoted leaves an argument's quotes outside its span, and the mark that ends its command.
func (t text) unquoted(s span) span {
	if first := t.even[s.start]; first == '"' || first == '\'' {
		return t.trim(span{s.start + 1, s.end}, string(first))
	}
	return t.trim(s, ";`\"',")
}
