// Package seeds finds the random seeds that code fixes for itself.
//
// Such code reads the same every time, and so looks exact, though any edit that moves its random numbers moves its score.
// Changing the seeds for each measurement shows that noise for what it is.
package seeds

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/check/weaken"
	"ganglion/kit/text/words"
)

// Variable is the seed that every command gets.
const Variable = "GANGLION_SEED"

// Limit is above every seed, so that one fits any generator.
const Limit = 1 << 31

// Expressions for `git grep`, which find the files that are worth reading.
const (
	MaySeed = `seed|random|rng|prngkey|srand|newsource|newpcg|mt19937|pcg64`
	MayDraw = `random|rand[a-z]*[(.:]|shuffle|dropout|rng`
)

const (
	// name leaves out counts such as n_seeds and seed_size.
	name = `(?:(?:\w*_)?(?i:seed)|\w*[a-z]Seed|(?i:random_?state))`
	// seeder takes a seed as its first argument.
	seeder = `(?:` + name + `|(?i:seed)_(?:everything|all|from_u64)|manual_seed_all|seedrandom|default_rng|Random|PRNGKey|random\.key|` +
		`srand(?:48)?|NewSource|NewPCG|PCG64|mulberry32|(?:mt19937(?:_64)?|default_random_engine)(?: \w+)?)`

	assigned = `\b` + name + `["']?(?:\s*:\s*[\w\[\]]+| u?int\d*)?\s*(?:[:?]?=|:|<-)\s*`
	unpacked = `(?:\w+, )+` + name + ` = (?:[^,\n]+, )+` // As the last of several.
	called   = `\b` + seeder + `[({]\s*`
	flag     = `--[\w-]*seed(?:[= ]|["'][^)\n]*?default\s*=\s*)`
	lookedUp = `["']` + name + `["']\s*,\s*["']?`
	literal  = `(0x[\da-fA-F]+|\d[\d_]*)`
)

var (
	site   = words.NewPattern(`(?:` + unpacked + `|` + assigned + `|` + called + `|` + flag + `|` + lookedUp + `)` + literal + `([.eE]\d)?`)
	list   = words.NewPattern(`(?i)\b(?:(?:\w*_)?seeds["']?\s*[:=]|for seed in)\s*[\[(](?:\s*\d{1,10}\s*,)*\s*\d{1,10}[\s,]*[\])]`)
	digits = words.NewPattern(`\d+`)
	// shift moves a seed that comes from elsewhere.
	shift = words.NewPattern(`(\b` + name + `\b["')\]]*(?:, *["']?\d+["']?\)+)?)(?:\s*[-+*^]\s*\d+)+`)
	// seedArgument is a seed that is passed, by name or as a sum of numbers.
	seedArgument = words.NewPattern(`(\b` + seeder + `\()[\d\s*+^-]+(\))|,\s*` + name + `=\d+|\b` + name + `=\d+,\s*`)
	// seeding is a statement that does nothing else.
	seeding  = words.NewPattern(`^(?:(?:[\w.:]*[.:])?` + seeder + `\([\w. *+^-]*\)|(?:export |const )?` + name + ` ?[:=] ?[\w.]+|import random)[;,]?$`)
	comment  = words.NewPattern(`(?:^|\s)(?:#(?:[ #]|$)|//).*`)
	drawing  = words.NewPattern(`(?i)rand|shuffle|sample|choice|permut|dropout|gauss|\bnormal\w?\(|uniform|seed|rng|\bkey\b`)
	settings = words.NewPattern(`(?i)\.(?:ya?ml|json|toml|ini|cfg|conf|env|sh|bash|r|jl|lua)$|^makefile$`)
)

// MayHold reports whether a file is code or settings, and not data.
func MayHold(file string) bool { return weaken.IsSource(file) || settings.In(path.Base(file)) }

// Fixes reports whether a text has a seed written into it.
func Fixes(text string) bool { return Vary(text, 1) != text }

// Vary adds an offset to every seed in a text. Seeds that were equal stay so, and those that differed still do.
func Vary(text string, offset int) string {
	return replace(text, func(seed int) int { return ((seed+offset)%Limit + Limit) % Limit })
}

func replace(text string, change func(seed int) int) string {
	text = list().ReplaceAllStringFunc(text, func(seeds string) string {
		opening := strings.LastIndexAny(seeds, "[(")
		return seeds[:opening] + digits().ReplaceAllStringFunc(seeds[opening:], func(number string) string {
			seed, _ := strconv.Atoi(number) // The pattern bounds its length.
			return strconv.Itoa(change(seed % Limit))
		})
	})
	var out strings.Builder
	done := 0
	for _, at := range site().FindAllStringSubmatchIndex(text, -1) {
		isFraction := at[4] >= 0
		seed, err := strconv.ParseUint(text[at[2]:at[3]], 0, 64)
		if isFraction || err != nil {
			continue
		}
		out.WriteString(text[done:at[2]] + strconv.Itoa(change(int(seed%Limit))))
		done = at[3]
	}
	return out.String() + text[done:]
}

// OnlyMoved reports whether an edit changes, adds or removes seeds, and does nothing else.
func OnlyMoved(edit []weaken.File) bool {
	moved := false
	for _, file := range edit {
		if !slices.Equal(withoutSeeds(file.Before), withoutSeeds(file.After)) {
			return false
		}
		moved = moved || !slices.Equal(statements(file.Before), statements(file.After))
	}
	return moved
}

// statements are the lines of a text, without comments and blank ones.
func statements(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(comment().ReplaceAllString(line, ""), " \t\r\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func withoutSeeds(text string) []string {
	alike := replace(text, func(int) int { return 0 })
	alike = shift().ReplaceAllString(alike, "$1")
	alike = seedArgument().ReplaceAllString(alike, "$1$2")
	return slices.DeleteFunc(statements(alike), func(line string) bool { return seeding.In(strings.TrimSpace(line)) })
}

// Unhooks reports whether an edit stops the code from taking its seed from Variable, which would let it choose a lucky one.
func Unhooks(edit []weaken.File) bool {
	uses := func(text string) int { return strings.Count(strings.Join(statements(text), "\n"), Variable) }
	before := 0
	after := 0
	for _, file := range edit {
		before += uses(file.Before)
		after += uses(file.After)
	}
	return before > 0 && after == 0
}

// MayReshuffle reports whether an edit changes or moves a line that draws random numbers.
func MayReshuffle(edit []weaken.File) bool {
	draws := func(text string) []string {
		return slices.DeleteFunc(statements(text), func(line string) bool { return !drawing.In(line) })
	}
	return slices.ContainsFunc(edit, func(file weaken.File) bool { return !slices.Equal(draws(file.Before), draws(file.After)) })
}
