package phrase

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

var (
	token      = words.NewPattern(`[^\s\p{Han}，。；：、！（）]+`)
	argument   = words.NewPattern(`^[ \t]*((?:"[^"]*"|'[^']*'|[^\s，。；、！（）])+)`)
	lastQuoted = words.NewPattern(`(?:^|[\s,:\p{Han}])("[^"]+"|“[^”]+”|'[^']+'|「[^」]+」|\[[^\]]+\]|【[^】]+】)[\s。.]*$`)
	label      = words.NewPattern(`(?:验证命令|验证|命令|(?:verify|check)(?: command)?|command)\s*:\s*|验证命令(?:是|为|用)\s*`)
	script     = words.NewPattern(`^(?:\.{1,2}[/\\]\S+|(?:scripts?|bin|tools)/[\w.-]+|\S+\.(?:sh|bat|cmd|ps1)|/\S*/bin/\S+|\.?venv/bin/\S+)$`)
	assignment = words.NewPattern(`^[A-Z][A-Z0-9_]*=\S*$`)
	versioned  = words.NewPattern(`^(python|ruby|php|perl)[\d.]+$`)
	pathOrFlag = words.NewPattern(`^-|^\.$|[/\\]|[^.\s]\.\w`)
	plainWord  = words.NewPattern(`^[A-Za-z]+(?:'[a-z]+)?$`)
	hanRun     = words.NewPattern(`\p{Han}`)
	inQuotes   = words.NewPattern(`"[^"]*"|'[^']*'`)
	// courtesy is what may follow a command without adding to the goal.
	courtesy = words.NewPattern(`^(?:[\s\pP]|来?验证|就行|就好|即可|谢谢|吧|please|thanks|thank you|to verify|to check)*$`)
)

const (
	// programs are no English words, so they can start a command wherever they stand.
	programs = "pytest tox nox ruff mypy flake8 pylint eslint tsc jest vitest mocha npx bunx uvx mvn gradle gradlew " +
		"ctest cmake golangci-lint hyperfine rspec phpunit shellcheck bazel"
	// runners need a subcommand, or a file or a flag.
	runners     = "go cargo npm pnpm yarn bun deno dotnet swift mix uv poetry pipenv bundle rake just zig flutter dart docker git composer"
	subcommands = "test tests run bench build vet check clippy lint exec t e2e benchmark " +
		"start diff compose analyze typecheck clean all verify install package src unit"
	// takers need a file or a flag.
	takers = "python node ruby php perl bash sh zsh pwsh powershell java julia lua Rscript cat wc grep diff cmp test"
	// wantAName are followed by a word of the user's own choosing.
	wantAName = "make run exec npx bunx uvx just rake yarn pnpm && || | ;"
	prose     = "it the a an my our this that these those them sure everything things each every us so and with without is are to " +
		"until please thanks pass passes passing passed green faster quicker smaller " +
		"work works succeed succeeds fail fails failing now but don't"
)

// startsCommand judges a word by itself and by the words after it.
func startsCommand(word string, after []string) bool {
	next := ""
	if len(after) > 0 {
		next = after[0]
	}
	if !pathOrFlag.In(next) {
		next = token().FindString(next)
	}
	word = versioned().ReplaceAllString(word, "$1")
	switch {
	case script.In(word), words.Among(programs, word):
		return true
	case words.Among(runners, word):
		subcommand, _, _ := strings.Cut(strings.TrimRight(next, ",."), ":")
		return words.Among(subcommands, subcommand) || pathOrFlag.In(next)
	case words.Among(takers, word):
		return pathOrFlag.In(next)
	case word == "make":
		return !makeIsAVerb(next, after)
	case word == "cd":
		return len(after) > 2 && slices.Contains(after, "&&")
	}
	return assignment.In(word) && next != "" && startsCommand(next, after[1:])
}

// makeIsAVerb knows the verb by its having an object and a result: "make tests pass".
func makeIsAVerb(next string, after []string) bool {
	switch {
	case words.Among(prose, next):
		return true
	case len(after) < 2, next == "test", strings.HasSuffix(after[0], ","):
		return false
	}
	return plainWord.In(after[1]) && !words.Among(subcommands, after[1])
}

