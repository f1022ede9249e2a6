package guard

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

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
	case command == "push" && (has(args, "f", "--force", "--force-with-lease", "--mirror") || anyStartsWith(plain, "+")):
		j.ask(lang.T("a forced push can erase others' commits", "强制推送可能抹掉别人的提交"))
	case command == "push" && (has(args, "d", "--delete") || anyStartsWith(plain, ":")):
		j.ask(lang.T("it deletes a branch on the remote", "它会删除远端的分支"))
	case (discardsEdits(command, args, plain) || j.stashed && command == "stash" && slices.Contains(plain, "drop")) && j.Dirty(dir, false):
		j.ask(lang.T("it throws away uncommitted work in %s", "它会丢弃 %s 中未提交的改动", dir))
	case command == "clean" && has(args, "f", "--force") && !has(args, "n") && !has(args, "X") && j.Dirty(dir, true):
		j.ask(lang.T("it deletes the untracked files in %s", "它会删除 %s 中未跟踪的文件", dir))
	case command == "stash" && slices.Contains(plain, "clear"),
		command == "reflog" && slices.Contains(plain, "expire"),
		words.Among("filter-branch filter-repo", command),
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
