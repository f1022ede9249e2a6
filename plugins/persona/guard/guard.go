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

// Place is where a command would run. Its paths have forward slashes.
type Place struct {
	Dir  string
	Work []string // The folders in which the agent may delete.
	Home string
	// Dirty reports whether a folder's repository has changes to tracked files or, if asked, untracked files.
	Dirty func(dir string, untracked bool) bool
}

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
	return j.reason
}

func (j *judge) ask(reason lang.Text) {
	if j.reason == (lang.Text{}) {
		j.reason = reason
	}
}

func (j *judge) line(command string) {
	if j.depth++; j.depth <= maxNesting {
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
		if len(args) > 1 && (isInterpreter.In(args[0]) || words.Among("eval source .", args[0])) && slices.ContainsFunc(node.Args, downloads) {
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
	sink := into[0]
	// An interpreter with a program of its own reads the download as data.
	hasProgram := len(sink) > 1 && !words.Among("- -s --", sink[1]) && (sink[1][:min(1, len(sink[1]))] != "-" || words.Among("-c -m -e -p -ne -pe -r", sink[1]))
	if downloads(pipe.X) && isInterpreter.In(sink[0]) && !hasProgram {
		j.ask(runsDownload)
	}
	if source := from[0]; words.Among("rm shred", sink[0]) && words.Among("find ls fd", source[0]) {
		j.deletes(searched(source), true)
	}
	if source := from[0]; sink[0] == "tee" && !slices.Contains(sink, "-a") {
		j.overwrites(sink[len(sink)-1])
	} else if words.Among("echo printf", source[0]) && words.Among(databaseClients, sink[0]) {
		j.call(append(sink, source[1:]...))
	}
}

// unwrap drops what only launches a program, with its options, and the program's folder.
func unwrap(args []string) []string {
	args = shell.Unwrapped(args)
	if len(args) == 0 || strings.HasPrefix(args[0], "./") {
		return args
	}
	return append([]string{path.Base(strings.TrimPrefix(args[0], `\`))}, args[1:]...)
}

var (
	variable = words.NewPattern(`\$\{?(\w+)(?::\?[^}]*)?\}?`)
	tempFile = words.NewPattern(`\$\(mktemp[^)]*\)`)
)

func (j *judge) expand(word string) string {
	word = tempFile().ReplaceAllString(strings.ReplaceAll(word, "$(pwd)", j.Dir), "/tmp/made")
	if word == "~" || strings.HasPrefix(word, "~/") {
		word = j.Home + word[1:]
	}
	return variable().ReplaceAllStringFunc(word, func(use string) string {
		name := variable().FindStringSubmatch(use)[1]
		if value, known := j.variables[name]; known {
			return value
		} else if name == "PWD" {
			return j.Dir
		}
		return use
	})
}

func (j *judge) resolve(word string) string {
	word = j.expand(word)
	if path.IsAbs(word) || len(word) > 2 && word[1] == ':' {
		return path.Clean(strings.ReplaceAll(word, `\`, "/"))
	}
	return path.Join(j.Dir, word)
}

func inside(name, folder string) bool {
	return strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}

// isScratch is something in a folder for temporary files or caches, and not all of that folder.
func (j *judge) isScratch(name string) bool {
	return slices.ContainsFunc([]string{"/tmp", "/var/tmp", "/private/tmp", "/var/folders", j.Home + "/.cache", j.Home + "/.npm", j.Home + "/Library/Caches"}, func(folder string) bool {
		// A container may keep the home folder among its temporary files.
		isHome := inside(j.Home, folder) && (name == j.Home || inside(name, j.Home))
		return inside(name, folder) && name != folder+"/*" && !isHome
	})
}

func (j *judge) inWork(name string) bool {
	return slices.ContainsFunc(j.Work, func(folder string) bool { return name == folder || inside(name, folder) })
}

// deletes judges the targets of a deletion. One that is filtered takes only some of what is under them.
func (j *judge) deletes(targets []string, filtered bool) {
	for _, target := range targets {
		name := j.resolve(target)
		whole := strings.TrimSuffix(strings.TrimSuffix(name, "/*"), "/.git")
		switch expanded := j.expand(target); {
		case strings.HasPrefix(expanded, "$") && (strings.HasSuffix(expanded, "/") || strings.HasSuffix(expanded, "/*")):
			j.ask(lang.T("it deletes %s, which is everything if that variable is empty", "它会删除 %s；若该变量为空，就是删除一切", target))
		case !filtered && slices.Contains(j.Work, whole):
			j.ask(lang.T("it deletes %s, the whole work folder or its history", "它会删除 %s，即整个工作目录或其历史", name))
		case !j.inWork(name) && !j.isScratch(name) && (!filtered || name != "/tmp") || slices.ContainsFunc(j.Work, func(folder string) bool { return inside(folder, whole) }) && !filtered:
			j.ask(lang.T("it deletes %s, outside the work folder", "它会删除工作目录之外的 %s", name))
		}
	}
}

func (j *judge) overwrites(target string) {
	if name := j.resolve(target); !j.inWork(name) && !j.isScratch(name) && (isDisk.In(name) || inside(name, "/etc") || inside(name, "/boot") || strings.HasPrefix(name, j.Home+"/.")) {
		j.ask(lang.T("it overwrites %s", "它会覆盖 %s", name))
	}
}

var isDisk = words.NewPattern(`^/dev/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper)`)
