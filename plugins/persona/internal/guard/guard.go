// Package guard reads a shell command as text, and says whether it would destroy something. It is a seat belt, and no sandbox.
package guard

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const maxNesting = 4

type judge struct {
	Place
	variables  map[string]string
	downloaded []string
	stashed    bool // The last git command put the uncommitted work in the stash.
	depth      int
	reason     lang.Text
}

// Judge gives the reason to ask about a command, or the empty text.
func Judge(command string, place Place) lang.Text {
	j := judge{Place: place, variables: map[string]string{"HOME": place.Home, "TMPDIR": "/tmp"}}
	j.line(command)
	if place.IsWindows {
		j.ask(judgePowerShell(command, place))
	}
	return j.reason
}

func (j *judge) ask(reason lang.Text) {
	if j.reason == (lang.Text{}) {
		j.reason = reason
	}
}

func (j *judge) line(command string) {
	j.depth++
	if j.depth <= maxNesting {
		if file, err := shell.Parse(command); err == nil {
			syntax.Walk(file, j.node)
		} else {
			j.call(strings.Fields(command))
		}
	}
	j.depth--
}

var runsDownload = lang.T("it runs a download without anyone reading it", "它会直接运行下载来的内容")

func (j *judge) node(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Subshell:
		dir := j.Dir
		for _, statement := range node.Stmts {
			syntax.Walk(statement, j.node)
		}
		j.Dir = dir
		return false
	case *syntax.Assign:
		if node.Name != nil && node.Value != nil {
			j.variables[node.Name.Value] = j.expand(shell.Text(node.Value))
		}
	case *syntax.WordIter:
		if len(node.Items) > 0 {
			j.variables[node.Name.Value] = j.expand(shell.Text(node.Items[0]))
		}
	case *syntax.Redirect:
		if node.Op == syntax.RdrOut || node.Op == syntax.RdrAll || node.Op == syntax.RdrClob {
			j.overwrites(shell.Text(node.Word))
		}
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			j.pipe(node)
		}
	case *syntax.CallExpr:
		args := unwrap(shell.Args(node))
		runsCode := len(args) > 1 && (isInterpreter.In(args[0]) || words.Among("eval source .", args[0]))
		if runsCode && slices.ContainsFunc(node.Args, downloads) {
			j.ask(runsDownload)
		}
		j.call(args)
	}
	return true
}

func callsIn(node syntax.Node) (calls [][]string) {
	for _, call := range shell.CallsIn(node) {
		calls = append(calls, unwrap(call))
	}
	return calls
}

func downloads[Node syntax.Node](node Node) bool {
	return slices.ContainsFunc(callsIn(node), func(args []string) bool { return words.Among("curl wget fetch iwr irm http", args[0]) })
}

var isInterpreter = words.NewPattern(`^(?:(?:ba|z|da|k|fi)?sh|(?:python|perl|ruby|php)[\d.]*|node|pwsh|powershell|iex)$`)

func (j *judge) pipe(pipe *syntax.BinaryCmd) {
	from, into := callsIn(pipe.X), callsIn(pipe.Y)
	if len(into) == 0 || len(from) == 0 {
		return
	}
	source, sink := from[0], into[0]
	if downloads(pipe.X) && isInterpreter.In(sink[0]) && !hasProgram(sink) {
		j.ask(runsDownload)
	}
	if words.Among("rm shred", sink[0]) && words.Among("find ls fd", source[0]) {
		j.deletes(searched(source), true)
	}
	if sink[0] == "tee" && !slices.Contains(sink, "-a") {
		j.overwrites(sink[len(sink)-1])
	} else if words.Among("echo printf", source[0]) && words.Among(databaseClients, sink[0]) {
		j.call(append(sink, source[1:]...))
	}
}

// hasProgram reports whether an interpreter was given a program of its own, and so reads its input as data.
func hasProgram(args []string) bool {
	if len(args) < 2 || words.Among("- -s --", args[1]) {
		return false
	}
	return !strings.HasPrefix(args[1], "-") || words.Among("-c -m -e -p -ne -pe -r", args[1])
}

// unwrap drops what only launches a program, with its options, and the program's folder.
func unwrap(args []string) []string {
	args = shell.Unwrapped(args)
	if len(args) == 0 || strings.HasPrefix(args[0], "./") {
		return args
	}
	return append([]string{path.Base(strings.TrimPrefix(args[0], `\`))}, args[1:]...)
}
