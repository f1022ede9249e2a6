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
	programs = "pytest tox nox ruff mypy flake8 pylint eslint tsc jest vitest mocha npx bunx uvx mvn gradle gradlew ctest cmake golangci-lint hyperfine rspec phpunit shellcheck bazel"
	// runners need a subcommand, or a file or a flag.
	runners     = "go cargo npm pnpm yarn bun deno dotnet swift mix uv poetry pipenv bundle rake just zig flutter dart docker git composer"
	subcommands = "test tests run bench build vet check clippy lint exec t e2e benchmark start diff compose analyze typecheck clean all verify install package src unit"
	// takers need a file or a flag.
	takers = "python node ruby php perl bash sh zsh pwsh powershell java julia lua Rscript cat wc grep diff cmp test"
	// wantAName are followed by a word of the user's own choosing.
	wantAName = "make run exec npx bunx uvx just rake yarn pnpm && || | ;"
	prose     = "it the a an my our this that these those them sure everything things each every us so and with without is are to until please thanks pass passes passing passed green faster quicker smaller work works succeed succeeds fail fails failing now but don't"
)

// startsCommand judges a word by itself and by the words after it.
func startsCommand(word string, after []string) bool {
	next := token().FindString(append(slices.Clip(after), "")[0])
	if len(after) > 0 && pathOrFlag.In(after[0]) {
		next = after[0]
	}
	switch word = versioned().ReplaceAllString(word, "$1"); {
	case script.In(word), words.Among(programs, word):
		return true
	case words.Among(runners, word):
		return words.Among(subcommands, strings.Split(strings.TrimRight(next, ",."), ":")[0]) || pathOrFlag.In(next)
	case words.Among(takers, word):
		return pathOrFlag.In(next)
	case word == "make":
		// As a verb it has an object and a result: "make tests pass".
		return !words.Among(prose, next) && (len(after) < 2 || next == "test" || strings.HasSuffix(after[0], ",") || !plainWord.In(after[1]) || words.Among(subcommands, after[1]))
	case word == "cd":
		return len(after) > 2 && slices.Contains(after, "&&")
	}
	return assignment.In(word) && next != "" && startsCommand(next, after[1:])
}

// commandLength finds where the command at an offset gives way to the sentence again.
func commandLength(sentence string, offset int) (length int) {
	// In a Chinese sentence, a Latin word is part of the command.
	text, previous, chinese := sentence[offset:], "&&", hanRun.In(sentence[:offset])
	for {
		at := argument().FindStringSubmatchIndex(text[length:])
		if at == nil {
			return length
		}
		start, word := length+at[2], text[length+at[2]:length+at[3]]
		bare := inQuotes().ReplaceAllString(word, "x")
		if han := hanRun().FindStringIndex(word); hanRun.In(bare) && (!pathOrFlag.In(word[han[0]:]) || han[0] > 0 && !strings.ContainsAny(word[:han[0]], "/\\_-")) {
			return max(length, len(strings.TrimRight(text[:start+han[0]], " \t")))
		}
		// Punctuation ends a sentence, except in "./..." and ".".
		trimmed := strings.TrimRight(word, ",!?")
		if !strings.HasSuffix(trimmed, "..") && len(trimmed) > 1 {
			trimmed = strings.TrimSuffix(trimmed, ".")
		}
		named := words.Among(wantAName, previous) || strings.HasPrefix(previous, "-") || script.In(previous) || assignment.In(previous)
		if length > 0 && !chinese && plainWord.In(trimmed) && (words.Among(prose, strings.ToLower(trimmed)) || !named && !words.Among(subcommands, trimmed)) {
			return length
		}
		if length, previous = start+len(trimmed), word; trimmed != word {
			return length
		}
	}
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
	if at := lastQuoted().FindStringSubmatchIndex(text); at != nil && at[2] > 0 && !hanRun.In(text[at[2]:at[3]]) && !endsInCommand(text) {
		return text[:at[2]], unquote(text[at[2]:at[3]])
	}
	// Of several, the last: "修复 pytest 的警告 pytest -q".
	from, to := 0, 0
	for _, at := range token().FindAllStringIndex(text, -1) {
		if at[0] >= to && startsCommand(strings.TrimRight(text[at[0]:at[1]], ",!"), strings.Fields(text[at[1]:])) {
			from, to = at[0], at[0]+commandLength(text, at[0])
		}
	}
	if to > 0 && courtesy.In(words.Fold(text[to:])) {
		text = text[:to]
		return text[:from], text[from:]
	}
	return text, text[from:to]
}

// endsInCommand tells `提速 pytest -k "slow"` from `提速 "my-check"`.
func endsInCommand(text string) bool {
	return slices.ContainsFunc(token().FindAllStringIndex(text, -1), func(at []int) bool {
		return startsCommand(text[at[0]:at[1]], strings.Fields(text[at[1]:])) && at[0]+commandLength(text, at[0]) == len(text) && strings.Count(text[:at[0]], `"`)%2 == 0
	})
}
