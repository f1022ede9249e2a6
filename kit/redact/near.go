package redact

import (
	"strings"

	"ganglion/kit/text/speech"
)

// near is how far from a label, in bytes, a value may stand with no grammar to tie them.
const near = 120

// The words that introduce something other than a secret.
const (
	enIdentifier  = `\bid|_id|commit|sha\d*|hash|fingerprint|uuid|order|ticket|request|trace|address|contract|public key|ssh-\w+`
	enNameOrPlace = `user(?:name)?|\bas|account|ssid|name|named|called|host|server|model|version|port|room|flat|unit|suite|ext` +
		`|extension|call|dial|phone|flight`
	enReference    = `line|pid|error|status|issue|pr|rfc|iso|build`
	enPartOrAmount = `end(?:s|ing)(?: in| with)?|last (?:four|4)(?: digits)?|costs?|paid|limit`
	zhIdentifier   = `提交|指纹|地址|单号|货号|工单|编号|工号|公钥|合约|哈希`
	zhNameOrPlace  = `[账帐]号|用户名?|名字?|名称|叫|型号|版本|端口|房间|电话|热线|客服|分机|拨打?|打`
	zhReference    = `错误码?|报错`
	zhPartOrAmount = `尾号|后[四六4]位|花了|价格|总量|数量`
)

var (
	// namesOther introduces a token or a number that is no secret.
	namesOther = lazy(`(?:` + enIdentifier + `|` + enNameOrPlace + `|` + enReference + `|` + enPartOrAmount +
		`|` + zhIdentifier + `|` + zhNameOrPlace + `|` + zhReference + `|` + zhPartOrAmount +
		`)\W{0,3}(?:is |are |是|为)?\W{0,2}$|[$¥£€#]$`)
	// code is a number such as locks take. A year is none, and nor is a telephone number.
	code   = lazy(`^[#*]?(?:\d{4,8}|\d\d?(?:-\d\d?){2,3})[#*]?$`)
	year   = lazy(`^(?:19|20)\d\d$`)
	counts = lazy(`^ ?(?:元|块|室|房|栋|楼|端口|人|条|行|次|个|年|dollars|euros|pounds|ms|rpm|users|rows|times|\w+ (?:st|street|rd|road|ave|avenue)\b)`)
	// inGroups is a password for one app, as mail providers show it.
	inGroups = lazy(`\b[a-z]{4}(?:[ -][a-z]{4}){3}\b`)
	// lockAlone is all that may stand between a lock and its code.
	lockAlone = lazy(`^(?:[ :,=-]|is |with |code |using |it's |[是按输入用的要得为码号]|现在|改成了?|换成了?){0,6}$`)
	opensLock = lazy(`^(?:[ ,]|to |will |就|即可|可以|才){0,4}$`)
)

// valuesNear finds what can be nothing but a secret of the label's kind, anywhere in its line.
func (t text) valuesNear(l label) (found []span) {
	rest, _, _ := strings.Cut(t.after(l.end, near), "\n")
	from := l.start - len(t.before(l.start, near))
	stretch := t.ascii[from : l.end+len(rest)]
	for word := range runs(stretch, func(b byte) bool { return b > ' ' && strings.IndexByte("\"',()`", b) < 0 }) {
		isTailOfAnother := word.start == 0 && from > 0 && t.ascii[from-1] > ' '
		// A colon that opens a run belongs to the Chinese before it.
		start := from + word.start + runLength(stretch[word.start:word.end], func(b byte) bool { return b == ':' })
		if token := t.tokenAt(start, beside); !isTailOfAnother && t.isValueNear(token, l) {
			found = append(found, token)
		}
	}
	groups := inGroups().FindStringIndex(rest)
	if groups != nil && l.demand == anything && isGibberish(separators.Replace(rest[groups[0]:groups[1]])) {
		found = append(found, span{l.end + groups[0], l.end + groups[1]})
	}
	return found
}

func (t text) isValueNear(token span, l label) bool {
	value := t.even[token.start:token.end]
	holdsLabel := token.start < l.end && token.end > l.start
	if len(value) < 4 || holdsLabel || !t.fitsLabel(token, l) {
		return false
	}
	return isLiteral(value) && !termOfArt().MatchString(value) && !namesOther().MatchString(t.before(token.start, 32))
}

func (t text) fitsLabel(token span, l label) bool {
	value, follows := t.even[token.start:token.end], token.start >= l.end
	isKey := follows && len(value) >= 24 && count(value, isTokenByte) == len(value) &&
		looksRandom(value) && count(value, isAlnum) > len(value)*5/6
	switch l.demand {
	case anything:
		return isKey || looksLikePassword(value) || t.isCode(token) && (follows || len(value) >= 6)
	case digits:
		return follows && t.isCode(token)
	case lock:
		if follows {
			return t.isCode(token) && lockAlone().MatchString(t.lower[l.end:token.start])
		}
		return t.isCode(token) && opensLock().MatchString(t.lower[token.end:l.start])
	case login:
		return looksLikePassword(value) && strings.ContainsAny(value, "!@#$%^&*")
	}
	return isKey
}

func (t text) isCode(token span) bool {
	value := t.even[token.start:token.end]
	return count(value, isLetter) == 0 && code().MatchString(value) && !year().MatchString(value) &&
		!speech.IsMeasure(t.after(token.start, 40)) && !counts().MatchString(t.after(token.end, 24))
}
