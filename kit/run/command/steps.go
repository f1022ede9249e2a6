package command

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

// maxSteps of a line are read.
const maxSteps = 64

// Sight is how much of a step's output the line shows.
type Sight int

// From most to least.
const (
	Whole Sight = iota
	End         // As after `| tail`.
	Start       // As after `| head`.
	Some        // As after `| grep`.
	None
)

// A Step is one command of a line, without the pipes and redirections that only trim or store its output.
type Step struct {
	Line
	// Dir is where the line's own `cd`s have led: a relative or absolute path, or ".".
	Dir string
	// Decides means that the line cannot exit with 0 unless this step does.
	Decides bool
	Sight   Sight
	// Echo is the text with which the next step prints this one's exit code, with a NUL in the code's place.
	Echo string
	// Edited are the files that it writes text into, and Edit is that text or the program that makes it.
	Edited []string
	Edit   string
	// ReadsOldLog means that it shows a log which this line did not write.
	ReadsOldLog bool
	// ShowsOwnLog means that it shows what an earlier step printed.
	ShowsOwnLog bool
	// Says is what it prints, if it is an echo.
	Says string

	log    string // Where its output goes.
	filter string // The pattern of a grep that it goes through.
}

// WouldShow reports whether the line would show some text, if the step printed it.
func (s Step) WouldShow(text string) bool {
	if s.Sight != Some {
		return s.Sight != None
	}
	pattern, err := regexp.Compile("(?m)" + s.filter)
	return s.filter != "" && err == nil && pattern.MatchString(text)
}

// plumbing is what the statements around a command do with its exit code and its output.
type plumbing struct {
	decides bool
	piped   bool
	sight   Sight
	log     string
	filter  string
}

type splitter struct {
	source   string
	dir      string
	pipefail bool
	steps    []Step
	piped    bool // The last step was.
}

// Steps gives the commands of a line in their order. A loop or a line that is not POSIX shell is one step.
func Steps(text string) []Step {
	s := splitter{dir: "."}
	s.line(text, plumbing{decides: true})
	return s.steps
}

func (s *splitter) line(text string, around plumbing) {
	file, err := shell.Parse(text)
	if err != nil {
		s.steps = append(s.steps, Step{Line: Parse(text), Dir: s.dir, Decides: around.decides, Sight: around.sight})
		return
	}
	outer := s.source
	s.source = text
	s.list(file.Stmts, around)
	s.source = outer
}

func (s *splitter) list(statements []*syntax.Stmt, around plumbing) {
	for i, statement := range statements {
		own := around
		own.decides = around.decides && i == len(statements)-1
		s.statement(statement, own)
	}
}

func (s *splitter) statement(statement *syntax.Stmt, around plumbing) {
	if len(s.steps) >= maxSteps || statement == nil {
		return
	}
	around.decides = around.decides && !statement.Negated && !statement.Background
	target := outputOf(statement)
	if target == "/dev/null" || logName.In(target) {
		around.sight = None
		around.log = target
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		s.binary(statement, command, around)
	case *syntax.Block:
		s.list(command.Stmts, around)
	case *syntax.Subshell:
		dir := s.dir
		s.list(command.Stmts, around)
		s.dir = dir
	case *syntax.TimeClause:
		s.statement(command.Stmt, around)
	case *syntax.CallExpr:
		s.call(statement, command, around)
	case nil:
	default:
		s.add(s.textOf(command), around)
	}
}

func (s *splitter) binary(whole *syntax.Stmt, command *syntax.BinaryCmd, around plumbing) {
	switch command.Op {
	case syntax.AndStmt:
		s.statement(command.X, around)
		s.statement(command.Y, around)
	case syntax.OrStmt:
		around.decides = false
		s.statement(command.X, around)
		s.statement(command.Y, around)
	default:
		sight, isFilter := filterOf(command.Y)
		if !isFilter || outputOf(command.Y) != "" && !logName.In(outputOf(command.Y)) {
			s.add(s.textOf(whole.Cmd), around)
			return
		}
		if sight == Some {
			around.filter = patternOf(shell.CallsIn(command.Y)[0])
		}
		around.sight = max(around.sight, sight)
		around.decides = around.decides && s.pipefail
		around.piped = !s.pipefail
		s.statement(command.X, around)
	}
}

// filterOf says how much a pipe's later stage lets through, if it does nothing else.
func filterOf(statement *syntax.Stmt) (_ Sight, isFilter bool) {
	calls := shell.CallsIn(statement)
	if len(calls) != 1 {
		return Whole, false
	}
	switch program := path.Base(calls[0][0]); {
	case program == "tee":
		return Whole, len(calls[0]) > 1 && logName.In(calls[0][len(calls[0])-1])
	case words.Among("cat less more cut", program):
		return Whole, true
	case program == "tail":
		return End, true
	case program == "head":
		return Start, true
	default:
		return Some, words.Among("grep egrep rg sed awk sort uniq wc tr jq", program)
	}
}

