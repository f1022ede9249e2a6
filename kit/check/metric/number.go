package metric

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/words"
)

// numberLike is all that could belong to a number, so that half of one is never taken for the whole.
const numberLike = `[-+]?\.?\d(?:[\d_]|[.,:]\d|\.?[eE][-+]?\d|[hm]\d)*`

var (
	// number has commas only between thousands. "12,5" could be two numbers or a decimal.
	number   = words.NewPattern(`^([-+]?(?:(?:[1-9]\d{0,2}(?:[,_]\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)\s*([\pL%/]*)$`)
	nextWord = words.NewPattern(`^( *)([A-Za-zµμ%/]+|[纳微毫]?秒|分钟)`)
)

// Reading is a number with what it was counted in.
type Reading struct {
	Value float64
	Unit  string
	// Label is the words that a pattern matched around the number.
	Label string
}

// scale is one kind of unit, with the size of each spelling.
type scale map[string]float64

var (
	times = scale{
		"ps": 1e-3, "ns": 1, "nsec": 1, "纳秒": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "usec": 1e3, "微秒": 1e3, "ms": 1e6, "msec": 1e6, "毫秒": 1e6,
		"s": 1e9, "sec": 1e9, "secs": 1e9, "second": 1e9, "seconds": 1e9, "秒": 1e9, "min": 60e9, "分钟": 60e9, "h": 3600e9,
	}
	// Steps of 1,024 keep the order of sizes, whether a tool steps by that or by 1,000.
	sizes = scale{
		"B": 1, "bytes": 1, "kB": 1 << 10, "KB": 1 << 10, "KiB": 1 << 10, "MB": 1 << 20, "MiB": 1 << 20, "GB": 1 << 30, "GiB": 1 << 30,
	}
	counts = scale{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "G": 1e9}
)

// In gives the value in another unit, if it is one of the same kind.
func (r Reading) In(unit string) (float64, bool) {
	if r.Unit == unit {
		return r.Value, true
	}
	from, fromPer, _ := strings.Cut(r.Unit, "/")
	to, toPer, _ := strings.Cut(unit, "/")
	above, aboveFits := ratio(from, to)
	below, belowFits := ratio(fromPer, toPer)
	return r.Value * above / below, aboveFits && belowFits
}

func ratio(from, to string) (float64, bool) {
	for _, kind := range []scale{times, sizes, counts} {
		if kind[from] > 0 && kind[to] > 0 {
			return kind[from] / kind[to], true
		}
	}
	return 1, from == to
}

// parse reads a number and its unit, with nothing around them.
func parse(text string) (Reading, bool) {
	text = strings.TrimSpace(text)
	match := number().FindStringSubmatch(text)
	if match == nil {
		duration, err := time.ParseDuration(text) // Such as 1m3.5s.
		return Reading{Value: duration.Seconds(), Unit: "s"}, err == nil
	}
	value, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(match[1]), 64)
	return Reading{Value: value, Unit: match[2]}, err == nil
}

// unitAt gives the unit that some text starts with. A word that stands apart from its number is one only if we know it, or it is a rate.
func unitAt(text string) string {
	match := nextWord().FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	word := match[2]
	if match[1] == "" || times[word] > 0 || sizes[word] > 0 || strings.Contains(word, "/") && len(word) > 1 {
		return word
	}
	return ""
}

// Median needs at least one value.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[(len(sorted)-1)/2]/2 + sorted[len(sorted)/2]/2
}
