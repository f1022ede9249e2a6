// Package shell reads command lines without running them.
//
// It removes quotes and sees through wrappers such as sudo. It expands no variable, glob or alias, so it cannot prove a line safe.
package shell

import (
	"strings"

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
func Calls(line string) [][]string {
	file, err := Parse(line)
	if err != nil {
		return [][]string{strings.Fields(line)}
	}
	return CallsIn(file)
}

// CallsIn gives each program under a node, with its arguments.
func CallsIn(node syntax.Node) (calls [][]string) {
	syntax.Walk(node, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			calls = append(calls, Args(call))
		}
		return true
	})
	return calls
}
