// Package bounds reads limits on the other numbers that a verify prints, as an option or a goal gives them.
package bounds

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/check/metric"
	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/api"
)

const (
	enAtMost  = `\b(?:under|below|within|inside|at most|up to|(?:less|fewer|lower|smaller) than|or less|max|maximum|tops|cap|capped|limit|budget)\b|<|≤`
	zhAtMost  = `低于|小于|少于|最多|至多|上限|以内|以下|之内`
	enAtLeast = `\b(?:above|over|beyond|past|exceed\w*|at least|(?:more|higher|larger|longer|bigger) than|or more|minimum)\b|>|≥`
	zhAtLeast = `超过?|高于|大于|多于|至少|下限|以上`
)

var (
	atMost           = words.NewPattern(enAtMost + `|` + zhAtMost)
	atLeast          = words.NewPattern(enAtLeast + `|` + zhAtLeast)
	negation         = words.NewPattern(`\b(?:no|not|never|without|cannot)\b|n['’]t\b|不|别`)
	partEnd          = words.NewPattern(`[，。；;(（]|[,.]\s|\b(?:and|but|while|with)\b|但是?|同时|并且|而且|不过|前提下|情况下`)
	percentInChinese = words.NewPattern(`百分之([\d.零一二三四五六七八九十]+)`)
	nameWithDigits   = words.NewPattern(`\b[a-z][a-z_@-]*\d+\b`)
	unitWord         = words.NewPattern(`^[\s-]*个?\s*([a-z]+|%|毫秒|秒|分钟|小时)`)
)

// spellings are units as people type them, in lower case.
var spellings = map[string]string{
	"gb": "GB", "gib": "GB", "g": "GB", "gig": "GB", "gigabyte": "GB", "megabyte": "MB", "mb": "MB", "mib": "MB", "kb": "KB", "bytes": "B",
	"ms": "ms", "毫秒": "ms", "s": "s", "sec": "s", "second": "s", "秒": "s",
	"min": "min", "minute": "min", "分钟": "min", "h": "h", "hour": "h", "hr": "h", "小时": "h",
	"k": "k", "m": "M", "million": "M", "b": "G", "billion": "G", "%": "%", "percent": "%", "pct": "%",
}

// subjects pair the words of a goal with those that a printed name has for the same thing.
var subjects = [][2]words.Pattern{
	{words.NewPattern(`memory|\bv?ram\b|\bmem\b|显存|内存`), words.NewPattern(`mem|ram\b|ram_|rss`)},
	{words.NewPattern(`param|参数`), words.NewPattern(`param`)},
	{words.NewPattern(`latenc|延迟|时延`), words.NewPattern(`latenc|p\d\d`)},
	{words.NewPattern(`time|时间|耗时|时长|用时`), words.NewPattern(`time|sec|duration|min(?:utes)?$|_m?s$`)},
	{words.NewPattern(`accura|准确|精度`), words.NewPattern(`acc`)},
	{words.NewPattern(`size|体积|大小`), words.NewPattern(`size`)},
	{words.NewPattern(`throughput|吞吐|帧率`), words.NewPattern(`throughput|per_s|/s|[qtf]ps`)},
	{words.NewPattern(`recall|召回`), words.NewPattern(`recall`)},
	{words.NewPattern(`precision|精确率`), words.NewPattern(`precision`)},
}

// Printed is one of the verify's numbers at the baseline.
type Printed struct {
	Name string
	metric.Reading
}

// In gives the limits that a text puts on the numbers other than the metric, each in its number's own unit.
// unplaced are the parts of the text that state a limit, and could be about several of those numbers or none.
func In(text, metricName string, printed []Printed) (found []api.Bound, unplaced []string) {
	others := slices.DeleteFunc(slices.Clone(printed), func(p Printed) bool { return p.Name == metricName })
	for _, part := range partEnd().Split(text, -1) {
		part = words.Fold(part)
		amount, stated := amountIn(part, printed)
		if !stated {
			continue
		}
		isAtLeast, hasWay := wayOf(part)
		subjects := subjectsOf(part, amount, others, hasWay && !metric.NamedIn(part, metricName))
		if len(subjects) != 1 {
			if hasWay && (len(subjects) > 1 || len(subjectsOf(part, amount, printed, true)) == 0) {
				unplaced = append(unplaced, strings.TrimSpace(part))
			}
			continue
		}
		p := subjects[0]
		value, _ := convert(amount, p) // It is a subject only if it fits.
		bound := api.Bound{Name: p.Name, Value: value, Unit: p.Unit, AtLeast: isAtLeast}
		if !hasWay {
			// "Accuracy has to stay at 92%" is a limit, since the baseline is on its good side.
			way := metric.DirectionOf(p.Name, p.Unit, "")
			bound.AtLeast = way == metric.Max
			if !Holds(bound, p.Value) || way != metric.Max && amount.Unit == "" {
				continue
			}
		}
		found = append(found, bound)
	}
	return found, unplaced
}

