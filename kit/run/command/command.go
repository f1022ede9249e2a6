// Package command reads shell lines, to judge which failures are real and which successes mend them.
//
// It goes by lists of well-known programs, and takes any other for one that changes things. It is no check of safety.
package command

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

// call is one program with its arguments.
type call struct {
	program         string
	operands, flags []string
}

// Line is a parsed command line.
type Line struct {
	Text   string
	calls  []call
	writes bool // It redirects output to a file, or sets a variable.
	probes bool // It is a program of a few lines that changes nothing.
	// hides means that its exit code need not be its main program's, as in `make || true`.
	hides bool
}

// Parse takes a line that is not POSIX shell, such as PowerShell, as plain words.
func Parse(text string) Line {
	line := Line{Text: strings.TrimSpace(text)}
	file, err := shell.Parse(text)
	if err != nil {
		line.add(strings.Fields(text))
		return line
	}
	line.hides = len(file.Stmts) > 1
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			line.add(shell.Args(node))
		case *syntax.DeclClause:
			line.writes = true
		case *syntax.Redirect:
			line.writes = line.writes || (node.Op == syntax.RdrOut || node.Op == syntax.AppOut) && shell.Text(node.Word) != "/dev/null"
		case *syntax.BinaryCmd:
			line.hides = line.hides || node.Op != syntax.AndStmt
		}
		return true
	})
	return line
}

func (l *Line) add(args []string) {
	args = shell.Launched(args)
	if len(args) == 0 {
		return
	}
	next := call{program: path.Base(args[0])}
	for _, arg := range args[1:] {
		if strings.HasPrefix(arg, "-") {
			flag, _, _ := strings.Cut(arg, "=")
			next.flags = append(next.flags, flag)
		} else {
			next.operands = append(next.operands, strings.TrimPrefix(arg, "./"))
		}
	}
	l.calls = append(l.calls, next)
}

func (c call) subcommand() string { return append(c.operands, "")[0] }

// The programs, subcommands and flags that change nothing.
const (
	lookingPrograms = `ls dir cat head tail less more grep egrep rg find fd pwd cd echo printf which whereis type command whoami id
		date env printenv wc stat file du df ps pgrep lsof ss netstat tree diff cmp test [ true false : sort uniq cut awk jq man
		uname hostname sleep od xxd hexdump nl tr column strings nm ldd objdump readelf readlink realpath basename dirname md5sum sha256sum
		journalctl dmesg free nproc locale ganglion`
	lookingFlags = "--help --version --dry-run --collect-only --showConfig --list --listFilesOnly --print-config"
	lookingInGit = "status log diff show blame grep ls-files rev-parse ls-tree ls-remote cat-file check-ignore reflog describe"

	managers          = "go npm pnpm yarn pip pip3 cargo docker podman helm systemctl brew apt conda kubectl"
	lookingInManagers = "version list ls show view help doc ps logs freeze status info inspect images describe search tree why"
)

var listsArchive = words.NewPattern(`^(?:-?[zjv]*t[zjvf]*|-l)$`)

func (c call) onlyLooks() bool {
	switch {
	case slices.ContainsFunc(c.flags, func(flag string) bool { return words.Among(lookingFlags, flag) }):
		return true
	case len(c.operands) == 0 && len(c.flags) == 1 && words.Among("-v -V -h", c.flags[0]):
		return true
	case c.program == "sed":
		return !slices.ContainsFunc(c.flags, func(flag string) bool { return strings.HasPrefix(flag, "-i") })
	case c.program == "git":
		return words.Among(lookingInGit, c.subcommand()) || len(c.operands) == 1 && words.Among("branch remote tag", c.subcommand()) ||
			c.subcommand() == "config" && len(c.operands) <= 2 && !slices.Contains(c.flags, "--unset") || slices.Equal(c.operands, []string{"stash", "list"})
	case c.program == "tar" || c.program == "unzip":
		return slices.ContainsFunc(append(c.flags, c.subcommand()), listsArchive.In)
	case c.program == "iconv":
		return !slices.Contains(c.flags, "-o")
	case words.Among(managers, c.program):
		return words.Among(lookingInManagers, c.subcommand()) ||
			c.program == "go" && c.subcommand() == "env" && !slices.Contains(c.flags, "-w") || slices.Contains(c.operands, "config") && slices.Contains(c.operands, "get") ||
			c.program == "kubectl" && (c.subcommand() == "get" || slices.Contains(c.operands, "view"))
	}
	return words.Among(lookingPrograms, c.program)
}

// Changes reports whether the line could have changed anything.
func (l Line) Changes() bool {
	return l.writes || !l.probes && slices.ContainsFunc(l.calls, func(c call) bool { return !c.onlyLooks() })
}

// Failed tells a failure from an answer of "no", and from an interruption.
func (l Line) Failed(exitCode int, output string) bool {
	if exitCode == 0 || slices.Contains([]int{130, 141, 143}, exitCode) || len(l.calls) == 0 {
		return false
	}
	last := l.calls[len(l.calls)-1]
	compares := words.Among("diff cmp", last.program) || last.program == "git" && last.subcommand() == "diff"
	searches := words.Among("grep egrep fgrep rg ag pgrep which command type test [ false lsof findstr", last.program) ||
		last.program == "git" && words.Among("grep check-ignore", last.subcommand())
	// In `make && grep x log`, output with a code of 1 may well be make's.
	return exitCode != 1 || !compares && !searches || len(l.calls) > 1 && !l.hides && strings.TrimSpace(output) != ""
}

