package timing

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

// A form is one way to say a piece. Its match is the piece, or else its group named "it" is.
type form struct {
	pattern words.Pattern
	read    func(match) (Phrase, bool)
}

// match is where a form's pattern was found.
type match struct {
	text   string
	now    time.Time
	names  []string
	groups []int
}

// span gives the offsets of a group, which the branches of a pattern may share, or else those of the whole match.
func (m match) span(name string) (from, to int, found bool) {
	for i, group := range m.names {
		if group == name && m.groups[2*i] >= 0 {
			return m.groups[2*i], m.groups[2*i+1], true
		}
	}
	return m.groups[0], m.groups[1], false
}

func (m match) part(name string) string {
	if from, to, found := m.span(name); found {
		return m.text[from:to]
	}
	return ""
}

func (m match) whole() string { return m.text[m.groups[0]:m.groups[1]] }
func (m match) after() string { return m.text[m.groups[1]:] }

// number is 0 for a group that holds none.
func (m match) number(name string) int { return int(numberIn(m.part(name))) }

func numberIn(text string) float64 {
	if figures := words.Figures(text); len(figures) > 0 {
		return figures[0].Value
	}
	return 0
}

func just(p Phrase) func(match) (Phrase, bool) {
	return func(match) (Phrase, bool) { return p, true }
}

// scanner takes the pieces out of a text, one kind after another, so that no words are read twice.
type scanner struct {
	left   string
	now    time.Time
	pieces []Phrase
}

// taken stands where a piece was.
const taken = "|"

func (s *scanner) take(p Phrase, from, to int) {
	for s.left[from] == ' ' {
		from++
	}
	p.From, p.To = from, to
	s.pieces = append(s.pieces, p)
	s.left = s.left[:from] + strings.Repeat(taken, to-from) + s.left[to:]
}

func (s *scanner) scan(forms []form) {
	for _, f := range forms {
		text := s.left
		for _, groups := range f.pattern().FindAllStringSubmatchIndex(text, -1) {
			m := match{text: text, now: s.now, names: f.pattern().SubexpNames(), groups: groups}
			if p, ok := f.read(m); ok {
				from, to, _ := m.span("it")
				s.take(p, from, to)
			}
		}
	}
}

// aboutTime is what says how long or how often.
var aboutTime = words.NewPattern(anyLength + `|[每逢隔]|\b(?:every|each|other|week|month)\b`)

// LeavesUnread reports whether a folded text has words about time that are in none of its phrases.
func LeavesUnread(folded string, now time.Time) bool {
	for _, p := range slices.Backward(Find(folded, now)) {
		folded = folded[:p.From] + taken + folded[p.To:]
	}
	return aboutTime.In(folded)
}

// piecesOf goes from the words that hold others to those that are held: 每周三 before 周三, 周三 before 三点.
func piecesOf(folded string, now time.Time) []Phrase {
	s := scanner{left: folded, now: now}
	s.scan(leadForms)
	s.scan(cycleForms)
	s.scan(delayForms)
	s.scanDays()
	s.scan(dayForms)
	s.scan(vagueForms)
	s.scan(spokenClockForms)
	s.scanClocks()
	s.scan(bareClockForms)
	s.scan(partForms)
	slices.SortFunc(s.pieces, func(a, b Phrase) int { return a.From - b.From })
	return s.pieces
}

const (
	zhSoon = `等等|过?[等待]一?[会下]儿?|时间到了?|过?一会儿?|过会儿?|晚一?[点些]儿?(?:时候)?|稍后|回头|到(?:时[候间]?|点儿?)了?|马上|有空(?:的时候|时)?`
	enSoon = `later(?: on)?|soon|shortly|in a (?:little )?(?:bit|while|moment|sec)`
	// The moments of a day that are at another time for everyone.
	zhMoment = `(?:[上下]班|放学|下课|睡觉?|起床|出门|到家|(?:吃完?)?[早午晚]?饭)(?:[之以]?[前后]|的?时候?)|[早午晚]饭时间|饭点`
	enMoment = `(?:after|before|at|around) (?:lunch|dinner|breakfast|work|school|bed|dark|sunset|sunrise) ?(?:time)?` +
		`|(?:at |by )?(?:the )?end of (?:the )?day|eod`

	zhVague = `改天|过(?:几|两三|些|一?段|一?阵)(?:天|日子|时间|子)?|这[两几]天|最近|几(?:分钟|个?小时|天|周)[以之]?后|[经时]常|定期|时不时|偶尔` +
		`|[下这本]+个?(?:周末?|星期|礼拜|月[初中]?)|周末|月[初中]|[年节][初底末前后]|明年|过年|小年夜?`
	enVague = `(?:next|this|the) (?:week(?:end)?|month|year)|some ?(?:time|day)|at some point|eventually|regularly|often|occasionally` +
		`|every (?:so often|now and then|few \w+|couple (?:of )?\w+)|in a (?:few|couple(?: of)?) \w+`
)

var vagueForms = []form{
	{words.NewPattern(zhSoon + `|` + zhMoment + `|\b(?:` + enSoon + `|` + enMoment + `)\b`), just(Phrase{kinds: Soon})},
	{words.NewPattern(zhVague + `|\b(?:` + enVague + `)\b`), readVague},
	{words.NewPattern(`[当那]天|\b(?:on )?(?:that|the same) day\b|\bthe day of\b|\b(?P<it>that) (?:morning|evening|night)\b`), just(Phrase{kinds: SameDay})},
}

// readVague notes where next week or next month begins, for the day that is then asked for.
func readVague(m match) (Phrase, bool) {
	p := Phrase{kinds: Vague}
	said, today := m.whole(), when.Midnight(m.now)
	ahead := strings.Count(said, "下") + strings.Count(said, "next")
	switch {
	case ahead == 0 || strings.Contains(said, "year"):
	case strings.Contains(said, "月") || strings.Contains(said, "month"):
		p.notBefore = today.AddDate(0, ahead, 1-today.Day())
	default:
		p.notBefore = today.AddDate(0, 0, 7*ahead-(int(today.Weekday())+6)%7)
	}
	return p, true
}
