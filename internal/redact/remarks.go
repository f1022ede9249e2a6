package redact

import (
	"strings"

	"ganglion/internal/speech"
	"ganglion/internal/words"
)

// People often give a secret with no label, and say what it does. So in a short remark each token that could be one
// is judged by the whole remark. In a long text, such as a log, words and numbers meet by chance.

const longestRemark, mostLines = 360, 4

const (
	guarded = `\b(?:doors?|gates?|\w*lock(?:box)?s?|safe|alarm|keypad|key ?box|garage|(?:debit|bank|credit) card|atm|suitcase|voicemail|sim|screen ?time|parental|intercom|shed|override)\b` +
		`|[门锁]|钥匙[盒箱]|保险[柜箱]|行李箱|密码箱|取款|取钱|报警器|安防|青少年模式|家长(?:模式|控制)`
	gettingIn = `\b(?:(?:get|gets|getting|let \w+|lets \w+|buzz \w+|log|logs|sign|signs) (?:back )?in(?:to)?|login|opens?|unlocks?|disarms?|decrypts?|unzips?|connects?|joins?)\b` +
		`|[就能可才以]开|[打解]开|开[门锁机箱]|进[门去楼]|[就能]进|解[锁压密]|登[录陆上,]|连[上接]|撤防|付[款钱]|支付|转账|刷卡`
	// giving stands just before a value that is being given.
	giving = `(?:\b(?:is|are|it's|its|now|was|with|using|uses?|takes|needs|set (?:to|at)|changed (?:it )?to|to)|[是为用加成到了:=→]|<-)[ #*:,"'“「]*$`
)

var (
	namesGuarded = lazy(guarded)
	namesEntry   = lazy(gettingIn)
	gives        = lazy(giving)
	typesIn      = lazy(`(?:\b(?:(?:punch|key|tap|put|type)(?:e?s|ed|ing)?(?: it)? in|punch|enter|press|type|dial (?:it )?to)|[输键填]入?|[按摁敲]下?|[拨转调]到?)(?: the| code)*[ #*:,"'“「]*$`)
	namesLength  = lazy(`([3468三四六八]|three|four|six|eight)[ -]?(?:位|个数|digits?|numbers)`)
	namesLogin   = lazy(`\b(?:pass|pw|mm|creds|wi-?fi|hotspot|router|vpn|admin|root|master|account|user(?:name)?)\b|@[\w-]+\.\w|密|无线|热点|路由器|[账帐][号户]|后台`)
	namesRescue  = lazy(`\b(?:recovery|backup|rescue|emergency|scratch|one[- ]time|2fa|mfa|two[- ](?:factor|step)|lose my phone|locked out)\b|恢复|备用|备份|应急|救援|两步|二次验证`)
	namesKey     = lazy(`\b(?:private|secret|api|wallet)\b.*\bkey|token|[私密秘]钥|令牌`)
	namesCode    = lazy(`(?:([a-z']+) )?\bcodes?\b`)
	namesPlace   = lazy(`\b(?:ent(?:er|ry|rance)|house|flat|apartment|building|office|room|cabin|gym|lift|elevator|manager|admin|override|phone|tablet|laptop|i[pP]ad)\b`)
	namesPerson  = lazy(`\b(?:social|ssn|sin|national id)\b|证件?号`)

	// ofOther says what else a number or a token is, with a few words between.
	ofOther = lazy(`(?:\b(?:number|no\.|model|serial|part|sku|ref(?:erence)?|case|policy|booking|confirmation|tracking|invoice|price|quote|charged?|port|address|ssid|name|network|version|firmware|returns?|error)\b[^,.;]{0,24}` +
		`|(?:(?:\A|[^小大账帐])号码?|型号|货号|门牌|地址|电话|价|费|金额|限额|余额|版本|固件|名字|名称|端口|返回|报错|错误|[故障]码|代码|邮编|取件码)[^,。;密加]{0,12}|\d[ -]|(?:在|\b(?:at|on|in)) ?)$`)
	setAt        = lazy(`(?:set at|pens on) $`)
	inCodeGroups = lazy(`^[A-Za-z0-9]{4,6}(?:-[A-Za-z0-9]{4,6})+$`)
	socialNumber = lazy(`^\d{3}-\d\d-\d{4}$`)
	shortCode    = lazy(`^[#*]?[A-D]?\d{3,8}[#*X-Z]?$`)
)

