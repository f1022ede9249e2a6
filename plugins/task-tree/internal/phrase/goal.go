package phrase

import (
	"os"
	"strings"

	"ganglion/kit/config"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
)

const (
	separators = `[\s,;。]*`
	// A check is in backticks, or else it is all of the last line after a colon.
	quotedCheck = separators + `(?:检查(?:命令)?|验证(?:命令)?|\bcheck|--check)[\s:]*` + "`([^`]+)`"
	bareCheck   = separators + `(?:(?:检查|验证)(?:命令)?|\bcheck):\s*([a-z./][^\n]*)$`

	beforeDir = `(?:^在|\s--dir |(?:^|[\s,])in )\s*`
	dirPath   = `("[^"]+"|(?:~|[a-z]:)?[/\\][^\s,;。]*)`
	afterDir  = `\s*(?:目录)?[里中下]?[,\s]*`
)

var (
	checkPart = words.NewPattern(`(?s)` + quotedCheck + `|` + bareCheck)
	dirPart   = words.NewPattern(beforeDir + dirPath + afterDir)
	yesPart   = words.NewPattern(`\s--yes\b()`)
)

// ReadGoal takes the check, the folder and --yes out of the object of Run, and leaves the rest as the goal.
func ReadGoal(text string) (in api.RunInput) {
	text = words.Take(text, yesPart, func(string) { in.Yes = true })
	text = words.Take(text, checkPart, func(check string) { in.Check = check })
	var dir string
	withoutDir := words.Take(text, dirPart, func(path string) { dir = strings.Trim(path, `"`) })
	// A path that is no folder is a file that the goal is about.
	if isFolder(dir) {
		in.Dir = dir
		text = withoutDir
	}
	in.Goal = strings.TrimSpace(text)
	return in
}

func isFolder(path string) bool {
	resolved, _ := config.Resolve("", path) // With no home, it is no folder.
	info, err := os.Stat(resolved)
	return err == nil && info.IsDir()
}
