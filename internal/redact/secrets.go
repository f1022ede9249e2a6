// Package redact finds passwords, keys and personal details in text.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/DefangLabs/secret-detector/pkg/detectors/aws"
	"github.com/DefangLabs/secret-detector/pkg/detectors/github"
	"github.com/DefangLabs/secret-detector/pkg/detectors/jwt"
	"github.com/DefangLabs/secret-detector/pkg/detectors/mailchimp"
	"github.com/DefangLabs/secret-detector/pkg/detectors/npm"
	"github.com/DefangLabs/secret-detector/pkg/detectors/sendgrid"
	"github.com/DefangLabs/secret-detector/pkg/detectors/slack"
	"github.com/DefangLabs/secret-detector/pkg/detectors/square"
	"github.com/DefangLabs/secret-detector/pkg/detectors/stripe"
	"github.com/DefangLabs/secret-detector/pkg/detectors/twilio"
	"github.com/DefangLabs/secret-detector/pkg/secrets"
)

// Marker stands where a secret was.
const Marker = "[redacted]"

// vendors know tokens by their shape. They expect a token to stand alone, which
// in Chinese it does not, so they are given one candidate at a time.
var vendors = sync.OnceValue(func() []secrets.Detector {
	return []secrets.Detector{
		aws.NewClientIdDetector(), github.NewDetector(), jwt.NewDetector(), mailchimp.NewDetector(), npm.NewDetector(),
		sendgrid.NewDetector(), slack.NewDetector(), square.NewDetector(), stripe.NewDetector(), twilio.NewDetector(),
	}
})

// newerTokens are the model providers' and chat services' keys, which the library predates.
var newerTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:sk|xai|pk)-|(?:hf|gsk|github_pat|gh[pousr]|[rs]k_live|[rs]k_test|npm)_|glpat-|AIza|LTAI|AKID|AGE-SECRET-KEY-)[\w-]{14,}`)
})

// A rule finds a secret by what stands before it. Its first group is the secret.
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
	return rule{lists, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), accept}
}

const (
	keyName = `(?:pass(?:word|wd|phrase|code)|secret(?:[_ -]?(?:access[_-]?)?key)?|token|(?:api|access|private|app|auth)[_ -]?key|_pwd|_pass|credentials?)`
	keyCues = "passw|passph|passc|secret|token|key|_pwd|_pass|credential"
	value   = `("[^"\n]+"|'[^'\n]+'|“[^”\n]+”|‘[^’\n]+’|「[^」\n]+」|[!#-%(-+\--:<-~０-９Ａ-Ｚａ-ｚ]+)`
	quotes  = `"'“”‘’「」`
)

