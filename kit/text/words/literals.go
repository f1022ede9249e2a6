package words

import "strings"

const fileEndings = `go|py|[jt]sx?|md|txt|json|ya?ml|toml|csv|xlsx?|docx?|pdf|log|sh|html|css|sql|png|jpg|zip|conf|env`

// The literals are the parts of a message that are not prose. Each pattern's group is the literal itself.
var (
	Code = NewPattern("(?s)```\\w*\\n?(.*?)```|`([^`\\n]+)`")
	Link = NewPattern(`(https?://[^\s<>"'\p{Han}。,;)]*[^\s<>"'\p{Han}。,;).!?])`)
	Path = NewPattern(`(?:^|[\s\p{Han}:("'])((?:(?:~|\.{1,2})?/|[a-z]:\\)[\w.\\/-]*\w|(?:[\w-]+/)*[\w-]*[a-z][\w-]*\.(?:` + fileEndings + `)\b)`)
)

// BlankLiterals writes underscores over the code, links and paths of folded text. Byte offsets stay as they were.
func BlankLiterals(folded string) string {
	if !strings.ContainsAny(folded, "`/\\.") {
		return folded
	}
	left := []byte(folded)
	for _, literal := range []Pattern{Code, Link, Path} {
		for _, at := range literal().FindAllSubmatchIndex(left, -1) {
			from, to := at[2], at[3]
			if from < 0 {
				from = at[4]
				to = at[5]
			}
			copy(left[from:], strings.Repeat("_", to-from))
		}
	}
	return string(left)
}