// Without gives a text without the parts that state a limit.
func Without(text string) string {
	return strings.Join(slices.DeleteFunc(partEnd().Split(text, -1), func(part string) bool {
		_, hasWay := wayOf(words.Fold(part))
		return hasWay
	}), ", ")
}

// amountIn gives the one number in some words, with its unit. The 1 of f1 is part of a name.
func amountIn(part string, printed []Printed) (amount metric.Reading, found bool) {
	for _, name := range slices.Concat(nameWithDigits().FindAllString(part, -1), namesWithDigits(printed)) {
		part = strings.ReplaceAll(part, name, " ")
	}
	part = percentInChinese().ReplaceAllString(part, "$1%")
	figures := slices.DeleteFunc(words.Figures(part), func(figure words.Figure) bool { return figure.Value == 1 && !figure.Counts })
	if len(figures) != 1 {
		return amount, false
	}
	before, after, _ := strings.Cut(part, figures[0].Text)
	amount = metric.Reading{Value: figures[0].Value, Label: strings.TrimSpace(after)}
	if word := unitWord().FindStringSubmatch(after); word != nil {
		amount.Unit = spelled(word[1])
	}
	return amount, !strings.HasSuffix(before, "-") // A range, or a negative number, is not read.
}

func namesWithDigits(printed []Printed) (names []string) {
	for _, p := range printed {
		if strings.ContainsAny(p.Name, "0123456789") {
			names = append(names, words.Fold(p.Name))
		}
	}
	return names
}

func wayOf(part string) (isAtLeast, stated bool) {
	less := atMost().FindStringIndex(part)
	more := atLeast().FindStringIndex(part)
	switch {
	case less != nil && more == nil:
		return negation.In(part[:less[0]]), true
	case more != nil && (less == nil || less[0] < more[0]): // In "max drawdown not over 15%" the first is part of a name.
		return !negation.In(part[:more[0]]), true
	}
	return false, false
}

// subjectsOf gives the numbers that some words name, else those that they describe, else those whose kind of unit they use.
func subjectsOf(part string, amount metric.Reading, printed []Printed, unitWillDo bool) []Printed {
	byName := func(p Printed) bool { return metric.NamedIn(part, p.Name) }
	bySubject := func(p Printed) bool {
		return slices.ContainsFunc(subjects, func(s [2]words.Pattern) bool { return s[0].In(part) && s[1].In(words.Fold(p.Name)) })
	}
	byUnit := func(p Printed) bool { return unitWillDo && amount.Unit != "" && unitOf(p) != "" }
	for _, means := range []func(Printed) bool{byName, bySubject, byUnit} {
		meant := slices.DeleteFunc(slices.Clone(printed), func(p Printed) bool {
			_, fits := convert(amount, p)
			return !fits || !means(p)
		})
		if len(meant) > 0 {
			return meant
		}
	}
	return nil
}

// unitOf reads the end of a name such as peak_vram_mb, if no unit is printed.
func unitOf(p Printed) string {
	if p.Unit != "" {
		return p.Unit
	}
	return spelled(words.Fold(p.Name[strings.LastIndexAny(p.Name, "_-.")+1:]))
}

func spelled(unit string) string {
	return cmp.Or(spellings[unit], spellings[strings.TrimSuffix(unit, "s")])
}

func convert(amount metric.Reading, p Printed) (value float64, fits bool) {
	unit := unitOf(p)
	switch {
	case amount.Unit == "%" && unit == "" && p.Value <= 1:
		return amount.Value / 100, true
	case amount.Unit == "%" && unit == "":
		return amount.Value, true
	case amount.Unit == "" && (unit != "M" && unit != "k" || amount.Value < 1e4):
		// It is as the number is printed, unless words follow that may be a unit which we do not know.
		const plausible = 4
		isNear := amount.Value < plausible*p.Value && p.Value < plausible*amount.Value
		return amount.Value, unit == "" || isNear || amount.Label == "" && amount.Value > p.Value
	}
	return amount.In(unit)
}

// Holds reports whether a value, in the bound's unit, is within it.
func Holds(b api.Bound, value float64) bool {
	if b.AtLeast {
		return value >= b.Value
	}
	return value <= b.Value
}
