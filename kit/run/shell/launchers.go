package shell

import (
	"path"
	"strings"

	"ganglion/kit/text/words"
)

// wrappers only launch another program. Each has the options that take a word as their value.
var wrappers = map[string]string{
	"sudo":        "-u -g -p -C -D",
	"doas":        "-u",
	"env":         "-u -C --unset --chdir",
	"time":        "-f -o",
	"exec":        "-a",
	"command":     "",
	"nohup":       "",
	"setsid":      "",
	"nice":        "-n",
	"ionice":      "-c -n",
	"chrt":        "",
	"taskset":     "",
	"numactl":     "-C -N -m",
	"timeout":     "-k -s --kill-after --signal",
	"stdbuf":      "-i -o -e",
	"xargs":       "-I -n -P -L -d -a",
	"caffeinate":  "-t",
	"xvfb-run":    "-s -n",
	"npx":         "-p --package",
	"bunx":        "-p",
	"uvx":         "--from --with -p --python",
	"uv run":      "--with -p --python --project --directory --group --extra",
	"poetry run":  "",
	"pipenv run":  "",
	"conda run":   "-n -p",
	"bundle exec": "",
	"pnpm exec":   "",
}

// Unwrapped drops the wrappers from a call, with their options and variables.
func Unwrapped(args []string) []string {
	for len(args) > 1 {
		valued, isWrapper := wrappers[path.Base(args[0])]
		rest := args[1:]
		if ofTwo, isPair := wrappers[path.Base(args[0])+" "+args[1]]; isPair && len(args) > 2 {
			valued = ofTwo
			isWrapper = true
			rest = args[2:]
		}
		if !isWrapper && !strings.Contains(args[0], "=") || args[0] == "command" && words.Among("-v -V", args[1]) {
			break
		}
		for args = rest; len(args) > 1 && wrapperOperand.In(args[0]); args = args[1:] {
			if words.Among(valued, args[0]) && len(args) > 2 {
				args = args[1:]
			}
		}
	}
	return args
}

// wrapperOperand is an option, a variable, or a number such as a duration, a priority or a set of cores.
var wrapperOperand = words.NewPattern(`^(?:-|\w+=|(?:0x[\da-fA-F]+|\d[\d.,-]*[smhd]?)$)`)

// Launched is Unwrapped, and also drops a shell that is given a script and a Python that is given a module.
func Launched(args []string) []string {
	args = Unwrapped(args)
	switch {
	case len(args) > 1 && words.Among("bash sh", args[0]) && !strings.HasPrefix(args[1], "-"):
		return args[1:]
	case len(args) > 2 && strings.HasPrefix(path.Base(args[0]), "python") && args[1] == "-m":
		return args[2:]
	}
	return args
}
