package guard

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const databaseClients = "psql mysql mariadb sqlite3 mongo mongosh redis-cli clickhouse-client"

var (
	dropsData = words.NewPattern(`(?i)\b(?:drop (?:database|schema|table)|truncate (?:table )?\w|flush(?:all|db)|dropDatabase)` +
		`|\bdelete from \S+\s*(?:;|$)`)
	// drastic are whole command lines that undo much, whatever their folder.
	drastic = words.NewPattern(`^(?:mkfs\S*|wipefs|dropdb|shutdown|reboot|poweroff|halt|userdel|crontab -r|diskutil erase\w+` +
		`|(?:terraform|pulumi|tofu) destroy|gh repo delete|npm unpublish|helm (?:uninstall|delete)` +
		`|kubectl .*\bdelete (?:ns|namespaces?|pvc?|.*--all)|docker (?:volume (?:prune|rm)|system prune .*--volumes)` +
		`|aws s3 (?:rb|rm .*--recursive)|kill -\w+ -1)(?: |$)`)
	removesInCode = words.NewPattern(`(?:rmtree|rmSync|rm_rf|os\.remove)\(\s*(?:os\.path\.expanduser\()?['"]([^'"]+)`)
)

func operands(args []string) (plain []string) {
	for _, arg := range args {
		if arg != "" && arg[0] != '-' {
			plain = append(plain, arg)
		}
	}
	return plain
}

// has finds a long option, or a letter among the short ones.
func has(args []string, letter string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(long, name) || letter != "" && len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.Contains(arg, letter)
	})
}

// searched gives the folders that find or ls looks in.
func searched(args []string) []string {
	folders := operands(args[1:])
	if args[0] == "find" {
		isExpression := func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" }
		folders = args[1:]
		if end := slices.IndexFunc(folders, isExpression); end >= 0 {
			folders = folders[:end]
		}
	}
	if len(folders) == 0 {
		return []string{"."}
	}
	return folders
}

func (j *judge) call(args []string) {
	args = unwrap(args)
	if len(args) == 0 || has(args, "", "--dry-run", "--help") {
		return
	}
	program := args[0]
	plain := operands(args[1:])
	line := strings.Join(args, " ")
	switch {
	case program == "cd" || program == "pushd":
		j.Dir = j.resolve(append(plain, j.Home)[0])
	case program == "git":
		j.git(args[1:])
	case program == "curl" || program == "wget":
		for _, arg := range plain {
			j.downloaded = append(j.downloaded, path.Base(arg))
		}
	case program == "eval":
		j.line(strings.Join(args[1:], " "))
	case program == "ssh" && len(plain) > 1:
		unknown := Place{Dir: "/remote", Home: "/remote", Dirty: func(string, bool) bool { return true }}
		remote := judge{Place: unknown, variables: map[string]string{}, depth: j.depth}
		remote.line(strings.Join(args[slices.Index(args, plain[1]):], " "))
		j.ask(remote.reason)
	case isInterpreter.In(program) || strings.HasPrefix(program, "./"):
		j.interpreter(args, plain)
	case drastic.In(line) || words.Among(databaseClients, program) && dropsData.In(line):
		j.ask(lang.T("`%s` cannot be undone", "`%s` 无法撤销", lang.Clip(line, 60)))
	default:
		j.files(args, plain)
	}
}

func (j *judge) interpreter(args, plain []string) {
	script := args[0]
	if isInterpreter.In(script) && len(plain) > 0 {
		script = plain[0]
	}
	if slices.Contains(j.downloaded, path.Base(script)) {
		j.ask(runsDownload)
	}
	if strings.HasSuffix(args[0], "sh") && has(args, "c") {
		j.line(script)
	}
	for _, match := range removesInCode().FindAllStringSubmatch(script, -1) {
		j.deletes(match[1:], false)
	}
}

func (j *judge) files(args, plain []string) {
	var last string
	if len(plain) > 0 {
		last = plain[len(plain)-1]
	}
	switch program := args[0]; {
	case program == "rm" && j.IsWindows: // There it is PowerShell's.
	case words.Among("rm unlink shred", program):
		j.deletes(plain, false)
	case program == "find" && findDeletes(args):
		j.deletes(searched(args), has(args, "", "-name", "-iname", "-path", "-regex", "-mtime", "-mmin", "-empty", "-size", "-newer"))
	case program == "rsync" && rsyncDeletes(args) && !strings.Contains(last, ":"):
		j.deletes([]string{last}, false)
	case program == "mv" && last == "/dev/null":
		j.deletes(plain[:len(plain)-1], false)
	case program == "truncate":
		j.deletes([]string{last}, true)
	case program == "dd":
		for _, arg := range args {
			if target, ok := strings.CutPrefix(arg, "of="); ok {
				j.overwrites(target)
			}
		}
	case words.Among("chmod chown", program) && has(args, "R", "--recursive") && !j.inWork(j.resolve(last)) && !j.isScratch(j.resolve(last)):
		j.ask(lang.T("it changes the permissions of all under %s", "它会改动 %s 下所有文件的权限", j.resolve(last)))
	}
}

func findDeletes(args []string) bool {
	removes := func(arg string) bool { return words.Among("rm shred", path.Base(arg)) }
	return slices.Contains(args, "-delete") || slices.ContainsFunc(args, removes) && has(args, "", "-exec", "-execdir")
}

func rsyncDeletes(args []string) bool { return anyStartsWith(args, "--del") && !has(args, "n") }

func anyStartsWith(args []string, prefix string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, prefix) })
}
