package oldlogs

import (
	"math"
	"strconv"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var (
	withPoint = words.NewPattern(`^[+-]?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d*)?(?:e[+-]?\d+)?$`)
	withComma = words.NewPattern(`^[+-]?(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d*)?(?:e[+-]?\d+)?$`)
	padding   = strings.NewReplacer(" ", "", "\u00a0", "", "\u202f", "", "'", "", "’", "", "%", "", "−", "-")
)

func bareFigure(text string) string { return padding.Replace(words.Fold(strings.TrimSpace(text))) }

// decimalMarkOf is the mark that a column shows itself to use, or 0 if it shows none, or both.
func decimalMarkOf(column []string) rune {
	var point, comma bool
	for _, text := range column {
		text = bareFigure(text)
		point = point || withPoint.In(text) && !withComma.In(text)
		comma = comma || withComma.In(text) && !withPoint.In(text)
	}
	switch {
	case point == comma:
		return 0
	case comma:
		return ','
	}
	return '.'
}

// figure reads a cell, which may hold none. The tools write a point, so only a comma is in doubt when the column does not say.
func figure(written string, mark rune) (*float64, error) {
	text := bareFigure(written)
	point := withPoint.In(text)
	comma := withComma.In(text)
	switch {
	case text == "" || text == "-" || text == "n/a" || text == "nan":
		return nil, nil
	case point && comma && mark == 0 && strings.Contains(text, ","):
		return nil, notAFigure(lang.T("the comma in %q may mark decimals or thousands",
			"%q 中的逗号可能是小数点，也可能是千位分隔符", written))
	case comma && (!point || mark == ','):
		text = strings.NewReplacer(".", "", ",", ".").Replace(text)
	case point:
		text = strings.ReplaceAll(text, ",", "")
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsInf(value, 0) || !point && !comma {
		return nil, notAFigure(lang.T("the metric %q is not a number", "指标 %q 不是数字", lang.Clip(written, 40)))
	}
	return &value, nil
}

func notAFigure(why lang.Text) error {
	return sdk.Fail(sdk.InvalidInput, why, lang.T("Write it like 1234.5.", "请写成 1234.5 的形式。"))
}