// codeCues spare most texts the patterns: one is in any text that names a guarded thing, a code or its length.
var codeCues = strings.Fields(`lock door gate safe alarm key garage card atm suitcase voicemail sim screen parental intercom shed override code digit numbers
	门 锁 钥匙 保险 箱 柜 取款 取钱 报警 安防 青少年 家长 位 个数`)

const publicCodes = "zip postal post area country dialing dialling promo promotional discount coupon voucher referral invite error exit status response return fault diagnostic http " +
	"paint color colour product item part model course class tax sort swift bank branch billing project cost tariff hs stock ticker booking confirmation reservation tracking pickup room meeting dress source of"

func inRemark(t text) (found []span) {
	if len(t.lower) > longestRemark || strings.Count(t.lower, "\n") >= mostLines || count(t.ascii, isDigit) == 0 {
		return nil
	}
	for word := range runs(t.ascii, func(b byte) bool { return b > ' ' && strings.IndexByte("\"',():;`", b) < 0 }) {
		token := t.trim(word, ".?")
		value := t.even[token.start:token.end]
		if len(value) < 3 || count(value, isDigit) == 0 || !isLiteral(value) || termOfArt().MatchString(value) {
			continue
		}
		if isStrongPassword(value) && !t.isOfOther(token) || t.isGivenCode(token) || t.isGivenPassword(token) || t.isOtherwiseGiven(token) {
			found = append(found, token)
		}
	}
	return append(found, t.dialled()...)
}

var (
	turns     = lazy(`\b\d\d?(?:(?: (?:left|right),? |[左右])\d\d?){2,3}\b|` + `\b\d\d?(?:[ -]\d\d?){2,5}\b`)
	namesDial = lazy(`\b(?:safe|\w*lock(?:box|er)?|key ?box)\b|锁|保险[柜箱]|钥匙[盒箱]|行李箱|柜`)
)

// dialled finds the combination of a safe, which is given as its turns.
func (t text) dialled() (found []span) {
	if !containsAny(t.lower, codeCues) || !namesDial().MatchString(t.lower) {
		return nil
	}
	for _, match := range turns().FindAllStringIndex(t.lower, -1) {
		lead := t.before(match[0], 48)
		if (gives().MatchString(lead) || typesIn().MatchString(lead) || containsAny(t.lower, []string{"safe", "保险"})) && !t.isOfOther(span{match[0], match[1]}) {
			found = append(found, span{match[0], match[1]})
		}
	}
	return found
}

// isStrongPassword finds what a site's rules make people write, which is nothing else: both cases, a digit, and a sign inside or after.
func isStrongPassword(value string) bool {
	const shortest, longest = 8, 24
	hasAll := count(value, isUpper) > 0 && count(value, isLower) > 0 && count(value, isDigit) > 0 && strings.ContainsAny(value, "!@#$&*") && !isExclaimed().MatchString(value)
	return hasAll && len(value) >= shortest && len(value) <= longest && isAlnum(value[0]) && !strings.ContainsAny(value, "./\\=[]{}<>+-|")
}

func (t text) isOfOther(token span) bool {
	if typesIn().MatchString(t.before(token.start, 48)) || setAt().MatchString(t.before(token.start, 8)) {
		return false
	}
	return namesOther().MatchString(t.before(token.start, 32)) || ofOther().MatchString(t.before(token.start, 48))
}

func (t text) isGivenCode(token span) bool {
	value, lead, rest := t.even[token.start:token.end], t.before(token.start, 48), t.after(token.end, 24)
	digits := count(value, isDigit)
	if !shortCode().MatchString(value) || !containsAny(t.lower, codeCues) && !typesIn().MatchString(t.before(token.start, 24)) {
		return false
	}
	if digits < 6 && (speech.IsMeasure(t.after(token.start, 40)) || counts().MatchString(rest)) || goesOn().MatchString(rest) {
		return false
	}
	isGuarded, isEntry, isGiven := namesGuarded().MatchString(t.lower), namesEntry().MatchString(t.lower), gives().MatchString(lead)
	// A locker's number mostly says which locker it is.
	isGuarded = isGuarded || (isEntry || typesIn().MatchString(lead)) && containsAny(t.lower, []string{"locker", "柜"})
	length := namesLength().FindStringSubmatch(t.lower)
	switch {
	case length != nil && int(words.Number(length[1])) == digits && (isGuarded || isEntry || isGiven && !t.isOfOther(token)):
		return !namesOther().MatchString(lead)
	case typesIn().MatchString(lead):
		return isGuarded || isEntry
	case digits == 3 && !lockIs().MatchString(lead) || year().MatchString(value) || t.isOfOther(token):
		return false
	}
	return isGuarded && (isGiven || isEntry || t.isBesideLock(token)) || isGiven && t.namesPrivateCode()
}

