package words

import (
	"slices"
	"strconv"
	"strings"
)

var spelled = map[string]float64{
	"one": 1, "two": 2, "twice": 2, "other": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"twelve": 12, "fifteen": 15, "twenty": 20, "thirty": 30, "half a": 0.5, "half an": 0.5, "半": 0.5, "两": 2,
}

// Number reads folded digits, a Chinese numeral under 1,000, or a common English one. Anything else is 0.
func Number(text string) float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		return value
	}
	if hundreds, rest, ok := strings.Cut(text, "百"); ok {
		return 100*max(1, Number(hundreds)) + Number(strings.TrimPrefix(rest, "零"))
	}
	if tens, ones, ok := strings.Cut(text, "十"); ok {
		return 10*max(1, Number(tens)) + Number(ones)
	}
	return spelled[text] + float64(slices.Index(strings.Split("一二三四五六七八九", ""), text)+1)
}