// task is the call that the line is for: the last that does more than look.
func (l Line) task() (call, bool) {
	for _, c := range slices.Backward(l.calls) {
		if !c.onlyLooks() {
			return c, true
		}
	}
	return call{}, false
}

// Program names the line's task, for a tag.
func (l Line) Program() string {
	task, _ := l.task()
	return task.program
}

// Same reports whether two lines differ at most in spacing.
func (l Line) Same(other Line) bool {
	return slices.Equal(strings.Fields(l.Text), strings.Fields(other.Text))
}

// Subject names the line's task by its program, or that program's family, and its first operand.
func (l Line) Subject() string {
	task, _ := l.task()
	for _, family := range families {
		if words.Among(family, task.program) {
			task.program, _, _ = strings.Cut(family, " ")
		}
	}
	return strings.TrimSpace(task.program + " " + task.subcommand())
}

// IsChore reports whether the line only handles files or variables, or records work, and so is seldom what a longer line is for.
func (l Line) IsChore() bool {
	task, _ := l.task()
	return task.program == "" || words.Among("mkdir cp mv rm ln chmod touch sed source . unset", task.program)
}

// Checks reports whether the line runs tests or a linter, and mends nothing.
func (l Line) Checks() bool {
	task, _ := l.task()
	mends := slices.ContainsFunc(task.flags, func(flag string) bool { return words.Among("--fix --write -u -w --update", flag) })
	isRunner := words.Among("pytest unittest jest vitest mocha eslint mypy flake8 py_compile", task.program) || slices.Contains(task.flags, "--check")
	return !mends && (isRunner || slices.ContainsFunc(task.operands[:min(2, len(task.operands))], func(operand string) bool {
		return words.Among("test vet check lint clippy", operand) && !l.IsChore()
	}))
}

// Follows reports whether a line does all that some advice does: its program with its operands, its options and its variables.
func (l Line) Follows(advice Line) bool {
	if l.SameWork(advice) {
		return true
	}
	own, _ := l.task()
	advised, isWork := advice.task()
	lacks := func(have []string) func(string) bool {
		return func(word string) bool { return !slices.Contains(have, word) && !words.Among("-y -q -v --quiet", word) }
	}
	return isWork && strings.TrimRight(own.program, "0123456789.") == strings.TrimRight(advised.program, "0123456789.") &&
		!slices.ContainsFunc(advised.operands, lacks(own.operands)) && !slices.ContainsFunc(advised.flags, lacks(own.flags)) &&
		!slices.ContainsFunc(variable().FindAllString(advice.Text, -1), lacks(variable().FindAllString(l.Text, -1)))
}

var variable = words.NewPattern(`\b[A-Z][A-Z_\d]*=`)

// SameWork reports whether two lines differ at most in how much they print, and in how long they may take.
func (l Line) SameWork(other Line) bool {
	work := func(line Line) []string {
		return strings.Fields(forShow().ReplaceAllString(line.Text+" ", " "))
	}
	return slices.Equal(work(l), work(other))
}

var forShow = words.NewPattern(`^timeout \S+ |^time |(?: (?:-[vqs]+|--verbose|--quiet|--silent|--no-color|--colou?r=\w+|--tb=\w+))+ `)

// families are programs that do one another's job.
var families = []string{
	"npm pnpm yarn bun cnpm", "python python2 python3 py", "pip pip3", "curl wget", "make gmake", "docker podman",
	"apt apt-get", "gcc cc clang g++ clang++", "node tsx ts-node",
}

// Achieves reports whether this line's success is evidence that the task of a failed line got done.
func (l Line) Achieves(failed Line) bool {
	if l.Same(failed) {
		return true
	}
	wanted, ok := failed.task()
	return ok && !l.hides && slices.ContainsFunc(l.calls, func(c call) bool { return !c.onlyLooks() && c.does(wanted) })
}

func (c call) does(wanted call) bool {
	related := c.program == wanted.program || slices.ContainsFunc(families, func(family string) bool {
		return words.Among(family, c.program) && words.Among(family, wanted.program)
	})
	// Running fewer tests is no way to pass them.
	narrows := slices.ContainsFunc(c.flags, func(flag string) bool {
		return words.Among("-k -run -skip --deselect --ignore --exclude --grep --no-run", flag) && !slices.Contains(wanted.flags, flag) && c.program != "curl"
	})
	// `make clean` does not do what `make` was for, nor `go test ./a` what `go test` was.
	picksTarget := len(c.operands) > len(wanted.operands) && len(c.flags) <= len(wanted.flags) && c.program == wanted.program && c.program != "git"
	if !related || narrows || picksTarget {
		return false
	}
	for _, operand := range wanted.operands {
		matched := slices.ContainsFunc(c.operands, func(own string) bool {
			return own == operand || words.Among("ci i install add", own) && words.Among("ci i install add", operand)
		})
		if !matched && (operand != "run" || !words.Among(families[0], c.program)) {
			return false
		}
	}
	return true
}
