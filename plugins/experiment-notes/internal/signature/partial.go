package signature

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// FragmentMark opens an error of which only a piece was seen, with its line breaks lost.
const FragmentMark = "… "

// Overlaps reports whether two signatures may be one error, of which a pipe has cut off the start or the end.
// The commands must be for the same thing, since a few lines say less than all of them.
func (s Signature) Overlaps(other Signature) bool {
	shared := min(len(s.Lines), len(other.Lines), maxKeyLines)
	if shared == 0 {
		return false
	}
	endOf := func(lines []string) []string { return lines[len(lines)-shared:] }
	isShorter := len(s.Lines) != len(other.Lines)
	// Lines that name different things are different errors, however alike they end.
	named := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasSuffix(line, "[]") })
	}
	isSubset := func(few, many []string) bool {
		return !slices.ContainsFunc(few, func(line string) bool { return !slices.Contains(many, line) })
	}
	if !isSubset(named(s.Lines), other.Lines) && !isSubset(named(other.Lines), s.Lines) {
		return false
	}
	same := slices.Equal(endOf(s.Lines), endOf(other.Lines)) || isShorter && slices.Equal(s.Lines[:shared], other.Lines[:shared])
	return same && !isVague(strings.Join(endOf(s.Lines), "\n"))
}

var plainWord = words.NewPattern(`^[\pL_][\pL\d_@.-]*$`)

// HoldsFragment reports whether some output has the words of a fragment in their order, paths and numbers aside.
func HoldsFragment(output, fragment string) bool {
	const fewestWords = 5
	wording := func(text string) []string {
		all := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n:,;'\"()[]", r) })
		return slices.DeleteFunc(all, func(word string) bool { return !plainWord.In(word) })
	}
	piece := wording(strings.TrimPrefix(fragment, FragmentMark))
	if len(piece) < fewestWords || !cue.In(fragment) {
		return false
	}
	// Its first and last word may be cut, and a pipe may now show less of it.
	piece = piece[1 : len(piece)-1]
	shown := " " + strings.Join(wording(colour().ReplaceAllString(output, "")), " ") + " "
	for start := range piece[:len(piece)-fewestWords+3] {
		if rest := strings.Join(piece[start:], " "); cue.In(rest) && len(piece)-start >= min(len(piece), 2*fewestWords) && strings.Contains(shown, " "+rest+" ") {
			return true
		}
	}
	return false
}

// code is the name of an error, such as ENOSPC or ModuleNotFoundError.
var code = words.NewPattern(`\b(?:E[A-Z_]{4,}|[A-Z]{1,4}\d{3,5}|[A-Z]\w+(?:Error|Exception))\b`)

// QuotedIn reports whether a lesson names an error by its code or quotes one of its lines.
func QuotedIn(lesson string, s Signature) bool {
	codes := slices.DeleteFunc(code().FindAllString(s.Excerpt, -1), func(name string) bool { return name == "ERROR" })
	return slices.ContainsFunc(append(codes, strings.Split(s.Excerpt, "\n")...), func(part string) bool { return strings.Contains(lesson, part) })
}
