package guard

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// PowerShell is the exec tool's shell on Windows. It knows no case, and a backslash there is no escape.

var (
	powerShellToken = words.NewPattern(`"[^"]*"|'[^']*'|[;|&{}()\n]|[^\s;|&{}(),"']+`)
	homeVariable    = words.NewPattern(`^(?:\$env:userprofile|\$home|%userprofile%)`)
	systemVariable  = words.NewPattern(`^(?:\$env:|%)(appdata|localappdata|temp|tmp|systemroot|windir|programfiles|programdata|systemdrive)\b%?`)
	cmdSwitch       = words.NewPattern(`^/[a-z](?::\S*)?$`)
	drasticCmdlet   = words.NewPattern(`^(?:format-volume|clear-disk|remove-partition|stop-computer|restart-computer|diskpart|format [a-z]:|reg delete)(?: |$)`)
	joinedPath      = words.NewPattern(`\(join-path +["']?([^\s"']+)["']? +["']?([^"')]+)["']?\)`)
	runsFetched     = words.NewPattern(`\b(?:iex|invoke-expression)[ (]+(?:iwr|irm|invoke-webrequest|invoke-restmethod|new-object \S*webclient)\b`)
	bracedVariable  = words.NewPattern(`\$\{([\w:]+)\}`)
)

const (
	removers = "remove-item ri rm del erase rd rmdir"
	listers  = "get-childitem gci ls dir get-item gi"
	// valued are the parameters whose next word is no path.
	valued = "-erroraction -ea -filter -include -exclude -depth"
)

// judgePowerShell reads a command word by word, with every path in lower case.
func judgePowerShell(command string, place Place) lang.Text {
	place.Dir, place.Home = strings.ToLower(place.Dir), strings.ToLower(place.Home)
	place.Work = slices.Clone(place.Work)
	for i, folder := range place.Work {
		place.Work[i] = strings.ToLower(folder)
	}
	j := judge{Place: place, variables: map[string]string{"pwd": place.Dir}}
	j.powerShell(strings.ReplaceAll(strings.ToLower(command), `\`, "/"))
	return j.reason
}

func (j *judge) powerShell(command string) {
	j.depth++
	defer func() { j.depth-- }()
	if runsFetched.In(command) {
		j.ask(runsDownload)
	}
	command = joinedPath().ReplaceAllString(bracedVariable().ReplaceAllString(command, "$$$1"), `"$1/$2"`)
	var args, piped []string
	for _, token := range append(powerShellToken().FindAllString(command, -1), ";") {
		if len(token) > 1 || !strings.Contains(";|&{}()\n", token) {
			args = append(args, j.withFolders(strings.Trim(token, `"'`)))
			continue
		}
		if len(args) > 0 && j.depth <= maxNesting {
			j.cmdlet(args, piped)
		}
		switch {
		case strings.Contains(";&\n", token):
			piped = nil
		case token == "|" || piped != nil: // A block in a pipeline is part of it.
			piped = append(append(piped, args...), "|")
		}
		args = nil
	}
}

// withFolders spells out the variables that name a folder.
func (j *judge) withFolders(word string) string {
	if home := homeVariable().FindString(word); home != "" {
		return j.Home + word[len(home):]
	}
	system := systemVariable().FindStringSubmatch(word)
	switch {
	case system == nil:
		return word
	case words.Among("temp tmp", system[1]):
		return "/tmp" + word[len(system[0]):]
	}
	return "/" + system[1] + word[len(system[0]):]
}

// cmdlet judges one command. piped is the words of those that feed it.
func (j *judge) cmdlet(args, piped []string) {
	program := strings.TrimSuffix(args[0], ".exe")
	switch line := strings.Join(args, " "); {
	case slices.Contains(args, "-whatif"):
	case len(args) == 3 && args[1] == "=":
		j.variables[strings.TrimPrefix(program, "$")] = j.expand(args[2])
	case words.Among("cd set-location sl pushd push-location chdir", program):
		j.Dir = j.resolve(append(pathsIn(args), j.Home)[0])
	case words.Among("cmd powershell pwsh", program):
		if at := slices.IndexFunc(args, func(arg string) bool { return words.Among("/c -c -command", arg) }); at > 0 {
			j.powerShell(strings.Join(args[at+1:], " "))
		}
	case words.Among(removers, program) && len(piped) > 0 && words.Among(listers, piped[0]):
		isFiltered := has(piped, "", "-filter", "-include", "where-object", "where", "?")
		listed := pathsIn(piped[:slices.Index(piped, "|")])
		if len(listed) == 0 {
			listed = []string{"."}
		}
		j.deletes(listed, isFiltered)
	case words.Among(removers, program):
		j.deletes(pathsIn(args), false)
	case words.Among("iex invoke-expression", program) && len(piped) > 0 && words.Among("iwr irm invoke-webrequest invoke-restmethod curl", piped[0]):
		j.ask(runsDownload)
	case drasticCmdlet.In(line):
		j.ask(lang.T("`%s` cannot be undone", "`%s` 无法撤销", lang.Clip(line, 60)))
	}
}

func pathsIn(args []string) (paths []string) {
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case words.Among(valued, arg):
			i++
		case arg != "" && arg[0] != '-' && !cmdSwitch.In(arg) && !strings.Contains(arg, ">"):
			paths = append(paths, arg)
		}
	}
	return paths
}
