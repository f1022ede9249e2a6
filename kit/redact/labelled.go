package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
)

// reach bounds how far from its label a value is looked for, so that the cost grows with the text and not with its square.
const reach = 400

// tie is how firmly a label is joined to what follows.
type tie int

const (
	beside   tie = iota // Only a space or a comma stands between.
	loosely             // Other words stand between.
	stated              // By "is", a colon or 是.
	assigned            // By the syntax of a program.
)

const (
	labelEnd = `^(?: ?(?:number|no\.|code|号码?|码|#))?(?: ?\([^()\n]{1,40}\))?[*"'” ]*`

	// ofWhat says which one is meant: "for the router", "that I chose", or an aside between commas.
	ofWhat   = `(?:` + forThing + `|` + thatIUse + `)?` + aside
	forThing = `(?:for|to|of|on|at|in|from) (?:[^\s:,]+ ){0,5}?[^\s:,]+? ?`
	thatIUse = `(?:that )?(?:i|we|s?he|they) (?:just )?(?:use|set|chose|\w+ed|gave|made) (?:[^\s:,]+ ){0,4}?`
	aside    = `(?:,[^,.\n]{1,50}, )?`

	isNow  = `(?:\b(?:` + copula + `|now|just|still|currently|actually|simply|(?:re)?set to|changed to|updated to|as follows)\b[ ,]*)+`
	copula = `is|are|was|were|'s|will be|should be|has been|got`

	zhIsNow   = zhAdverbs + zhCopula
	zhAdverbs = `(?:我|你|现在|目前|已经?|还|就|都|也|统一|默认|暂时|重新|刚刚?|给|被|应该|好像|分别|,| )*`
	zhCopula  = `(?:(?:修?改|换|设置?|重置|更新|变)(?:成|为|的是)了?|用的是|设的是?|是|为|叫|如下)`
)

const (
	enLooseTie = `(?:for|to|of|on) (?:[a-z']+ ){1,4}`
	zhLooseTie = `[\p{Han}, ]{0,12}?(?:是|成了?|为|用|:|新的|输入?) ?`
)

var ties = []struct {
	tie     tie
	pattern func() *regexp.Regexp
}{
	{assigned, lazy(`^(?:=|["']\]?\s*[:=]\s*| = | := | => )`)},
	{stated, lazy(labelEnd + ofWhat + `(?:` + isNow + `:?|` + zhIsNow + ` ?:?|[:=→]|[-=]+>|[-—–]+ |—+)[* \t]*(?:\r?\n\s*)?`)},
	{beside, lazy(labelEnd + `(?:[ ,\t…~]|\.{2,})*`)},
	{loosely, lazy(labelEnd + `(?:` + ofWhat + `(?:to|as|with) |` + enLooseTie + `|` + zhLooseTie + `)`)},
}

// valueAfter finds the value that follows a label.
func (t text) valueAfter(l label) (span, bool) {
	rest := t.after(l.end, reach)
	for _, candidate := range ties {
		match := candidate.pattern().FindStringIndex(rest)
		if match == nil || match[1] == len(rest) {
			continue
		}
		how := candidate.tie
		if how == loosely && changeOf().MatchString(t.before(l.start, 60)) && strings.HasSuffix(rest[:match[1]], "to ") {
			how = stated
		}
		// A quotation mark after a space opens the value, and does not close the label.
		if strings.HasSuffix(rest[:match[1]], ` "`) {
			match[1]--
		}
		if secret, ok := t.valueAt(l.end+match[1], l, how); ok || how >= stated {
			return secret, ok
		}
	}
	return span{}, false
}

var (
	changeOf = lazy(`\b(?:(?:re)?set|changed?|updated?|switched) (?:[\w'-]+ ){0,4}$`)
	inQuotes = lazy("^(?:\"([^\"\n]+)\"|'([^'\n]+)'|“([^”\n]+)”|‘([^'\n]+)'|「([^」\n]+)」|『([^』\n]+)』|【([^】\n]+)】|`([^`\n]+)`)")
	spoken   = lazy(`^(?:[零〇一二三四五六七八九幺两洞] ?){4,}|^(?:(?:double|triple|zero|oh|one|two|three|four|five|six|seven|eight|nine)\b[ -]?){4,}`)
	// moreGroups continues a number that is written in groups, and a list of codes.
	moreGroups = lazy(`^(?:(?:[ ,、/\n]|and |和){1,4}(?:[\w-]*\d[\w-]*\d[\w-]*|[a-z0-9]{4,}-[a-z0-9-]{4,}))+`)
	lettered   = lazy(`^[a-z]{1,3}(?: \d{2,})+(?: [a-z]\b)?`)
	clauseEnd  = lazy(`[,;!?(。、\n]|\.(?:\s|$)| (?:and|but|so|because|if|which|for|btw|please|don't|-+) `)
)

