package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// vendorRule is one of gitleaks' rules. Its own engine is not linked, since it would not fit the release.
type vendorRule struct {
	ID          string   `toml:"id"`
	Regex       string   `toml:"regex"`
	Path        string   `toml:"path"`
	SecretGroup int      `toml:"secretGroup"`
	Entropy     float64  `toml:"entropy"`
	Keywords    []string `toml:"keywords"`

	pattern func() *regexp.Regexp
}

// notForTalk are the rules for public values, and those that go by a label, which labels.go reads better.
var notForTalk = []string{"generic-", "curl-", "-client-id", "-pub-", "-public-", "private-key", "sourcegraph-"}

var vendorRules = sync.OnceValue(func() []vendorRule {
	var config struct {
		Rules []vendorRule `toml:"rules"`
	}
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic(err) // It is a part of the binary, and a test reads it.
	}
	rules := slices.DeleteFunc(config.Rules, func(rule vendorRule) bool {
		return rule.Path != "" || rule.Regex == "" || containsAny(rule.ID, notForTalk)
	})
	for i, rule := range rules {
		rules[i].pattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(rule.Regex) })
	}
	return rules
})

const vendorPrefix = `(?:sk|xai|tvly|nvapi|pplx)-|(?:hf|gsk|r8|github_pat|gh[pousr]|[rs]k_live|[rs]k_test|whsec|npm)_|glpat-` +
	`|xox[abprs]-|AIza|AKIA|LTAI|AKID|AKLT|AGE-SECRET-KEY-`

// otherVendors are the shapes that gitleaks lacks, mostly of model providers and Chinese services, or holds to one length.
var otherVendors = lazy(`^(?:` + vendorPrefix + `)[\w/-]{14,}` +
	`|^[0-9a-f]{32}\.[A-Za-z0-9]{16}$` + // Zhipu.
	`|^SCT\d+\w{20,}|^SEC[0-9a-f]{64}$` + // ServerChan, and DingTalk's signing secret.
	`|^[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}$` + // Discord.
	`|^eyJ[\w-]+\.eyJ[\w-]+\.[\w-]+$` +
	`|^xprv\w{100,}$|^[5KL][1-9A-HJ-NP-Za-km-z]{50,51}$`) // Wallets.

// vendorLead is how far before a token a rule may look for the vendor's name.
const vendorLead = 80

// vendorTokens finds tokens by their shape.
func vendorTokens(t text) (found []span) {
	const shortest, longest = 16, 8192
	for word := range runs(t.ascii, isTokenByte) {
		word = t.trim(word, ".")
		token := t.ascii[word.start:word.end]
		if len(token) < shortest || len(token) > longest || !looksRandom(token) || !isLiteral(token) {
			continue
		}
		if otherVendors().MatchString(token) {
			found = append(found, word)
			continue
		}
		found = append(found, byGitleaks(t, word)...)
	}
	return found
}

// byGitleaks tries the rules on a token's surroundings only, so that the cost grows with the text and not with its square.
func byGitleaks(t text, word span) (found []span) {
	const trail = 200
	from := max(0, word.start-vendorLead)
	to := min(len(t.ascii), word.end+trail)
	lower := t.lower[from:word.end]
	// The rules expect a token to end as it does in a file, and not in a sentence.
	around := sentenceMarks.Replace(t.ascii[from:to])
	if strings.HasPrefix(around[word.end-from:], ".") {
		around = around[:word.end-from]
	}
	for _, rule := range vendorRules() {
		if !containsAny(lower, rule.Keywords) {
			continue
		}
		for _, match := range rule.pattern().FindAllStringSubmatchIndex(around, -1) {
			secret := firstGroup(match, max(rule.SecretGroup, 1))
			overlaps := from+secret.start < word.end && from+secret.end > word.start
			if overlaps && entropy(around[secret.start:secret.end]) > rule.Entropy {
				found = append(found, span{from + secret.start, from + secret.end})
			}
		}
	}
	return found
}

var sentenceMarks = strings.NewReplacer(",", " ", "(", " ", ")", " ", "!", " ", "?", " ")

// entropy is Shannon's, in bits for each byte.
func entropy(token string) (bits float64) {
	var counts [256]int
	for i := range len(token) {
		counts[token[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(token))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
