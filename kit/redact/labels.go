package redact

import (
	"strings"
)

// demand is what a label asks of its value. The more meanings a label has, the more it asks.
type demand int

const (
	noLabel  demand = iota
	anything        // A password can be any word.
	digits          // A PIN, or the number of a card or a passport.
	random          // A bare "key" or "token", which may also open a door or be a unit of text.
	lock            // A thing that a number opens, named in place of its code.
	login           // Logging in, which is done with a name as often as with a password.
)

// labels are in lower case and simplified characters.
var labels = []struct {
	demand demand
	names  []string
}{
	{anything, strings.Fields(`password passwd passphrase passcode pwd pw psk mnemonic apikey appsecret`)},
	{anything, strings.Fields(`密码 口令 授权码 助记词 私钥 密钥 秘钥 金钥 令牌 密保答案 暗号`)},
	{anything, strings.Fields(`pasword passwrd passowrd passward pswd p/w mima 密马 蜜码`)}, // As typed in haste, or heard.
	{anything, []string{"pass phrase", "pass word", "seed phrase", "seed words", "recovery phrase", "recovery words"}},
	{anything, []string{"secret phrase", "backup phrase", "security answer"}},
	{digits, strings.Fields(`pin puk cvv cvc cvv2 ssn passport combination combo`)},
	{digits, strings.Fields(`安全码 验证码 备用码 备份码 恢复码 恢复代码 备用代码 门禁码 开门码 解锁码 开锁码 激活码 注册码`)},
	{digits, strings.Fields(`身份证 护照 社保号 社保卡 驾照 驾驶证 通行证 卡号`)},
	{digits, []string{"social security", "national insurance", "card number", "id number", "id card"}},
	{digits, []string{"driver's licen", "drivers licen", "driving licen", "tax id"}},
	{random, strings.Fields(`key token secret pass code credential credentials seed sk ak pat auth cookie 凭证 凭据`)},
	// The classifier finds what these do in a short remark. In a longer text nothing else does.
	{lock, strings.Fields(`keypad lockbox padlock lock unlock unlocks safe alarm opens disarm`)},
	{lock, strings.Fields(`门禁 门锁 锁屏 解锁 保险柜 保险箱 密码锁 指纹锁 智能锁 车锁 开门 开锁 能开 打开`)},
	{login, []string{"log in", "login", "logs in", "sign in", "logon", "登录", "登陆", "wifi", "wi-fi"}},
}

// The kinds of key, token and code.
const (
	secretKinds = `api|access|secret|private|app|auth|licen[cs]e|product|activation|encryption|recovery|signing|stream|wifi|wpa2?` +
		`|network|bot|refresh|client|jwt|webhook`
	publicKinds = `public|pub|publishable|primary|foreign|cache|idempotency|citation|translation|i18n|lookup|sort|partition|host` +
		`|object|s3|redis|issue|project|jira|gpg|site|next|page|eos|bos|pad|max|unexpected|design|random|boarding|commit`
	lockKinds   = `door|gate|vault|safe|alarm|lock|lockbox|padlock|unlock|keypad|entry|garage|locker|building`
	accessKinds = `security|access|backup|recovery|verification|auth(?:ori[sz]ation)?|2fa|mfa|otp|activation`
)

// The word before a label of several meanings says which is meant.
var (
	secretKey   = lazy(`(?:` + secretKinds + `)[ _-]?$`)
	publicKey   = lazy(`(?:` + publicKinds + `)[ _-]?$`)
	lockCode    = lazy(`(?:` + lockKinds + `|` + accessKinds + `)[ _-]?$`)
	codeOfLock  = lazy(`^s? (?:for|to|on) (?:[\w']+ ){0,3}(?:door|gate|vault|safe|alarm|lock|lockbox|padlock|keypad|garage|locker)\b`)
	namesALogin = lazy(`(?:user(?:name)?|login|account|ssid|email|[账帐]号|用户名?)\W{1,4}(?:is )?[!-~]+\W{1,3}(?:and |with )?$`)
)