func (t text) valueAt(start int, l label, how tie) (span, bool) {
	rest := t.after(start, reach)
	if match := inQuotes().FindStringSubmatchIndex(rest); match != nil {
		inner := firstGroup(match, 1)
		secret := span{start + inner.start, start + inner.end}
		return secret, t.isQuotedSecret(secret, l, how)
	}
	if said := spoken().FindString(rest); said != "" && l.demand != random {
		return t.trim(span{start, start + len(said)}, " -"), true
	}
	token := t.tokenAt(start, how)
	value := t.even[token.start:token.end]
	switch {
	case value == "":
		return t.wordsAt(start, l, how)
	case speech.IsMeasure(rest) && count(value, isDigit) < 5, termOfArt().MatchString(value):
		return span{}, false
	case namesOther().MatchString(value+" ") && how < assigned && l.demand == digits:
		return span{}, false
	case l.demand == digits && count(value, isUpper) == len(value) && lettered().MatchString(rest):
		return span{start, start + len(lettered().FindString(rest))}, true
	case isDigit(value[0]) && l.demand != random:
		token.end += len(moreGroups().FindString(t.after(token.end, reach)))
		return token, count(t.even[token.start:token.end], isAlnum) >= t.fewestDigits(l, how)
	case !isLiteral(value) || strings.HasPrefix(t.after(token.end, 1), "(") && how == assigned:
		return span{}, false
	case how == assigned && t.isSetting(l):
		return token, true
	case l.demand == digits:
		token.end += len(moreGroups().FindString(t.after(token.end, reach)))
		return token, count(t.even[token.start:token.end], isDigit) >= 3
	case l.demand == random:
		return token, isRandomValue(value, how)
	case isUnusual(value):
		return token, how >= stated || count(value, isDigit) > 0 && len(value) >= 4
	}
	return t.wordsAt(start, l, how)
}

// tokenAt gives the run of signs at an offset, less the punctuation of the sentence or the syntax around it.
func (t text) tokenAt(start int, how tie) span {
	ends := " \"'`,"
	if how == assigned {
		ends += ";"
		if strings.ContainsAny(t.before(start, 200), "?&") {
			ends += "&"
		}
	}
	inToken := func(b byte) bool { return b >= ' ' && strings.IndexByte(ends, b) < 0 }
	size := runLength(t.ascii[start:min(len(t.ascii), start+20*reach)], inToken)
	return t.trim(span{start, start + size}, ".;:?()*")
}

// fewestDigits keeps "pin 13" and "password 2" from counting. A card's security code has three, and so has a suitcase.
func (t text) fewestDigits(l label, how tie) int {
	name := t.lower[l.start:l.end]
	if strings.HasPrefix(name, "cv") || name == "安全码" || name == "密码" || how >= stated && name != "pin" {
		return 3
	}
	return 4
}

// isSetting reports whether any value that is assigned to the label is a secret. One for "key" or "pass" alone is as often data.
func (t text) isSetting(l label) bool {
	name := t.lower[l.start:l.end]
	return l.demand == anything || name == "token" || name == "secret" || strings.HasPrefix(name, "credential")
}

func isRandomValue(value string, how tie) bool {
	if how >= stated && len(value) >= 6 && count(value, isDigit) > 0 && count(value, isLetter) > 0 && !strings.ContainsAny(value, "-_:/.") {
		return true
	}
	return len(value) >= 12 && looksRandom(value) || how >= stated && len(value) >= 16 && count(value, isLetter) == len(value)
}

func (t text) isQuotedSecret(secret span, l label, how tie) bool {
	value := t.even[secret.start:secret.end]
	switch {
	case !isLiteral(value) || how == loosely && !isUnusual(value):
		return false
	case l.demand == digits:
		return count(value, isDigit) >= 3
	case how == assigned && t.isSetting(l):
		return true
	}
	return l.demand == anything || isRandomValue(value, how)
}

// wordsAt takes plain words for the secret, unless they are a remark about it.
func (t text) wordsAt(start int, l label, how tie) (span, bool) {
	clause := t.after(start, reach)
	if end := clauseEnd().FindStringIndex(clause); end != nil {
		clause = clause[:end[0]]
	}
	if clause != "" && clause[0] < utf8.RuneSelf {
		clause = clause[:runLength(clause, func(b byte) bool { return b < utf8.RuneSelf })]
	}
	clause = strings.TrimRight(strings.ToValidUTF8(clause, ""), " \r\"'`)")
	secret := span{start, start + len(clause)}
	switch {
	case l.demand != anything || len(clause) < 3 || !isLiteral(clause):
		return secret, false
	case !opensWithWord().MatchString(clause) || strings.HasPrefix(t.after(secret.end, 1), "?"):
		return secret, false
	case how >= stated:
		return secret, !speech.IsRemark(clause) || t.isPhrase(l, clause)
	}
	return secret, how == beside && (t.isLoneWord(l, secret) || isWordSalad(clause))
}