// isBesideLock holds for a number in a clause with a thing that locks.
func (t text) isBesideLock(token span) bool {
	return lockBefore().MatchString(t.before(token.start, 48)) || lockAfter().MatchString(t.after(token.end, 48))
}

var (
	lockBefore = lazy(`(?:\b(?:door|gate|padlock|lockbox|keypad|safe|alarm|garage)|[大院房后前]门|单元门|门禁|锁屏?|保险[柜箱])[\p{Han} :]{0,6}$`)
	lockAfter  = lazy(`^ (?:[a-z]+ ){0,5}(?:door|gate|padlock|lockbox|keypad|safe|alarm|garage)\b`)
)

var lockIs = lazy(`(?:lock|锁)(?: is|是|为)[ :]*$`)

// goesOn shows a number to be the start of a longer one, a time or a place.
var goesOn = lazy(`^(?:[ :-]\d|号|单元|层|路)`)

// namesPrivateCode takes a code for private unless its kind is known to be public, since there is no end to the things that have one.
func (t text) namesPrivateCode() bool {
	match := namesCode().FindStringSubmatch(t.lower)
	return match != nil && !words.Among(publicCodes, match[1]) && (!strings.Contains(t.lower, "code for ") || namesPlace().MatchString(t.lower))
}

func (t text) isGivenPassword(token span) bool {
	value, lead := t.even[token.start:token.end], t.before(token.start, 48)
	if len(value) < 7 || count(value, isLetter) < 2 {
		return false
	}
	isEntered := typesIn().MatchString(lead) || namesEntry().MatchString(t.lower) && gives().MatchString(lead)
	mixesCase := count(value, isUpper) > 0 && count(value, isLower) > 0
	isShaped := looksLikePassword(strings.ReplaceAll(value, "_", "")) || mixesCase && gives().MatchString(lead) && looksLikePassword(strings.ReplaceAll(value, "-", "")) || isEntered && count(value, isAlnum) == len(value) && count(value, isDigit) >= 3
	if !isShaped || isHex(value) || ticket().MatchString(value) || strings.HasPrefix(t.after(token.end, 1), "(") || t.isOfOther(token) {
		return false
	}
	hasLabel := strings.Contains(t.lower, "密码") || strings.Contains(t.lower, "password")
	isBesideLogin := !strings.Contains(t.even, "PASS:") && namesLogin().MatchString(t.before(token.start, 80)) && (gives().MatchString(lead) || opensValue().MatchString(lead)) || pointsBack().MatchString(t.after(token.end, 40))
	return isEntered && (namesEntry().MatchString(t.lower) || namesLogin().MatchString(t.lower)) || isBesideLogin || hasLabel && gives().MatchString(lead)
}

var (
	opensValue  = lazy(`(?:\bpass|密|@[\w.-]+(?: ?[,/|]| and)?) ?$`)
	isExclaimed = lazy(`^[A-Za-z]+\d{1,2}!+$`)
	ticket      = lazy(`^[A-Z]+-\d+$`)
	pointsBack  = lazy(`^ ?(?:<-|←|=|-+|is)[^,.]{0,30}\bpass\b`)
)

func isHex(value string) bool {
	return strings.Trim(strings.TrimPrefix(value, "0x"), "0123456789abcdef") == ""
}

// isOtherwiseGiven finds the shapes that need only their subject: a recovery code, a person's number, a long key.
func (t text) isOtherwiseGiven(token span) bool {
	const shortestKey = 32
	value := t.even[token.start:token.end]
	switch {
	case len(value) < 8 || namesOther().MatchString(t.before(token.start, 32)):
		return false
	case socialNumber().MatchString(value), count(value, isDigit) == len(value) && namesPerson().MatchString(t.before(token.start, 32)):
		return namesPerson().MatchString(t.lower)
	case inCodeGroups().MatchString(value):
		isLong := strings.Count(value, "-") >= 3
		return namesRescue().MatchString(t.lower) && !isJoinedWords(value) && (count(value, isLetter) > 0 || isLong) && !t.isOfOther(token)
	}
	return len(value) >= shortestKey && count(value, isAlnum) == len(value) && looksRandom(value) && namesKey().MatchString(t.lower[:token.start])
}
