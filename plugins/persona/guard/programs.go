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
	dropsData = words.NewPattern(`(?i)\b(?:drop (?:database|schema|table)|truncate (?:table )?\w|flush(?:all|db)|dropDatabase)|\bdelete from \S+\s*(?:;|$)`)
	// drastic are whole command lines that undo much, whatever their folder.
	drastic = words.NewPattern(`^(?:mkfs\S*|wipefs|dropdb|shutdown|reboot|poweroff|halt|userdel|crontab -r|diskutil erase\w+|(?:terraform|pulumi|tofu) destroy|gh repo delete|npm unpublish|helm (?:uninstall|delete)` +
		`|kubectl .*\bdelete (?:ns|namespaces?|pvc?|.*--all)|docker (?:volume (?:prune|rm)|system prune .*--volumes)|aws s3 (?:rb|rm .*--recursive)|kill -\w+ -1)(?: |$)`)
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
		folders = args[1:slices.IndexFunc(append(slices.Clip(args), "-"), func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })]
	}
	if len(folders) == 0 {
		return []string{"."}
	}
	return folders
}

func (j *judge) call(args []string) {
	if args = unwrap(args); len(args) == 0 || has(args, "", "--dry-run", "--help") {
		return
	}
	program, plain, line := args[0], operands(args[1:]), strings.Join(args, " ")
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
		remote := judge{Place: Place{Dir: "/remote", Home: "/remote", Dirty: func(string, bool) bool { return true }}, variables: map[string]string{}, depth: j.depth}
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
	last := append([]string{""}, plain...)[len(plain)]
	switch program := args[0]; {
	case words.Among("rm unlink shred", program):
		j.deletes(plain, false)
	case program == "find" && (slices.Contains(args, "-delete") || slices.ContainsFunc(args, func(arg string) bool { return words.Among("rm shred", path.Base(arg)) }) && has(args, "", "-exec", "-execdir")):
		j.deletes(searched(args), has(args, "", "-name", "-iname", "-path", "-regex", "-mtime", "-mmin", "-empty", "-size", "-newer"))
	case program == "rsync" && slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--del") }) && !has(args, "n") && !strings.Contains(last, ":"):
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

func (j *judge) git(args []string) {
	dir := j.Dir
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			dir = j.resolve(args[1])
		}
		if words.Among("-C -c", args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	plain := operands(args[1:])
	switch command := args[0]; {
	case command == "push" && (has(args, "f", "--force", "--force-with-lease", "--mirror") || slices.ContainsFunc(plain, func(ref string) bool { return ref[0] == '+' })):
		j.ask(lang.T("a forced push can erase others' commits", "强制推送可能抹掉别人的提交"))
	case command == "push" && (has(args, "d", "--delete") || slices.ContainsFunc(plain, func(ref string) bool { return ref[0] == ':' })):
		j.ask(lang.T("it deletes a branch on the remote", "它会删除远端的分支"))
	case (discardsEdits(command, args, plain) || j.stashed && command == "stash" && slices.Contains(plain, "drop")) && j.Dirty(dir, false):
		j.ask(lang.T("it throws away uncommitted work in %s", "它会丢弃 %s 中未提交的改动", dir))
	case command == "clean" && has(args, "f", "--force") && !has(args, "n") && !has(args, "X") && j.Dirty(dir, true):
		j.ask(lang.T("it deletes the untracked files in %s", "它会删除 %s 中未跟踪的文件", dir))
	case command == "stash" && slices.Contains(plain, "clear"), command == "reflog" && slices.Contains(plain, "expire"), words.Among("filter-branch filter-repo", command),
		command == "branch" && has(args, "D") && slices.ContainsFunc(plain, func(name string) bool { return words.Among("main master", name) }):
		j.ask(lang.T("it erases history that git cannot bring back", "它会抹掉 git 无法找回的历史"))
	}
	j.stashed = args[0] == "stash" && (len(plain) == 0 || words.Among("push save", plain[0]))
}

func discardsEdits(command string, args, plain []string) bool {
	everything := slices.ContainsFunc(plain, func(name string) bool { return words.Among(". *", name) || strings.HasSuffix(name, "/") })
	switch command {
	case "reset":
		return has(args, "", "--hard")
	case "checkout", "switch":
		return everything || has(args, "f", "--force", "--discard-changes")
	case "restore":
		return everything && (!has(args, "S", "--staged") || has(args, "W", "--worktree"))
	}
	return false
}
