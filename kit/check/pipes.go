package check

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

// wholeLogVariable names a file that gets what a check printed before tail or head cut it.
const wholeLogVariable = "GANGLION_WHOLE_LOG"

// The pieces that make a pipeline fail with its first failing stage. Debian's sh has no pipefail, so each stage
// writes a failing code to descriptor 3. 141 is a stage whose reader had seen enough.
const (
	openPipeline  = `( exec 4>&1; ganglion_codes=$( { `
	openStage     = `{ ( `
	closeStage    = ` ) 3>&- 4>&- || echo $? >&3; } `
	copyToLog     = `| tee -a "${` + wholeLogVariable + `:-/dev/null}" 2>/dev/null `
	drain         = `; cat >/dev/null`
	closePipeline = `; } >&4 3>&- 4>&-; } 3>&1 ); ganglion_last=$?; ` +
		`for code in $ganglion_codes; do [ "$code" = 141 ] || exit "$code"; done; exit $ganglion_last )`
)

// insertion is text to put into a line, before the byte at an offset.
type insertion struct {
	at   uint
	text string
}

// Strict gives a line in which a failure before `| tail`, `| tee` or `| cat` is the pipeline's own.
// So is that of a test runner or a script named as a check before `| head`, which then waits for it to end.
// Any other last stage, such as `grep -q`, decides as it always does. A line for Windows' shell is left as it is.
func Strict(line string) string {
	file, err := shell.Parse(line)
	if err != nil || runtime.GOOS == "windows" {
		return line
	}
	var insertions []insertion
	var visit func(syntax.Node) bool
	visit = func(node syntax.Node) bool {
		if _, isValue := node.(*syntax.CmdSubst); isValue {
			return false
		}
		pipe, ok := node.(*syntax.BinaryCmd)
		if !ok || pipe.Op != syntax.Pipe {
			return true
		}
		stages, bars := flatten(pipe)
		insertions = append(insertions, strictly(stages, bars)...)
		for _, stage := range stages {
			syntax.Walk(stage, visit)
		}
		return false
	}
	syntax.Walk(file, visit)
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	for _, next := range slices.Backward(insertions) {
		line = line[:next.at] + next.text + line[next.at:]
	}
	return line
}

// flatten gives a pipeline's stages, and the offset of the bar after each but the last.
func flatten(pipe *syntax.BinaryCmd) (stages []*syntax.Stmt, bars []uint) {
	stages = []*syntax.Stmt{pipe.X}
	if inner, ok := pipe.X.Cmd.(*syntax.BinaryCmd); ok && inner.Op == syntax.Pipe {
		stages, bars = flatten(inner)
	}
	return append(stages, pipe.Y), append(bars, pipe.OpPos.Offset())
}

func strictly(stages []*syntax.Stmt, bars []uint) []insertion {
	last := stages[len(stages)-1]
	shower := programOf(last)
	ofCheck := isCheck(stages[0])
	if !words.Among("tail tee cat", shower) && (shower != "head" || !ofCheck) || slices.ContainsFunc(stages, hasHereDocument) {
		return nil
	}
	insertions := []insertion{{startOf(stages[0]), openPipeline}}
	for i, bar := range bars {
		// A search that finds nothing has not failed.
		if !words.Among("grep egrep fgrep rg pgrep", programOf(stages[i])) {
			insertions = append(insertions, insertion{startOf(stages[i]), openStage}, insertion{bar, closeStage})
		}
		if i == 0 && ofCheck {
			insertions = append(insertions, insertion{bar, copyToLog})
		}
	}
	ending := closePipeline
	if shower == "head" {
		ending = drain + ending
	}
	return append(insertions, insertion{startOf(last), "{ "}, insertion{last.End().Offset(), ending})
}

// startOf leaves out a `!`, which is the whole pipeline's.
func startOf(stage *syntax.Stmt) uint {
	start := stage.End().Offset()
	if stage.Cmd != nil {
		start = stage.Cmd.Pos().Offset()
	}
	for _, redirect := range stage.Redirs {
		start = min(start, redirect.Pos().Offset())
	}
	return start
}

func programOf(stage *syntax.Stmt) string {
	call, ok := stage.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	return path.Base(shell.Unwrapped(shell.Args(call))[0])
}

// isCheck reports whether a stage runs tests or a linter, which come to an end by themselves.
func isCheck(stage *syntax.Stmt) bool {
	return slices.ContainsFunc(shell.CallsIn(stage), func(call []string) bool {
		line := strings.Join(call, " ")
		return len(toolsNamed(line))+len(LauncherFiles(line)) > 0 || slices.ContainsFunc(Scripts(line), LooksLikeCheck)
	})
}

// hasHereDocument marks a stage whose text goes on in later lines, outside what we would wrap.
func hasHereDocument(stage *syntax.Stmt) bool {
	return slices.ContainsFunc(stage.Redirs, func(redirect *syntax.Redirect) bool { return redirect.Hdoc != nil })
}