var rules = []rule{
	newRule("private", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\z))`, always),
	newRule("://", `://[^\s/:@]*:([^\s/]+)@`, isLiteral),
	newRule("bearer", `(?i)\bbearer +([\w.~+/=-]{6,})`, looksRandom),
	newRule("authorization", `(?i)authorization["']?\s*[:=]\s*["']?(?:basic|bearer|token) +([\w.~+/=-]+)`, always),
	newRule("cookie", `(?i)\bcookie: *([^\n"']*=[^\n"']+)`, always),
	newRule("curl", `curl [^\n|;]*?(?:-u|--user)[ =]["']?[^\s:]+:([^\s"']+)`, isLiteral),
	newRule("mysql|sshpass|redis-cli", `(?:mysql\w* [^\n|;]*?-p|sshpass +-p ?|redis-cli [^\n|;]*?-a +)([^\s-]\S*)`, isLiteral),
	newRule("--&"+keyCues, `(?i)--[\w-]*`+keyName+` +([^\s-]\S*)`, isLiteral),
	newRule(`=|":|':|" :&`+keyCues, `(?i)`+keyName+`(?:=|["']\s*[:=]\s*)`+value, isLiteral),
	newRule(keyCues+"|pin |pin:|pin=|pin：|pin是", `(?i)(?:`+keyName+`|\bpin(?: code| number)?)(?: for [\w .-]{1,30}?)?(?:\s*[:：=]\s*| is(?: now)?:? +| 是 ?|是 ?)`+value, looksRandom),
	newRule("密码|密碼|口令|密钥|密鑰|秘钥|金鑰|令牌", `(?:密[码碼钥鑰]|口令|秘钥|金鑰|令牌)\s*(?:是|为|為|改成了?|改[为為]|[换換]成了?|[:：=])[:：]?\s*`+value, isLiteral),
	newRule("密码|密碼|password", `(?i)(?:密[码碼]|password)\s*([!-~]{4,})`, hasDigit),
	newRule("code|cvv|cvc", `(?i)\b(?:(?:door|vault|safe|alarm|lock|security) code|cv[vc])(?: is|:)? +(\d{3,})`, always),
	newRule("login", `\blogin [^\n|;]*?-p +([^\s-]\S*)`, isLiteral),
	newRule("echo|printf&passw|pgpass|netrc|sudo -s|with-token", `(?:echo|printf)(?: -n| '?"?%s\S*)? +`+value+` *(?:\|[^\n|;]*(?:password-stdin|passwd|sudo -S|with-token)|>>? *\S*(?:pgpass|netrc))`, isLiteral),
	newRule(":aa", `\b\d{8,10}:(AA[\w-]{30,})`, always),
}

func always(string) bool { return true }

// isLiteral rules out a variable, a placeholder, and what is masked already.
func isLiteral(value string) bool {
	value = strings.Trim(value, quotes)
	return len(value) >= 3 && !strings.ContainsAny(value[:1], "$<{[%") && strings.Trim(value, "*xX.") != "" &&
		!slices.Contains([]string{"true", "false", "null", "none"}, strings.ToLower(value))
}

func hasDigit(value string) bool { return strings.ContainsAny(value, "0123456789") && isLiteral(value) }

// looksRandom tells a value from the next word of a sentence, as in "the token is expired".
func looksRandom(value string) bool {
	bare := strings.Trim(value, quotes+".!?)")
	unusual := strings.ContainsFunc(bare[min(1, len(bare)):], func(r rune) bool { return r < 'a' || r > 'z' })
	return len(bare) >= 4 && isLiteral(value) && (unusual || len(bare) >= 14)
}

// Secrets replaces each password and key in text with Marker.
func Secrets(text string) string {
	lower := strings.ToLower(text)
	for _, rule := range rules {
		if rule.isCued(lower) {
			text = rule.apply(text)
		}
	}
	for candidate := range strings.FieldsFuncSeq(text, isNotTokenRune) {
		if candidate = strings.Trim(candidate, "."); isVendorToken(candidate) {
			text = strings.ReplaceAll(text, candidate, Marker)
		}
	}
	return text
}

// HasSecret reports whether Secrets would change text.
func HasSecret(text string) bool { return Secrets(text) != text }

func (r rule) isCued(lower string) bool {
	for _, list := range r.cues {
		if !slices.ContainsFunc(list, func(cue string) bool { return strings.Contains(lower, cue) }) {
			return false
		}
	}
	return true
}

func (r rule) apply(text string) string {
	var out strings.Builder
	copied := 0
	for _, match := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; r.accept(text[start:end]) {
			out.WriteString(text[copied:start] + Marker)
			copied = end
		}
	}
	return out.String() + text[copied:]
}

func isNotTokenRune(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '_' && r != '-' && r != '.'
}

func isVendorToken(candidate string) bool {
	const shortest, longest = 18, 8192
	if len(candidate) < shortest || len(candidate) > longest || !strings.ContainsAny(candidate, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
		return false
	}
	return newerTokens().MatchString(candidate) || slices.ContainsFunc(vendors(), func(vendor secrets.Detector) bool {
		found, _ := vendor.ScanMap(map[string]string{"": candidate}) // Its errors are for malformed patterns.
		return len(found) > 0
	})
}
