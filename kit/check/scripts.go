package check

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

const (
	interpreterName = `(?:python|ruby|perl|php|lua)[\d.]*|py|node|tsx|ts-node|bun|deno|[bdz]?a?sh|pwsh|powershell|Rscript|julia|source|\.`
	checkWord       = `(?:test|bench|benchmark|check|verify|eval|evaluate|lint|spec)s?`
	scriptEnding    = `\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1|bat|cmd)`
	resultWord      = `(?:expected|golden)`
)

var (
	interpreter = words.NewPattern(`^(?:` + interpreterName + `)(?:\.exe)?$`)
	checkName   = words.NewPattern(`(?i)(?:^|[/_.-])(?:` + checkWord + `(?:[_.-][^/]*)?` + scriptEnding + `$|` + resultWord + `(?:[/_.-]|$))`)
)

// LooksLikeCheck reports whether a file is named as a test, a benchmark or an expected result is.
func LooksLikeCheck(name string) bool { return checkName.In(name) }

// Scripts gives the paths that a check would run or compare with, if they are files. It leaves out the files that it only inspects.
func Scripts(line string) (paths []string) {
	dir := ""
	add := func(name string) {
		name = strings.ReplaceAll(name, `\`, "/")
		if !path.IsAbs(name) {
			name = path.Join(dir, name)
		}
		paths = append(paths, name)
	}
	for _, call := range shell.Calls(line) {
		args := shell.Launched(call)
		if len(args) == 0 {
			continue
		}
		if args[0] == "cd" && len(args) > 1 {
			dir = path.Join(dir, args[1])
			continue
		}
		// A bare name is a program on the PATH, unless a launcher was given it.
		if strings.ContainsAny(args[0], `/\.`) || len(args) < len(call) {
			add(args[0])
		}
		if at := slices.Index(call, "-m"); at > 0 && at+1 < len(call) && interpreter.In(path.Base(call[at-1])) {
			add(strings.ReplaceAll(call[at+1], ".", "/") + ".py")
		}
		for _, name := range operandsRun(args) {
			add(name)
		}
	}
	return paths
}

func operandsRun(args []string) (names []string) {
	runsFirst := interpreter.In(path.Base(args[0]))
	for i, arg := range args[1:] {
		switch {
		case args[i] == "-c" && runsFirst && strings.HasSuffix(args[0], "sh"):
			return Scripts(arg)
		case runsFirst && words.Among("-c -e", args[i]):
			runsFirst = false
		case strings.HasPrefix(arg, "-") || runsFirst && words.Among("run test", arg):
		case runsFirst || LooksLikeCheck(arg) || args[0] == "go" && args[1] == "run" && strings.HasSuffix(arg, ".go"):
			names = append(names, arg)
			runsFirst = false
		}
	}
	return names
}
