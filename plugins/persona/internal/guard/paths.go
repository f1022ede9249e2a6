package guard

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

var (
	variable = words.NewPattern(`\$\{?(\w+)(?::\?[^}]*)?\}?`)
	tempFile = words.NewPattern(`\$\(mktemp[^)]*\)`)
)

func (j *judge) expand(word string) string {
	word = tempFile().ReplaceAllString(strings.ReplaceAll(word, "$(pwd)", j.Dir), "/tmp/made")
	if word == "~" || strings.HasPrefix(word, "~/") {
		word = j.Home + word[1:]
	}
	return variable().ReplaceAllStringFunc(word, func(use string) string {
		name := variable().FindStringSubmatch(use)[1]
		if value, known := j.variables[name]; known {
			return value
		} else if name == "PWD" {
			return j.Dir
		}
		return use
	})
}

func (j *judge) resolve(word string) string {
	word = j.expand(word)
	if path.IsAbs(word) || len(word) > 2 && word[1] == ':' {
		return path.Clean(strings.ReplaceAll(word, `\`, "/"))
	}
	return path.Join(j.Dir, word)
}

func inside(name, folder string) bool {
	return strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/")
}

// isScratch is something in a folder for temporary files or caches, and not all of that folder.
func (j *judge) isScratch(name string) bool {
	scratch := []string{"/tmp", "/var/tmp", "/private/tmp", "/var/folders", j.Home + "/.cache", j.Home + "/.npm", j.Home + "/Library/Caches",
		j.Home + "/appdata/local/temp"}
	return slices.ContainsFunc(scratch, func(folder string) bool {
		// A container may keep the home folder among its temporary files.
		isHome := inside(j.Home, folder) && (name == j.Home || inside(name, j.Home))
		return inside(name, folder) && name != folder+"/*" && !isHome
	})
}

func (j *judge) inWork(name string) bool {
	return slices.ContainsFunc(j.Work, func(folder string) bool { return name == folder || inside(name, folder) })
}

// deletes judges the targets of a deletion. One that is filtered takes only some of what is under them.
func (j *judge) deletes(targets []string, filtered bool) {
	for _, target := range targets {
		name := j.resolve(target)
		whole := strings.TrimSuffix(strings.TrimSuffix(name, "/*"), "/.git")
		isOutside := !j.inWork(name) && !j.isScratch(name) && (!filtered || name != "/tmp")
		holdsWork := slices.ContainsFunc(j.Work, func(folder string) bool { return inside(folder, whole) })
		switch expanded := j.expand(target); {
		case strings.HasPrefix(expanded, "$") && (strings.HasSuffix(expanded, "/") || strings.HasSuffix(expanded, "/*")):
			j.ask(lang.T("it deletes %s, which is everything if that variable is empty", "它会删除 %s；若该变量为空，就是删除一切", target))
		case !filtered && slices.Contains(j.Work, whole):
			j.ask(lang.T("it deletes %s, the whole work folder or its history", "它会删除 %s，即整个工作目录或其历史", name))
		case isOutside || holdsWork && !filtered:
			j.ask(lang.T("it deletes %s, outside the work folder", "它会删除工作目录之外的 %s", name))
		}
	}
}

func (j *judge) overwrites(target string) {
	name := j.resolve(target)
	isVital := isDisk.In(name) || inside(name, "/etc") || inside(name, "/boot") || strings.HasPrefix(name, j.Home+"/.")
	if isVital && !j.inWork(name) && !j.isScratch(name) {
		j.ask(lang.T("it overwrites %s", "它会覆盖 %s", name))
	}
}

var isDisk = words.NewPattern(`^/dev/(?:[shv]d[a-z]|xvd|nvme|r?disk|mmcblk|mapper)`)