// label is one use of a label.
type label struct {
	span
	demand demand
}

func afterLabels(t text) (found []span) {
	for _, group := range labels {
		for _, name := range group.names {
			for from := 0; ; {
				at := strings.Index(t.lower[from:], name)
				if at < 0 {
					break
				}
				place := span{from + at, from + at + len(name)}
				from = place.end
				if l := t.labelAt(place, group.demand); l.demand != noLabel {
					found = append(found, t.secretsOf(l)...)
				}
			}
		}
	}
	return found
}

// labelAt reads a name in its place, where it may be a part of another word, or have another meaning.
func (t text) labelAt(place span, usual demand) label {
	name := t.lower[place.start:place.end]
	if otherMeaning().MatchString(t.before(place.start, 24) + name) {
		return label{}
	}
	if !isLetter(name[0]) {
		return label{place, usual}
	}
	switch rest := t.after(place.end, 2); {
	case strings.HasSuffix(name, "licen"):
		place.end += len(rest)
	case strings.HasPrefix(rest, "s") && (name == "code" || name == "password"):
		place.end++
	}
	if !t.isWhole(place) || name == "pin" && t.isVerb(place) {
		return label{}
	}
	if usual != random {
		return label{place, usual}
	}
	lead := t.before(place.start, 24)
	switch {
	case name == "code" && (lockCode().MatchString(lead) || codeOfLock().MatchString(t.after(place.end, 60))):
		return label{place, digits}
	case name == "code", name == "pass" && t.isVerdict(place), publicKey().MatchString(lead):
		return label{}
	case name == "pass" && (strings.HasSuffix(lead, "_") || namesALogin().MatchString(t.before(place.start, 80))):
		return label{place, anything}
	case secretKey().MatchString(lead):
		return label{place, anything}
	}
	return label{place, random}
}

// isVerdict finds the PASS with which a test runner opens a line.
func (t text) isVerdict(place span) bool {
	return isUpper(t.even[place.start+1]) && opensLine().MatchString(t.before(place.start, 16)) && !strings.HasPrefix(t.after(place.end, 1), "=")
}

// otherMeaning is 密码 as the key to success, and 口令 as a slogan to call out.
var otherMeaning = lazy(`(?:(?:流量|财富|成功|长寿|快乐|幸福|健康|减肥|爆款|基因|遗传)的?密码|(?:抽奖|红包|活动|直播间)口令)$`)

// isVerb finds the label in "pin the image to 20250314".
func (t text) isVerb(place span) bool {
	return leadsToVerb().MatchString(t.before(place.start, 16)) && takesObject().MatchString(t.after(place.end, 12))
}

var (
	leadsToVerb = lazy(`(?:\A|[\n.,:;-] ?|\b(?:to|please|we|i|you|should|must|always|and|then) )\z`)
	takesObject = lazy(`^ (?:the|an?|it|them|this|that|your|our|all|every|each) `)
)

var opensLine = lazy(`(?:\A|\n)[^\pL\pN]*\z`)

// isWhole allows a name to end a longer one, as in PGPASSWORD, botToken and dbpassword.
func (t text) isWhole(place span) bool {
	if place.end < len(t.even) && isLetter(t.even[place.end]) {
		return false
	}
	if place.start == 0 || !isLetter(t.even[place.start-1]) {
		return true
	}
	const unmistakable = len("token")
	return place.end-place.start >= unmistakable || isLower(t.even[place.start-1]) && isUpper(t.even[place.start])
}

func (t text) secretsOf(l label) []span {
	if l.demand == lock || l.demand == login {
		return t.valuesNear(l)
	}
	if secret, ok := t.valueAfter(l); ok {
		return []span{secret}
	}
	if secret, ok := t.valueBefore(l); ok {
		return []span{secret}
	}
	return t.valuesNear(l)
}
