package fix

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/run/command"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
)

const (
	separator = "; then "
	editMark  = "edit "
)

// Failure is what a fix is for.
type Failure struct{ Command, Dir, Error string }

// Retries reports whether a line is another try at a command that failed. From a folder below it may be, and from elsewhere it is not.
func Retries(line command.Line, dir, failed, failedDir string) bool {
	earlier := command.Parse(failed)
	return isUnder(dir, failedDir) && (line.SameWork(earlier) || line.Achieves(earlier))
}

var (
	prose = words.NewPattern(`(?i)\.(?:md|rst|adoc|log|bak|orig)$|(?:^|/)(?:readme|notes|todo|changelog|license)(?:\.txt)?$`)
	// bookkeeping records or saves work, and mends nothing unless the failure is git's own.
	bookkeeping = words.NewPattern(`^git (?:add|commit|push|tag|fetch)\b`)
	backup      = words.NewPattern(`^cp .*(?:\.bak|\.orig| /tmp/\S*)$`)
)

// Of gives the steps that mended a failure, of those since it and the command that then passed.
// It gives none where that would be a guess, or where a check was only switched off.
func Of(f Failure, since, passed []Step) (steps []Step) {
	failed := command.Parse(f.Command)
	if len(since) > maxHeld {
		return nil
	}
	for _, step := range since {
		if step.switchesOff(failed) {
			return nil
		}
		if step.bearsOn(f, failed) {
			steps = append(steps, step.from(f.Dir))
		}
	}
	for _, step := range passed {
		if step.switchesOff(failed) {
			return nil
		}
		if step.Dir != f.Dir || !command.Parse(step.Text).SameWork(failed) {
			steps = append(steps, step.from(f.Dir))
		}
	}
	if len(steps) > maxSteps {
		return nil
	}
	return steps
}

func (s Step) switchesOff(failed command.Line) bool {
	if s.File != "" {
		return command.Silences(s.Text) || strings.Contains(s.File, "/.git/hooks/") && strings.Contains(s.Text, "exit 0")
	}
	return command.Parse(s.Text).Bypasses(failed)
}

// bearsOn leaves out probes, notes, and work on other projects.
func (s Step) bearsOn(f Failure, failed command.Line) bool {
	if s.File != "" {
		isNamed := strings.Contains(f.Command+f.Error, path.Base(s.File))
		isSetting := strings.Contains(s.File, "/.") || strings.HasPrefix(s.File, "/etc/")
		return isNamed || !prose.In(s.File) && (isUnder(s.File, projectOf(f.Dir)) || isSetting || s.Dir == "")
	}
	line := command.Parse(s.Text)
	return !line.Checks() && !backup.In(s.Text) && (!bookkeeping.In(s.Text) || failed.Program() == "git")
}

// from words a step as it is seen from the failure's folder.
func (s Step) from(dir string) Step {
	relative := func(name string) string {
		if inner, err := filepath.Rel(dir, name); err == nil && isUnder(name, projectOf(dir)) {
			return filepath.ToSlash(inner)
		}
		return name
	}
	switch {
	case s.File != "":
		s.File = relative(s.File)
	// What is run from outside the project, such as an install, does not depend on where.
	case s.Dir != dir && isUnder(s.Dir, projectOf(dir)):
		s.Text = "cd " + relative(s.Dir) + " && " + s.Text
	}
	return s
}

// Describe words a fix.
func Describe(steps []Step) string {
	var parts []string
	for _, step := range steps {
		switch {
		case step.File == "":
			parts = append(parts, step.Text)
		case step.Text == "":
			parts = append(parts, editMark+step.File)
		default:
			parts = append(parts, editMark+step.File+": "+step.Text)
		}
	}
	return strings.Join(parts, separator)
}

// Used reports whether steps carry out a note's fix: each part of one that we wrote, or the programs that a person's words name.
func Used(advice string, steps []Step) bool {
	done := func(part string) bool {
		return slices.ContainsFunc(steps, func(step Step) bool {
			if edit, isEdit := strings.CutPrefix(part, editMark); isEdit {
				file, _, _ := strings.Cut(edit, ": ")
				return step.File != "" && path.Base(step.File) == path.Base(file)
			}
			did := command.Parse(MainCommand(step.Text))
			return step.File == "" && (did.Follows(command.Parse(MainCommand(part))) || isProse(part, did))
		})
	}
	return advice != "" && !slices.ContainsFunc(strings.Split(advice, separator), func(part string) bool { return !done(part) })
}

// isProse holds for advice such as "改用 pnpm", which names a program and is no command of that program's.
func isProse(advice string, did command.Line) bool {
	program := did.Program()
	return program != "" && words.Contains(advice, program) && command.Parse(MainCommand(advice)).Program() != program
}

// Travels reports whether a note's fix may be offered in a folder. One that we wrote stays with its project if it edits files,
// and is offered nowhere if it switches a check off, as an earlier release's may.
func Travels(note api.Record, dir string) bool {
	failed, _, worked := note.Parts()
	if note.Agent == "" {
		return true
	}
	for part := range strings.SplitSeq(worked, separator) {
		if strings.HasPrefix(part, editMark) {
			if dir == "" || note.Project == "" || projectOf(filepath.ToSlash(dir)) != projectOf(note.Project) {
				return false
			}
		} else if command.Parse(part).Bypasses(command.Parse(failed)) {
			return false
		}
	}
	return true
}

// projectOf is the repository that a folder is in, or else the folder. The agent's workspace and a home hold many projects.
func projectOf(dir string) string {
	home, _ := os.UserHomeDir() // With none, no folder is taken for it.
	for above := dir; path.IsAbs(above) || filepath.IsAbs(above); above = path.Dir(above) {
		_, noRepo := os.Stat(filepath.Join(above, ".git"))
		_, noWorkspace := os.Stat(filepath.Join(above, "SOUL.md"))
		if above == path.Dir(above) || above == filepath.ToSlash(home) || noWorkspace == nil {
			break
		}
		if noRepo == nil {
			return above
		}
	}
	return dir
}
