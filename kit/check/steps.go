package check

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
)

// maxSteps are followed, which also ends a script that calls itself.
const maxSteps = 500

var (
	commandEnd   = words.NewPattern(`&&|\|\||;`)
	makeVariable = words.NewPattern(`(?m)^(\w+)\s*[:?]{0,2}=\s*(.*)$`)
	makeTargets  = words.NewPattern(`^([\w./ -]+):(?:([^=].*))?$`)
	// preamble is a command that decides nothing.
	preamble = words.NewPattern(`^(?:$|#|(?:set|cd|echo|printf|export|source|\.) |\w+=\S*$)`)
)

// stepper lists the commands that a check reaches, in the order in which they run.
type stepper struct {
	Folder
	files   []string
	steps   []string
	entered map[string]bool // Scripts, targets and npm scripts.
}

func (s *stepper) run(text string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		for _, command := range commandEnd().Split(line, -1) {
			command = strings.TrimLeft(strings.TrimSpace(command), "@-")
			if preamble.In(command) || len(s.steps) == maxSteps {
				continue
			}
			// A piped call stays a step of its own, since the pipe is in no other.
			if entered := s.enter(command); !entered || strings.Contains(command, "|") {
				s.steps = append(s.steps, command)
			}
		}
	}
}

// enter follows a command that calls make, npm or a shell script of the check's, and reports whether it was one.
func (s *stepper) enter(command string) bool {
	first, _, _ := strings.Cut(command, "|")
	args := shell.Launched(strings.Fields(strings.NewReplacer("$(MAKE)", "make", `"`, "", "'", "").Replace(first)))
	if len(args) == 0 {
		return false
	}
	operands := slices.DeleteFunc(slices.Clone(args[1:]), func(arg string) bool { return arg[0] == '-' || strings.Contains(arg, "=") })
	switch {
	case words.Among("make gmake", args[0]):
		return s.eachFile(isMakefile, func(name string) { s.make(name, operands) })
	case words.Among("npm pnpm yarn bun run-s npm-run-all", args[0]):
		return s.eachFile(func(name string) bool { return path.Base(name) == "package.json" }, func(name string) { s.npm(name, operands) })
	}
	isCalled := func(name string) bool { return path.Base(name) == path.Base(args[0]) && shellFile.In(name) }
	return s.eachFile(isCalled, func(name string) { s.once(name, func() { s.run(s.Read(name)) }) })
}

func isMakefile(name string) bool {
	return path.Ext(name) == ".mk" || strings.HasSuffix(strings.ToLower(name), "makefile")
}

func (s *stepper) eachFile(wanted func(string) bool, visit func(string)) (found bool) {
	for _, name := range s.files {
		if wanted(name) {
			found = true
			visit(name)
		}
	}
	return found
}

func (s *stepper) once(key string, visit func()) {
	if !s.entered[key] {
		s.entered[key] = true
		visit()
	}
}

func (s *stepper) npm(file string, names []string) {
	scripts := npmScripts(s.Read(file))
	for _, name := range names {
		for _, script := range []string{"pre" + name, name, "post" + name} {
			s.once(file+" "+script, func() { s.run(scripts[script]) })
		}
	}
}

func npmScripts(manifest string) map[string]string {
	var fields struct{ Scripts map[string]string }
	_ = json.Unmarshal([]byte(strings.TrimPrefix(manifest, "\ufeff")), &fields) // Then it has none.
	return fields.Scripts
}

// spelledOut gives a Makefile with its lines joined and its plain variables filled in.
func spelledOut(makefile string) string {
	text := strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r", "").Replace(makefile)
	var variables []string
	for _, match := range makeVariable().FindAllStringSubmatch(text, maxSteps) {
		variables = append(variables, "$("+match[1]+")", match[2], "${"+match[1]+"}", match[2])
	}
	return strings.NewReplacer(variables...).Replace(text)
}

// make runs each target's prerequisites and then its recipe. With no target, that is the first.
func (s *stepper) make(file string, targets []string) {
	lines := strings.Split(spelledOut(s.Read(file)), "\n")
	if len(targets) == 0 {
		isGoal := func(line string) bool { return makeTargets.In(line) && line[0] != '.' }
		if first := slices.IndexFunc(lines, isGoal); first >= 0 {
			targets = strings.Fields(makeTargets().FindStringSubmatch(lines[first])[1])
		}
	}
	for _, target := range targets {
		s.once(file+" "+target, func() { s.target(file, lines, target) })
	}
}

func (s *stepper) target(file string, lines []string, target string) {
	inRule := false
	for _, line := range lines {
		if rule := makeTargets().FindStringSubmatch(line); rule != nil {
			inRule = slices.Contains(strings.Fields(rule[1]), target)
			prerequisites, _, _ := strings.Cut(rule[2], "#")
			if names := strings.Fields(prerequisites); inRule && len(names) > 0 {
				s.make(file, names)
			}
		} else if inRule && strings.HasPrefix(line, "\t") {
			s.run(line)
		}
	}
}