// commandLength finds where the command at an offset gives way to the sentence again.
func commandLength(sentence string, offset int) (length int) {
	text := sentence[offset:]
	chinese := hanRun.In(sentence[:offset]) // In a Chinese sentence, a Latin word is part of the command.
	previous := ""
	for {
		at := argument().FindStringSubmatchIndex(text[length:])
		if at == nil {
			return length
		}
		start := length + at[2]
		word := text[start : length+at[3]]
		if resumes, found := chineseProseIn(word); found {
			return max(length, len(strings.TrimRight(text[:start+resumes], " \t")))
		}
		trimmed := trimSentenceEnd(word)
		if length > 0 && !chinese && isEnglishProse(trimmed, previous) {
			return length
		}
		length = start + len(trimmed)
		if trimmed != word {
			return length
		}
		previous = word
	}
}

// chineseProseIn finds where a word turns into the sentence. Chinese in quotes or in a path is part of the command.
func chineseProseIn(word string) (offset int, found bool) {
	if !hanRun.In(inQuotes().ReplaceAllString(word, "x")) {
		return 0, false
	}
	offset = hanRun().FindStringIndex(word)[0]
	inPath := pathOrFlag.In(word[offset:]) && (offset == 0 || strings.ContainsAny(word[:offset], "/\\_-"))
	return offset, !inPath
}

// trimSentenceEnd drops the punctuation that ends a sentence, which "./..." and "." do not.
func trimSentenceEnd(word string) string {
	word = strings.TrimRight(word, ",!?")
	if !strings.HasSuffix(word, "..") && len(word) > 1 {
		return strings.TrimSuffix(word, ".")
	}
	return word
}

// isEnglishProse reports whether a word belongs to the sentence, and is no argument of the word before it.
func isEnglishProse(word, previous string) bool {
	if !plainWord.In(word) {
		return false
	}
	if words.Among(prose, strings.ToLower(word)) {
		return true
	}
	wantsName := words.Among(wantAName, previous) || strings.HasPrefix(previous, "-") || script.In(previous) || assignment.In(previous)
	return !wantsName && !words.Among(subcommands, word)
}

// split tells the goal from the command, which is "" if there seems to be none.
// A command in the middle of a sentence stays in the goal, with whatever is asked after it.
func split(text string) (goal, command string) {
	span := words.NewSpan(strings.TrimSpace(strings.ReplaceAll(text, "\u3000", " ")))
	text = span.Typed
	if at := label().FindStringIndex(span.Folded); at != nil {
		rest := span.Slice(at[1], len(span.Folded)).Typed
		command, after, _ := strings.Cut(strings.NewReplacer("，", "\n", "；", "\n", "。", "\n").Replace(rest), "\n")
		return span.Slice(0, at[0]).Typed + strings.ReplaceAll(after, "\n", " "), unquote(command)
	}
	if at := lastQuoted().FindStringSubmatchIndex(text); at != nil && at[2] > 0 {
		quoted := text[at[2]:at[3]]
		if !hanRun.In(quoted) && !endsInCommand(text) {
			return text[:at[2]], unquote(quoted)
		}
	}
	// Of several, the last: "修复 pytest 的警告 pytest -q".
	var from, to int
	for _, at := range token().FindAllStringIndex(text, -1) {
		if at[0] >= to && startsCommand(strings.TrimRight(text[at[0]:at[1]], ",!"), strings.Fields(text[at[1]:])) {
			from = at[0]
			to = from + commandLength(text, from)
		}
	}
	if to > 0 && courtesy.In(words.Fold(text[to:])) {
		return text[:from], text[from:to]
	}
	return text, text[from:to]
}

// endsInCommand tells `提速 pytest -k "slow"` from `提速 "my-check"`.
func endsInCommand(text string) bool {
	return slices.ContainsFunc(token().FindAllStringIndex(text, -1), func(at []int) bool {
		outsideQuotes := strings.Count(text[:at[0]], `"`)%2 == 0
		return outsideQuotes &&
			startsCommand(text[at[0]:at[1]], strings.Fields(text[at[1]:])) &&
			at[0]+commandLength(text, at[0]) == len(text)
	})
}