// patternOf gives what a plain grep looks for, or "".
func patternOf(args []string) string {
	if len(args) < 2 || !words.Among("grep egrep rg", args[0]) || slices.ContainsFunc(args, hidesMatches.In) {
		return ""
	}
	return strings.ReplaceAll(args[len(args)-1], `\|`, "|")
}

func (s *splitter) call(statement *syntax.Stmt, command *syntax.CallExpr, around plumbing) {
	args := shell.Args(command)
	inner := shell.Unwrapped(args)
	switch {
	case len(args) == 2 && words.Among("cd pushd", args[0]):
		s.dir = Within(s.dir, args[1])
		return
	case len(args) > 0 && args[0] == "set":
		s.pipefail = s.pipefail || slices.Contains(args, "pipefail")
		return
	case len(inner) == 3 && words.Among("bash sh zsh", path.Base(inner[0])) && words.Among("-c -lc", inner[1]):
		s.line(inner[2], around)
		return
	}
	s.noteEcho(args)
	step := s.add(s.textOf(command), around)
	step.noteEdit(statement, inner)
	if step.Edited == nil && around.log == "" && outputOf(statement) != "" {
		step.Line = Parse(step.Text + " " + s.textOf(outputRedirect(statement)))
	}
	if !step.Changes() {
		s.noteReading(step, inner)
	}
}

func (s *splitter) add(text string, around plumbing) *Step {
	s.steps = append(s.steps, Step{Line: Parse(text), Dir: s.dir, Decides: around.decides, Sight: around.sight, log: around.log, filter: around.filter})
	s.piped = around.piped
	return &s.steps[len(s.steps)-1]
}

// noteEcho leaves out `$?` after a pipe, which is the last stage's.
func (s *splitter) noteEcho(args []string) {
	if len(args) < 2 || args[0] != "echo" || len(s.steps) == 0 {
		return
	}
	code := "$?"
	if s.piped {
		code = "${PIPESTATUS[0]}"
	}
	if text := strings.Join(args[1:], " "); strings.Count(text, code) == 1 {
		s.steps[len(s.steps)-1].Echo = strings.Replace(text, code, "\x00", 1)
	}
}

// noteReading gives a step back its output, if a later one shows the file that it went to.
func (s *splitter) noteReading(reader *Step, args []string) {
	if len(args) == 0 {
		return
	}
	if args[0] == "echo" {
		reader.Says = strings.Join(args[1:], " ")
		return
	}
	for i := range s.steps {
		if log := s.steps[i].log; log != "" && log != "/dev/null" && slices.Contains(args[1:], log) {
			sights := map[string]Sight{"cat": Whole, "tail": End, "head": Start}
			sight, known := sights[args[0]]
			if !known {
				sight = Some
			}
			s.steps[i].Sight = max(sight, reader.Sight)
			reader.ShowsOwnLog = true
			return
		}
	}
	reader.ReadsOldLog = args[0] != "git" && slices.ContainsFunc(args, oldLog.In)
}

func (s *splitter) textOf(node syntax.Node) string {
	return s.source[min(int(node.Pos().Offset()), len(s.source)):min(int(node.End().Offset()), len(s.source))]
}

var (
	logName      = words.NewPattern(`(?i)\.(?:log|out|err)$|^/tmp/[^/]+$|(?:^|/)(?:log|out|output|err|errors?)(?:\.txt)?$`)
	hidesMatches = words.NewPattern(`^-\w*[vcqlo]`)
	oldLog       = words.NewPattern(`(?i)\.(?:log|out|err)\b|(?:^|/)(?:logs?|journalctl|dmesg)(?:/|$)`)
)

// outputOf gives the file that a statement's standard output is sent to, or "".
func outputOf(statement *syntax.Stmt) string {
	if redirect := outputRedirect(statement); redirect != nil {
		return shell.Text(redirect.Word)
	}
	return ""
}

func outputRedirect(statement *syntax.Stmt) *syntax.Redirect {
	for _, redirect := range statement.Redirs {
		isOutput := slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll}, redirect.Op)
		if isOutput && (redirect.N == nil || redirect.N.Value == "1") {
			return redirect
		}
	}
	return nil
}

// Within gives a folder as `cd` would reach it from another, with forward slashes.
func Within(from, dir string) string {
	if path.IsAbs(dir) || strings.HasPrefix(dir, "~") || strings.HasPrefix(dir, "$") {
		return path.Clean(dir)
	}
	return path.Join(from, dir)
}
