package phrase

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// Pick is a choice from a numbered list.
type Pick struct {
	Places []int // From 1, or back from Last.
	// Ordered means that the message says to forget them, and is not just the numbers.
	Ordered bool
}

// Last is the place of a list's last item.
const Last = -1

const longestPick = 80

var (
	ordinals  = strings.Fields("first second third fourth fifth sixth seventh eighth ninth tenth")
	pickOrder = words.NewPattern(`^(?:请|帮我|就|please )*(?:忘记掉?|忘掉|忘了|删除|删掉|删了?|去掉|(?:forget|delete|remove|erase)\b)[\s:]*` +
		`|(?:,? ?(?:忘记|忘掉|忘了|删除|删掉|删了))[吧了]?$`)
	pickItem = words.NewPattern(`^(?:把|选|是|就是?|the |number |no\.? ?|item |#|第|\(|\s)*` +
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
	rest = strings.TrimRight(rest, ". ")
	pick.Places = spanOf(rest)
	if pick.Places != nil {
		return pick, true
	}
	for rest != "" {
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

const (
	pickNumber = `(\d{1,2}|[一二两三四五六七八九十]|two|three|four|five|second|third)`
	pickUnit   = `\s*(?:[个条项]|ones?|items?|memories)?`
)

var (
	pickRange   = words.NewPattern(`^(?:把|第|#)?` + pickNumber + pickUnit + `\s*(?:[-~—–〜到至]|to|through)+\s*[第#]?` + pickNumber + pickUnit + `$`)
	pickEnd     = words.NewPattern(`^(?:把|the )?(前面?|最?后面?|first |last )` + pickNumber + pickUnit + `$`)
	pickFromEnd = words.NewPattern(`^(?:把|the )?(?:倒数第` + pickNumber + `|(second|third)[ -](?:to[ -])?last)` + pickUnit + `$`)
)

// spanOf reads "1-3", "前两个" and "倒数第二个".
func spanOf(text string) []int {
	if match := pickRange().FindStringSubmatch(text); match != nil {
		one, other := placeOf(match[1]), placeOf(match[2])
		return placesBetween(min(one, other), max(one, other))
	}
	if match := pickFromEnd().FindStringSubmatch(text); match != nil {
		return []int{-placeOf(match[1] + match[2])}
	}
	match := pickEnd().FindStringSubmatch(text)
	switch {
	case match == nil:
		return nil
	case strings.HasPrefix(match[1], "前") || match[1] == "first ":
		return placesBetween(1, placeOf(match[2]))
	}
	return placesBetween(-placeOf(match[2]), Last)
}

func placesBetween(from, to int) (places []int) {
	for place := from; place <= to; place++ {
		places = append(places, place)
	}
	return places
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
