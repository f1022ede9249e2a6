package redact

import (
	"strings"
)

const quoteMarks = `"'“”‘’「」『』` + "`"

// What takes a secret's place.
const (
	variableOrMask = `^(?:\$[a-z_{(]|\$\d$|[<{\[]|%[\w(]|\*+$|x{3,}$|\.+$|-)`
	keyword        = `^(?:true|false|null|nil|none|undefined|str|string|required|optional)$`
	placeholder    = `^(?:your|my|the|some|example|insert|replace)[_-][a-z_-]+$|[_-](?:here|placeholder|x{3,}|\.{3}|\*{3,})$`
	pathOrLink     = `^(?:~|\.{1,2}|[a-z]:)[/\\]|^/[a-z]+/|^[a-z]+://`
	fileName       = `^[\w./-]+\.(?:txt|json|ya?ml|toml|env|pem|key|pub|conf|cfg|ini|md|py|js|ts|go|sh` +
		`|kdbx|xlsx?|docx?|pdf|csv|gpg|log)$|^\.env\b`
	expression = `^(?:self|this|os|process|args|opts|options|config|cfg|env|settings|secrets|req|request|form|user|data|var)\.\w` +
		`|^[a-z_][\w.]*[(\[]`
)

// The terms of art.
const (
	product = `1password|keepass\w*|lastpass|bitwarden|nordpass|icloud|iphone\w*|ipad\w*|macos|macbook|ios\d*|win(?:dows)?\d+` +
		`|office365|yubikey|github|gitlab|openai`
	wireless   = `wi-?fi\d?|wpa\d?`
	technology = `[2m]fa|t?otp|oauth\d?|fido\d|base\d\d|utf-?\d+|md5|sha-?\d+|aes-?\d+|rsa-?\d*|ed25519|argon2\w*|pbkdf2` +
		`|[bs]crypt|bip-?\d\d|[eb]rc-?20|s3|k8s|ec2|gpt-?\d\S*`
	versionOrAmount = `v\d+(?:\.\d+)*|\d+(?:st|nd|rd|th|am|pm|[kmg]b?)`
	colourOrTime    = `#[0-9a-f]*[a-f][0-9a-f]*|(?:19|20)\d\d[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?:\d\d`
)

var (
	// standIn is what takes a secret's place: a variable, a placeholder, a mask, a file, or code that fetches it.
	standIn = lazy(`(?i)` + variableOrMask + `|` + keyword + `|` + placeholder + `|` + pathOrLink + `|` + fileName + `|` + expression)
	// secretsName is a variable's name, as in "the key is OPENAI_API_KEY" and password=db_password.
	secretsName = lazy(`^(?:[A-Z]+_)*(?:KEY|TOKEN|SECRET|PASSWORD|PASS|PWD)$|^(?:[a-z]+_)+(?:key|token|secret|password)$`)
	// termOfArt has digits or capitals inside, and is no secret.
	termOfArt = lazy(`(?i)^(?:` + product + `|` + wireless + `|` + technology + `|` + versionOrAmount + `|` + colourOrTime + `)(?:-[a-z]+)?$`)
)

// isLiteral reports whether a value is the secret itself.
func isLiteral(value string) bool {
	value = strings.Trim(value, quoteMarks)
	return len(value) >= 3 && !standIn().MatchString(value) && !secretsName().MatchString(value)
}

// isUnusual reports whether a token could not be the next word of a sentence.
func isUnusual(token string) bool {
	inner := strings.TrimRight(token[1:], "!?")
	hasInnerCapital := count(inner, isUpper) > 0 && count(token, isLower) > 0
	return count(token, isDigit) > 0 || hasInnerCapital || strings.ContainsAny(token, "@#$%^&*_+=~") || strings.Contains(inner, "!")
}

// looksRandom tells a token that a machine made from words that someone joined. It counts the changes between letters, capitals and digits.
func looksRandom(token string) bool {
	if isGibberish(token) {
		return true
	}
	if isJoinedWords(token) {
		return false
	}
	changes := 0
	for i := 1; i < len(token); i++ {
		a, b := token[i-1], token[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
	}
	return changes >= 3 || changes > 0 && count(token, isDigit) >= 4 || count(token, isDigit) >= 12
}

// isJoinedWords finds a name from a program, such as ZKDelegationTokenManager.
func isJoinedWords(token string) bool {
	inWords := 0
	for word := range runs(token, isLower) {
		if size := word.end - word.start; size >= 3 {
			inWords += size
		}
	}
	return inWords > len(token)*3/5 && count(token, isDigit) < 3
}

// isGibberish finds letters that spell nothing: a long run of them, with more consonants in a row than words have.
func isGibberish(token string) bool {
	const shortest, mostConsonants = 16, 4
	for word := range runs(token, isLower) {
		for cluster := range runs(token[word.start:word.end], isConsonant) {
			if word.end-word.start >= shortest && cluster.end-cluster.start > mostConsonants {
				return true
			}
		}
	}
	return false
}

func isConsonant(b byte) bool { return strings.IndexByte("aeiou", b) < 0 }

// looksLikePassword is for a token that only stands near a label.
func looksLikePassword(token string) bool {
	const shortest, longest = 7, 40
	if len(token) < shortest || len(token) > longest || count(token, isLetter) < 2 || strings.ContainsAny(token, "/:=") || isAddress().MatchString(token) {
		return false
	}
	hasSign := strings.ContainsAny(token, "!@#$%^&*")
	mixesCase := count(token, isUpper) > 0 && count(token, isLower) > 0
	isWordAndNumber := count(token, isLower) >= 4 && count(token, isDigit) >= 2
	return count(token, isDigit) > 0 && (hasSign || (mixesCase || isWordAndNumber) && !strings.ContainsAny(token, "-_."))
}

var isAddress = lazy(`@[\w-]+\.[\w.]+$`)
