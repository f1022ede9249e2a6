package redact

import (
	"regexp"
	"strings"
	"sync"
)

const mask = "***"

// In each pattern the first group is kept and the rest is masked.
var details = sync.OnceValue(func() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, pattern := range []string{
		`()[\w.+-]+@[\w-]+(?:\.[\w-]+)+`,
		`()(?i:[a-z]+://[!-~]+)`,
		`()(?i:(?:[0-9a-f]{0,4}:){3,}[0-9a-f]{1,4})`,
		`((?:[地住]址|住在|家在|搬到了?|寄到)(?:是|在|为|為|[:：])?\s*)[^，,。;；\n]+`,
		`(?i)(\b(?:address(?: is|:)|lives? (?:at|on)) +)[^;\n]+?(?:\. |\.?$|;|\n)`,
		`()\p{Han}{2,12}(?:路|街|大道|巷|弄|胡同)\s*[\d一二三四五六七八九十百]+\s*[号號][^，,。;；\n]*`,
		`()\b\d+\w? (?:[A-Z][\w']* ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Dr|Boulevard|Blvd|Way|Court|Place)\b`,
		`()[A-Za-z+]*(?:[\d０-９][A-Za-z]*[-.() ]{0,2}){2,}[\d０-９][A-Za-z]*`,
		`()[零〇一二三四五六七八九幺]{5,}`,
	} {
		patterns = append(patterns, regexp.MustCompile(pattern))
	}
	return patterns
})

// Details masks keys, numbers of three digits or more, and postal, mail and network addresses.
func Details(text string) string {
	text = strings.ReplaceAll(Secrets(text), Marker, mask)
	for _, pattern := range details() {
		text = pattern.ReplaceAllString(text, "${1}"+mask)
	}
	return text
}
