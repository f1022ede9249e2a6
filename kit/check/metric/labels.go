package metric

import (
	"regexp"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

const (
	// keyValue is what follows a key in JSON, a Python dict or a log line. Python may print a number inside its type.
	keyValue  = `["']?(?:[\w.]+\()?(` + numberLike + `|(?i:[-+]?(?:nan|inf|infinity|null|none))\b)`
	separator = `["']?\s*[:=：]\s*`
	// maxKeys are offered.
	maxKeys = 200
)

var (
	declared     = words.NewPattern(`^(?i:metric):?\s+([^\s=]+)\s*=\s*(.*)$`)
	severalSigns = words.NewPattern(`\s[^\s=]+=`)
	anyKey       = words.NewPattern(`(\pL[\pL\d_/@.-]*)` + separator + keyValue)
	anyNumber    = words.NewPattern(numberLike)
	lastWord     = words.NewPattern(`(?:^|\s)(\pL+) $`)
)

type declaration struct{ name, value string }

// declarations gives the names and values on a METRIC line.
func declarations(line string) (pairs []declaration) {
	for match := declared().FindStringSubmatch(line); match != nil; {
		next := severalSigns().FindStringIndex(match[2])
		if next == nil {
			return append(pairs, declaration{name: match[1], value: match[2]})
		}
		pairs = append(pairs, declaration{name: match[1], value: strings.TrimSpace(match[2][:next[0]])})
		match = declared().FindStringSubmatch("METRIC" + match[2][next[0]:])
	}
	return pairs
}

func declaredAs(name string, lines []string) (found []sighting) {
	for i, line := range lines {
		for _, pair := range declarations(line) {
			if strings.EqualFold(pair.name, name) {
				found = append(found, sighting{line: i, text: pair.value})
			}
		}
	}
	return found
}

// labelledAs finds a name that is a key, or failing that one with only space before its number.
func labelledAs(name string, lines []string) (found []sighting) {
	lower := strings.ToLower(name)
	for _, between := range []string{separator, `\s+`} {
		label := regexp.MustCompile(`(?:^|[^\w/@.-])((?i:` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `))` + between + keyValue)
		for i, line := range lines {
			if !strings.Contains(strings.ToLower(line), lower) {
				continue
			}
			for _, at := range label.FindAllStringSubmatchIndex(line, -1) {
				qualifier := strings.TrimSpace(lastWord().FindString(line[max(0, at[2]-40):at[2]]))
				if !strings.EqualFold(qualifier, "METRIC") { // In mid-line, that is make showing the command that prints it.
					found = append(found, sighting{line: i, text: line[at[4]:at[5]] + unitAt(line[at[5]:]), qualifier: qualifier})
				}
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// matches widens a pattern's group to the whole number that it is part of, with its unit, on each side where the pattern ends with it.
// `(\d+)` would otherwise read 1,870 as 1, and take 1.3 s for less than 940 ms.
func matches(pattern *regexp.Regexp, lines []string) (found []sighting) {
	for i, line := range lines {
		all := pattern.FindAllStringSubmatchIndex(line, -1)
		if all == nil {
			continue
		}
		numbers := anyNumber().FindAllStringIndex(line, -1)
		for _, at := range all {
			start, end := at[0], at[1]
			if len(at) > 2 && at[2] >= 0 {
				start, end = at[2], at[3]
			}
			whole, _ := slices.BinarySearchFunc(numbers, start, func(span []int, offset int) int { return span[1] - 1 - offset })
			if whole < len(numbers) && numbers[whole][0] <= start {
				start, end = widened(start, end, at, numbers[whole])
			}
			text := line[start:end]
			if whole < len(numbers) && end == numbers[whole][1] {
				text += unitAt(line[end:])
			}
			found = append(found, sighting{line: i, text: text, label: line[min(at[0], start):start] + " " + line[end:max(at[1], end)]})
		}
	}
	return found
}

// widened gives a group's bounds once it has grown into its number, where the match does not go on past the group.
func widened(start, end int, match, number []int) (int, int) {
	if start == match[0] {
		start = number[0]
	}
	if end == match[1] {
		end = max(end, number[1])
	}
	return start, end
}

// Offer is the metrics that some output holds, by how sure it is that they are meant as one.
type Offer struct {
	Declared  []string // In METRIC lines.
	Benchmark string   // What a benchmark tool that we know measures.
	Keys      []string // Any other name with a number.
}

// Offered lists the metrics in plain text.
func Offered(printed string) (offer Offer) {
	lines := split(printed)
	add := func(names *[]string, name string) {
		if len(*names) < maxKeys && !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	for _, line := range lines {
		for _, pair := range declarations(line) {
			add(&offer.Declared, pair.name)
		}
		for _, match := range anyKey().FindAllStringSubmatch(line, -1) {
			add(&offer.Keys, match[1])
		}
	}
	for _, result := range benchmarks(lines) {
		if offer.Benchmark == "" {
			offer.Benchmark = result.unit
		}
		add(&offer.Keys, result.unit)
	}
	return offer
}
