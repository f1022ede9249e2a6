package words

import (
	"slices"
	"strconv"
	"strings"
)

// A Figure is a number as it stands in a text.
type Figure struct {
	Text  string // Folded.
	Value float64
	// Counts is false for a numeral that may be part of a word, as in 一直, 四川 and "the one".
	Counts bool
}

const (
	zhDigits      = "零一二三四五六七八九"
	englishSmall  = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
	englishTens   = "twenty thirty forty fifty sixty seventy eighty ninety"
	digitsFigure  = `\d+(?:,\d{3})*(?:\.\d+)?(?: ?(?:[百千万亿]|(?:k|w|hundred|thousand|grand|million)\b))?`
	chineseFigure = `[零〇一幺二两俩三仨四五六七八九十百千万亿]+`
)

var (
	englishWord = `(?:` + strings.ReplaceAll(englishSmall+" "+englishTens, " ", "|") + `|hundred|thousand|million)\b`
	figure      = NewPattern(digitsFigure + `|` + chineseFigure + `|\b` + englishWord + `(?:[ -](?:and )?` + englishWord + `)*`)
	counted     = NewPattern(`^[岁个元块号日月点年天斤次楼层人只条位周米台套间片颗]`)
	scales      = map[string]float64{
		"十": 10, "百": 100, "千": 1e3, "万": 1e4, "亿": 1e8,
		"hundred": 100, "k": 1e3, "thousand": 1e3, "grand": 1e3, "w": 1e4, "million": 1e6,
	}
)

// Figures gives the numbers of a text, in digits, Chinese numerals or English words.
func Figures(text string) (figures []Figure) {
	folded := Fold(text)
	for _, at := range figure().FindAllStringIndex(folded, -1) {
		one := Figure{Text: folded[at[0]:at[1]]}
		switch first := one.Text[0]; {
		case first >= '0' && first <= '9':
			one.Value = digitsValue(one.Text)
			one.Counts = true
		case first >= 'a' && first <= 'z':
			one.Value = spelledValue(strings.FieldsFunc(one.Text, func(r rune) bool { return r == ' ' || r == '-' }))
			one.Counts = one.Value > 1
		default:
			one.Value = spelledValue(strings.Split(one.Text, ""))
			one.Counts = one.Value > 1 && (len(one.Text) > len("十") || counted.In(folded[at[1]:]))
		}
		figures = append(figures, one)
	}
	return figures
}

func digitsValue(text string) float64 {
	scale := strings.TrimLeft(text, "0123456789,. ")
	digits := strings.NewReplacer(",", "", " ", "").Replace(strings.TrimSuffix(text, scale))
	value, _ := strconv.ParseFloat(digits, 64) // The pattern has let only a number through.
	return value * max(scales[scale], 1)
}

var otherDigits = strings.NewReplacer("〇", "零", "幺", "一", "两", "二", "俩", "二", "仨", "三")

// digitOf gives -1 for a word that is no number under a hundred.
func digitOf(word string) float64 {
	if at := slices.Index(strings.Fields(englishTens), word); at >= 0 {
		return float64(10 * (at + 2))
	}
	return float64(max(slices.Index(strings.Split(zhDigits, ""), otherDigits.Replace(word)), slices.Index(strings.Fields(englishSmall), word)))
}

// spelledValue reads 三万二, 一九九四 and "two hundred and six".
func spelledValue(parts []string) float64 {
	var total, group, digits, lastScale float64
	for i, part := range parts {
		scale, digit := scales[part], digitOf(part)
		isChinese := part[0] > 'z'
		switch {
		case scale > 1e3 || scale == 1e3 && !isChinese:
			total += max(group+digits, 1) * scale
			group, digits = 0, 0
		case scale > 0:
			group += max(digits, 1) * scale
			digits = 0
		case digit < 0:
		case isChinese && i == len(parts)-1 && lastScale > 0:
			digits = digit * lastScale / 10 // The unit after the last goes unsaid.
		case isChinese:
			digits = 10*digits + digit
		default:
			digits += digit
		}
		lastScale = scale
	}
	return total + group + digits
}