// isWordSalad finds a passphrase: four or more words with no grammar among them.
func isWordSalad(clause string) bool {
	all := strings.Fields(clause)
	hasGrammar := func(word string) bool {
		isTopic := word == all[0] && topic().MatchString(word)
		isVerb := word == all[1] && strings.HasSuffix(word, "s")
		return len(word) < 4 || count(word, isLetter) < len(word) || speech.IsRemark(word) || isTopic || isVerb
	}
	return len(all) >= 4 && !slices.ContainsFunc(all, hasGrammar)
}

var opensWithWord = lazy(`^\pL`)

// isPhrase allows for a seed phrase whose first word could also open a remark.
func (t text) isPhrase(l label, clause string) bool {
	namesSeed := containsAny(t.lower[l.start:l.end], []string{"seed", "recovery", "mnemonic", "助记词"})
	return namesSeed && strings.Count(clause, " ") >= 11 && !strings.Contains(clause, " the ")
}

// The words that follow a label without being its value.
const (
	nounEnding = `\w+(?:[ts]ions?|ments?|ing|ity|ers?|ors?)`
	topicNoun  = `policy|rules?|hash|salt|field|box|hint|length|strength|reset|change|expiry|recovery|history|prompt|page|form` +
		`|link|file|vault|list|book|app|auth|login|check|leak|breach|issue|problem|help|reuse|storage|update|input|entry` +
		`|usage|limit|scope`
	topicVerb   = `works|expires|changes`
	productName = `api|ssh|excel|word|chrome`
	timeAdverb  = `later|first|again|today|tomorrow|yesterday|anymore|twice`
)

var (
	// topic makes a compound with a label, as in "password manager".
	topic     = lazy(`^(?:` + nounEnding + `|` + topicNoun + `|` + topicVerb + `|` + productName + `|` + timeAdverb + `)$`)
	namesWhat = lazy(`(?:^|[,.;:] ?)(?:my |our |the )?[\w-]+ $`)
)

// isLoneWord is for a password that is only put beside its label, as in "wifi password sunflower".
func (t text) isLoneWord(l label, secret span) bool {
	word := t.lower[secret.start:secret.end]
	lead := t.before(l.start, 80)
	if strings.Contains(word, " ") && t.lower[l.start] < utf8.RuneSelf || !isLetter(word[0]) || len(word) < 5 || speech.IsRemark(word) {
		return false
	}
	if t.lower[l.start] >= utf8.RuneSelf || namesALogin().MatchString(lead) {
		return !words.Among("manager policy reset bitwarden chrome excel", word)
	}
	return secret.start == l.end+1 && t.lower[l.end] == ' ' && namesWhat().MatchString(lead) && !topic().MatchString(word)
}

const (
	pointsBack = `(?:(?:-+|—+|<-|←) ?)?`
	enIsThe    = `(?:that's|that is|this is|is|as) (?:the|my|our|his|her)`
	zhIsThe    = `(?:这个?|那个?)?就?是|当|作为`
)

var isTheValueOf = lazy(`([!-~]{4,}?)["'”」]?[ ,]*` + pointsBack + `(?:` + enIsThe + `|` + zhIsThe + `)[^,.;。]{0,40}$`)

// valueBefore finds one that is given first, as in "4821 is the PIN".
func (t text) valueBefore(l label) (span, bool) {
	lead := t.before(l.start, 200)
	match := isTheValueOf().FindStringSubmatchIndex(lead)
	if match == nil || !endsClause().MatchString(t.after(l.end, 12)) {
		return span{}, false
	}
	secret := span{l.start - len(lead) + match[2], l.start - len(lead) + match[3]}
	value := strings.Trim(t.even[secret.start:secret.end], quoteMarks)
	if !isLiteral(value) || termOfArt().MatchString(value) {
		return span{}, false
	}
	switch l.demand {
	case digits:
		return secret, count(value, isDigit) >= 4
	case random:
		return secret, isRandomValue(value, beside)
	}
	opensText := strings.Trim(lead[:match[2]], " ") == "" || strings.HasSuffix(lead[:match[2]], "use ")
	return secret, isUnusual(value) || opensText && !speech.IsRemark(strings.ToLower(value))
}

var endsClause = lazy(`^(?: ?码| code| number)?(?:$|[,.;!。\n哈啊哦呀别不记]| (?:for|to|of|on|at|now|btw|by)\b| ?[-(])`)
