package redact

import (
	_ "embed"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/linear"
	"ganglion/kit/text/speech"
)

// People often give a secret with no label, and say what it does: "punch in 2749 at the side gate". No list of words
// covers that, so in a short remark a classifier judges each token that could be one. In a long text, such as a log,
// words and numbers meet by chance.

const longestRemark, mostLines = 360, 4

// The classifier's classes.
const (
	ordinaryToken = iota
	secretToken
	tokenClasses
)

// leastLead is by how much "secret" must beat "ordinary". Cross-validated, 0, 20 and 40 find 97.8, 97.0 and 96.2% of
// secrets, and mistake 2.7, 1.3 and 0.4% of ordinary notes that hold a number.
const leastLead = linear.Margin / 2

// weightsTable is written by `go test ./kit/redact -run Weights -retrain`.
//
//go:embed weights.tsv
var weightsTable string

var classifier = linear.Load(weightsTable, tokenClasses)

// isRelease finds a product's name with its number, such as utf-8, which only a label makes a secret.
var isRelease = lazy(`^[a-z]+-\d\d?$`)

func inRemark(t text) (found []span) {
	for _, token := range t.candidates() {
		scores := classifier.Scores(t.featuresOf(token))
		if scores[secretToken]-scores[ordinaryToken] >= leastLead && !isRelease().MatchString(t.even[token.start:token.end]) {
			found = append(found, token)
		}
	}
	return found
}

// inParts is a number that is given a digit or a turn of the dial at a time.
var inParts = lazy(`\b\d\d?(?:(?: (?:left|right),? |[左右])\d\d?){2,3}\b|\b\d\d?(?: \d\d?){2,7}\b|\b\d{3,4}(?: \d{3,4}){1,3}\b`)

// candidates gives the tokens of a remark that have a digit, or a sign that no word has.
func (t text) candidates() (found []span) {
	if len(t.lower) > longestRemark || strings.Count(t.lower, "\n") >= mostLines {
		return nil
	}
	if !strings.Contains(strings.TrimSpace(t.ascii), " ") && t.ascii == t.even {
		return nil // A token alone says nothing of what it is for.
	}
	var numbers []span
	if count(t.ascii, isDigit) >= 3 {
		for _, match := range inParts().FindAllStringIndex(t.lower, -1) {
			numbers = append(numbers, span{match[0], match[1]})
		}
	}
	for word := range runs(t.ascii, func(b byte) bool { return b > ' ' && strings.IndexByte("\"',();`", b) < 0 }) {
		if isPath().MatchString(t.ascii[word.start:word.end]) {
			continue
		}
		for part := range runs(t.ascii[word.start:word.end], func(b byte) bool { return strings.IndexByte(":/=", b) < 0 }) {
			token := t.trim(span{word.start + part.start, word.start + part.end}, ".?")
			if couldBeSecret(t.even[token.start:token.end]) && !slices.ContainsFunc(numbers, token.overlaps) {
				found = append(found, token)
			}
		}
	}
	found = append(found, numbers...)
	if count(t.ascii, isDigit) >= telephoneDigits {
		for _, match := range telephone().FindAllStringIndex(t.lower, -1) {
			found = slices.DeleteFunc(found, span{match[0], match[1]}.overlaps)
		}
	}
	return found
}

const telephoneDigits = 10

// telephone finds a number with its country's code or its trunk's 0, a Chinese mobile number, and one grouped as only those are.
var telephone = lazy(`\+\d(?:[ -]?\d){9,13}\b|\b0(?:[ -]?\d){9,10}\b|\b0\d{3}-\d{8}\b|\b1[3-9]\d{9}\b` +
	`|\b\d{3}(?:\) ?|[ -])\d{3,4}[ -]\d{4}\b`)

// isPath finds an address or a file's path, whose secrets syntax.go knows. One slash may only part a name from its password.
var isPath = lazy(`^[~.]*/.|/.*/`)

func couldBeSecret(value string) bool {
	hasSign := strings.ContainsAny(strings.TrimRight(value, "!"), "!@#$")
	if count(value, isDigit) == 0 && !hasSign {
		return false
	}
	return isLiteral(value) && !termOfArt().MatchString(value) && !isAddress().MatchString(value) && !isOtherShape().MatchString(value)
}

