package command

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

var (
	interpreter = words.NewPattern(`^(?:python[\d.]*|node|ruby|perl)$`)
	// writing is how a program of a few lines changes a file, and acting how it changes anything else.
	writing  = words.NewPattern(`write_(?:text|bytes)\(|writeFileSync\(|open\([^()]*,\s*(?:mode=)?["'][wa]`)
	acting   = words.NewPattern(`(?i)makedirs|mkdir|\bremove\(|unlink|rename|shutil\.|subprocess|os\.system|chmod|\bcommit\(|executescript|create table|alter table`)
	fileName = words.NewPattern(`["']([\w./-]*\w\.[A-Za-z]\w{0,4})["']`)
	inPlace  = words.NewPattern(`^(?:-[a-zA-Z]*i|--in-place)`)
)

// noteEdit finds a step that writes text of its own into files. A program of a few lines that changes nothing is only a look.
func (s *Step) noteEdit(statement *syntax.Stmt, args []string) {
	if len(args) == 0 {
		return
	}
	program := path.Base(args[0])
	given := hereDocument(statement)
	target := outputOf(statement)
	switch {
	case words.Among("sed perl", program) && slices.ContainsFunc(args, inPlace.In):
		s.noteEditInPlace(args[1:])
	case target != "" && target != "/dev/null" && !logName.In(target) && (given != "" && program == "cat" || words.Among("echo printf", program)):
		s.Edited = []string{target}
		s.Edit = cmp.Or(given, strings.Join(args[1:], " "))
		if outputRedirect(statement).Op == syntax.AppOut {
			s.Edit = "append " + cmp.Or(s.Edit, "a line break")
		}
	case interpreter.In(program) && (given != "" || slices.Contains(args, "-c") || slices.Contains(args, "-e")):
		s.noteShortProgram(cmp.Or(given, args[len(args)-1]))
	case given != "":
		s.Line = Parse(s.Text + " <<'END'\n" + given + "END")
	}
	s.writes = s.writes || s.Edited != nil
}

func (s *Step) noteEditInPlace(args []string) {
	var scripts []string
	for i, arg := range args {
		switch {
		case arg == "" || strings.HasPrefix(arg, "-"):
		case scripts == nil || args[i-1] == "-e":
			scripts = append(scripts, arg)
		default:
			s.Edited = append(s.Edited, arg)
		}
	}
	s.Edit = strings.Join(scripts, "; ")
}

func (s *Step) noteShortProgram(code string) {
	switch {
	case writing.In(code):
		s.Edited = []string{"files"}
		if name := fileName().FindStringSubmatch(code); name != nil {
			s.Edited = name[1:]
		}
		s.Edit = code
	case !acting.In(code):
		s.probes = true
	case !strings.Contains(s.Text, code):
		s.Line = Parse(s.Text + " <<'END'\n" + code + "END")
	}
}

func hereDocument(statement *syntax.Stmt) string {
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			return shell.Text(redirect.Hdoc)
		}
	}
	return ""
}
