package phrase

import (
	"slices"
	"strings"

	"ganglion/internal/words"
)

// Pick is a choice from a numbered list.
type Pick struct {
	Places []int // From 1, or Last.
	// Ordered means that the message says to forget them, and is not just the numbers.
	Ordered bool
}

// Last is the place of a list's last item.
const Last = -1

const longestPick = 80

var (
	ordinals  = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
	pickOrder = words.NewPattern(`^(?:请|帮我|就|please )*(?:忘记掉?|忘掉|忘了|删除|删掉|删了?|去掉|(?:forget|delete|remove|erase)\b)[\s:]*|(?:,? ?(?:忘记|忘掉|忘了|删除|删掉|删了))[吧了]?$`)
	pickItem  = words.NewPattern(`^(?:把|选|是|就是?|the |number |no\.? ?|item |#|第|\(|\s)*` +
		`(\d{1,2}|[一二两三四五六七八九十]{1,2}|最后|last|one|two|three|four|five|six|seven|eight|nine|ten|` + strings.Join(ordinals, "|") + `)` +
		`(?:st|nd|rd|th)?[.)]?\s*(?:一?那?[个条项]|ones?|item|memory)?(?:记忆)?吧?(?:\s|,|、|和|跟|还有|&|and\b)*`)
)

// ParsePick reads a message that is nothing but numbers or ordinals: "2", "忘记 1和3", "the second one".
func ParsePick(message string) (pick Pick, ok bool) {
	if len(message) > longestPick {
		return pick, false
	}
	whole := closer.Strip(opener.Strip(words.NewSpan(message)))
	rest := pickOrder.Strip(whole).Folded
	pick.Ordered = rest != whole.Folded
	for rest = strings.TrimRight(rest, ". "); rest != ""; {
		item := pickItem().FindStringSubmatch(rest)
		// 2024 is not 20 and 24, and nor is 3.5 two places.
		if item == nil || len(item[0]) < len(rest) && !endsItem.In(item[0]) {
			return Pick{}, false
		}
		pick.Places = append(pick.Places, placeOf(item[1]))
		rest = rest[len(item[0]):]
	}
	return pick, len(pick.Places) > 0
}

var endsItem = words.NewPattern(`(?:[\s,、和跟有&个条项]|and)$`)

func placeOf(word string) int {
	if word == "最后" || word == "last" {
		return Last
	}
	if at := slices.Index(ordinals, word); at >= 0 {
		return at + 1
	}
	return int(words.Number(word))
}