// isOtherShape finds a version or an amount, an id of ours, and a hash in hex.
var isOtherShape = lazy(`\d\.\d|^\d+[%+]$|^\[?[a-z]{1,3}_[0-9a-z]{6,}\]?$|^(?:\d+[a-f]+\d|[a-f]+\d+[a-f])[0-9a-f]{3,}$`)

// featuresOf gives a token's shape, the words next to it in their order, and all the words of its remark.
func (t text) featuresOf(token span) []string {
	value := t.even[token.start:token.end]
	kind := kindOf(value)
	features := []string{"kind " + kind, "shape " + shapeOf(value), fmt.Sprint("length ", kind, min(len(value), 12+len(value)/8))}
	for name, holds := range map[string]bool{
		"year":    year().MatchString(value),
		"round":   strings.HasSuffix(value, "00"),
		"measure": speech.IsMeasure(t.after(token.start, 40)) || counts().MatchString(t.after(token.end, 24)),
		"other":   namesOther().MatchString(t.before(token.start, 32)),
		"mixed":   looksLikePassword(value),
		"random":  looksRandom(value),
	} {
		if holds {
			features = append(features, "is "+name, "is "+name+kind)
		}
	}
	before := wordsIn(t.lower[:token.start])
	after := wordsIn(t.lower[token.end:])
	features = append(features, fmt.Sprint("words ", bits.Len(uint(len(before)+len(after)))))
	features = append(features, remarkFeatures(before, kind)...)
	features = append(features, remarkFeatures(after, kind)...)
	slices.Reverse(before)
	features = append(features, sideFeatures("<", before, kind)...)
	features = append(features, sideFeatures(">", after, kind)...)
	slices.Sort(features)
	return slices.Compact(features)
}

// sideFeatures takes the words on one side of a token, nearest first.
func sideFeatures(side string, words []string, kind string) (features []string) {
	const inOrder, near = 3, 6
	words = append(words, "$")
	for n := 1; n <= min(inOrder, len(words)); n++ {
		features = append(features, side+strings.Join(words[:n], " "))
	}
	features = append(features, side+kind+" "+words[0])
	for i, word := range words[:min(near, len(words))] {
		features = append(features, side+"~"+word)
		if i > 0 && word[0] >= utf8.RuneSelf {
			features = append(features, side+"~"+word+words[i-1])
		}
	}
	return features
}

func remarkFeatures(words []string, kind string) (features []string) {
	for i, word := range words {
		features = append(features, "has "+word, "has "+word+" "+kind)
		if i > 0 {
			features = append(features, "has "+words[i-1]+"+"+word)
		}
		if len(word) > 4 && word[0] < utf8.RuneSelf {
			features = append(features, "starts "+word[:4], "ends "+word[len(word)-4:])
		}
	}
	return features
}

var wordOrSign = lazy(`[a-z']+|\d+|\S`)

// wordsIn counts a Chinese character as a word, and all numbers as the same one.
func wordsIn(lower string) []string {
	words := wordOrSign().FindAllString(lower, -1)
	for i, word := range words {
		if isDigit(word[0]) {
			words[i] = "0"
		}
	}
	return words
}

// kindOf is the coarsest account of a token: digits, capitals and digits, or a mix.
func kindOf(value string) string {
	switch {
	case count(value, isLetter) == 0:
		return "N"
	case count(value, isLower) == 0:
		return "C"
	}
	return "M"
}

// shapeOf gives "Aa@0" for Spring@2024.
func shapeOf(value string) string {
	const longest = 6
	shape := []byte(value)
	for i, b := range shape {
		switch {
		case isUpper(b):
			shape[i] = 'A'
		case isLower(b):
			shape[i] = 'a'
		case isDigit(b):
			shape[i] = '0'
		case strings.IndexByte("!@$%^&*", b) >= 0:
			shape[i] = '@'
		case b >= utf8.RuneSelf:
			shape[i] = '?'
		}
	}
	shape = slices.Compact(shape)
	return string(shape[:min(len(shape), longest)])
}
