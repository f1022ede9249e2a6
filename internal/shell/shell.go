// Package shell reads command lines without running them.
package shell

import (
	"path"
	"strings"

	"ganglion/internal/words"

	"mvdan.cc/sh/v3/syntax"
)

const maxLineBytes = 16 << 10

// Parse reads a line as bash does, up to 16 KB of it.
func Parse(line string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(line[:min(len(line), maxLineBytes)]), "")
}

// Text is a word without its quotes. An expansion stays as it was written.
func Text(word *syntax.Word) string {
	var text strings.Builder
	var add func(parts []syntax.WordPart)
	add = func(parts []syntax.WordPart) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				text.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
			case *syntax.SglQuoted:
				text.WriteString(part.Value)
			case *syntax.DblQuoted:
				add(part.Parts)
			default:
				_ = syntax.NewPrinter().Print(&text, part) // A builder takes everything.
			}
		}
	}
	add(word.Parts)
	return text.String()
}

// Args gives a call's words.
func Args(call *syntax.CallExpr) []string {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = Text(word)
	}
	return args
}

// Calls gives each program in a line, with its arguments. A line that is not POSIX shell is one call of plain words.
func Calls(line string) (calls [][]string) {
	file, err := Parse(line)
	if err != nil {
		return [][]string{strings.Fields(line)}
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			calls = append(calls, Args(call))
		}
		return true
	})
	return calls
}

// Launched drops the launchers from a call, since their job is the program that they launch.
func Launched(args []string) []string {
	for len(args) > 1 && (words.Among("sudo env time nice npx bunx uvx exec bash sh", args[0]) && !strings.HasPrefix(args[1], "-") || strings.Contains(args[0], "=")) {
		args = args[1:]
	}
	if len(args) > 2 && (words.Among("uv poetry pipenv", args[0]) && args[1] == "run" || strings.HasPrefix(path.Base(args[0]), "python") && args[1] == "-m" || args[0] == "timeout") {
		return args[2:]
	}
	return args
}
