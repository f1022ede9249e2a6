package phrase

import (
	"slices"
	"strings"

	"ganglion/internal/words"
)

var (
	token      = words.NewPattern(`[^\s\p{Han}，。；：、]+`)
	lastQuoted = words.NewPattern(`(?:^|[\s,:\p{Han}])("[^"]+"|“[^”]+”|'[^']+'|「[^」]+」|\[[^\]]+\]|【[^】]+】)[\s。.]*$`)
	script     = words.NewPattern(`^(?:\.{1,2}[/\\]\S+|(?:scripts?|bin|tools)/[\w.-]+|\S+\.(?:sh|bat|cmd|ps1)|/\S*/bin/\S+|\.?venv/bin/\S+)$`)
	assignment = words.NewPattern(`^[A-Z][A-Z0-9_]*=\S*$`)
	versioned  = words.NewPattern(`^(python|ruby|php|perl)[\d.]+$`)
	pathOrFlag = words.NewPattern(`^-|^\.$|[/\\]|\w\.\w`)
)

func among(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

const (
	// programs are no English words, so they start a command wherever they stand last.
	programs = "pytest tox nox ruff mypy flake8 pylint eslint tsc jest vitest mocha npx bunx uvx mvn gradle gradlew ctest cmake golangci-lint hyperfine rspec phpunit shellcheck bazel"
	// runners need a subcommand, or a file or a flag.
	runners     = "go cargo npm pnpm yarn bun deno dotnet swift mix uv poetry pipenv bundle rake just zig flutter dart docker git composer"
	subcommands = "test run bench build vet check clippy lint exec t e2e benchmark start diff compose analyze typecheck"
	// takers need a file or a flag.
	takers = "python node ruby php perl bash sh zsh pwsh powershell java julia lua Rscript cat wc grep diff cmp test"
	// notTargets follow the verb "make".
	notTargets = "it the a an all my our this that these those them sure everything things each every us"
)

// startsCommand judges a word by itself and by the words after it.
func startsCommand(word string, after []string) bool {
	next := append(slices.Clip(after), "")[0]
	switch word = versioned().ReplaceAllString(word, "$1"); {
	case script.In(word), among(programs, word):
		return true
	case among(runners, word):
		return among(subcommands, strings.Split(next, ":")[0]) || pathOrFlag.In(next)
	case among(takers, word):
		return pathOrFlag.In(next)
	case word == "make":
		return len(after) <= 1 || next == "all" && len(after) == 1 || !among(notTargets, next) && !slices.ContainsFunc(after, func(word string) bool {
			return among("pass passing green faster quicker smaller work run", word)
		})
	case word == "cd":
		return len(after) > 2 && slices.Contains(after, "&&")
	}
	return assignment.In(word) && next != "" && startsCommand(next, after[1:])
}

// split finds where the goal ends and the command begins. The command is "" if there seems to be none.
func split(text string) (goal, command string) {
	span := afterWords.Strip(words.NewSpan(strings.TrimSpace(text)))
	text = span.Typed
	if at := label().FindStringIndex(span.Folded); at != nil {
		return span.Slice(0, at[0]).Typed, unquote(span.Slice(at[1], len(span.Folded)).Typed)
	}
	if before, last, ok := cutLastLine(text); ok && !hasHan(strings.Fields(last)[0]) {
		if _, inLine := split("x " + last); inLine == last {
			return before, last
		}
	}
	// The first start whose command holds no prose: "修复 pytest 的警告 pytest -q" has two.
	for _, at := range token().FindAllStringIndex(text, -1) {
		rest := strings.Fields(text[at[0]:])
		if at[0] > 0 && !isProse(text[at[0]:]) && startsCommand(rest[0], rest[1:]) {
			return text[:at[0]], text[at[0]:]
		}
	}
	if at := lastQuoted().FindStringSubmatchIndex(text); at != nil && at[2] > 0 && !isProse(unquote(text[at[2]:at[3]])) {
		return text[:at[2]], unquote(text[at[2]:at[3]])
	}
	if fields := strings.Fields(text); len(fields) > 1 && !isProse(text) && (fields[0] != "make" || len(fields) == 2) && startsCommand(fields[0], fields[1:]) {
		return "", text
	}
	return text, ""
}

func cutLastLine(text string) (before, last string, ok bool) {
	at := strings.LastIndexByte(text, '\n')
	return text[:max(at, 0)], strings.TrimSpace(text[at+1:]), at > 0
}

var inQuotes = words.NewPattern(`"[^"]*"|'[^']*'`)

// isProse reports whether a supposed command goes on as a sentence.
func isProse(command string) bool {
	fields := strings.Fields(inQuotes().ReplaceAllString(command, "x"))
	if len(fields) > 1 && fields[0] != "cd" && !among("&& || | ;", fields[1]) {
		// "fix eslint warnings npm run lint": a bare noun, and then another program.
		for i := 2; i < len(fields) && (among(programs, fields[0]) || script.In(fields[0]) || fields[0] == "make") && !among("npx bunx uvx hyperfine", fields[0]); i++ {
			if pathOrFlag.In(fields[i-1]) || among("&& || | ;", fields[i-1]) {
				break
			}
			if !among(takers, fields[i]) && startsCommand(fields[i], fields[i+1:]) || fields[i] != "test" && among(takers, fields[i]) {
				return true
			}
		}
	}
	return slices.ContainsFunc(fields, func(field string) bool {
		return hasHan(field) && !pathOrFlag.In(field) && !strings.Contains(field, ".") || strings.ContainsAny(field, "，。") ||
			among("the so and with without that is are pass passes faster quicker warnings errors failures", field)
	})
}
