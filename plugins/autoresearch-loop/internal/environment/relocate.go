package environment

import (
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"ganglion/kit/text/words"
)

const (
	maxRelocatedBytes = 256 << 10
	// maxShebang is the longest first line that every kernel takes.
	maxShebang = 127
)

// pathHolder is where installers write a project's or an environment's own path.
var pathHolder = words.NewPattern(`(?:/(?:bin|\.bin|Scripts)/[^/]+|\.pth|\.egg-link|/_+editable_[^/]*\.py|/direct_url\.json|/pyvenv\.cfg)$`)

func mayNamePaths(name string, info fs.FileInfo) bool {
	return info.Size() <= maxRelocatedBytes && pathHolder.In(filepath.ToSlash(name))
}

// move is a folder of the user's, and the one that stands for it.
type move struct{ from, to string }

// moves are tried in order, so one for an inner folder goes first.
type moves []move

// path gives the path that stands for one of the user's, or else the same path.
func (ms moves) path(name string) string {
	for _, m := range ms {
		if rest, under := strings.CutPrefix(name, m.from); under && (rest == "" || rest[0] == filepath.Separator) {
			return m.to + rest
		}
	}
	return name
}

// inFile gives a file's content with its paths moved. A binary file stays as it is.
func (ms moves) inFile(file io.Reader) (io.Reader, error) {
	content, err := io.ReadAll(file)
	text := string(content)
	if strings.Contains(text, "\x00") {
		return strings.NewReader(text), err
	}
	var folders []string
	for _, m := range ms {
		folders = append(folders, regexp.QuoteMeta(m.from))
	}
	// The last character keeps /work/app from matching /work/app2.
	moved := regexp.MustCompile(`(` + strings.Join(folders, "|") + `)([^\w.-]|$)`)
	relocated := moved.ReplaceAllStringFunc(text, func(found string) string {
		parts := moved.FindStringSubmatch(found)
		return ms.path(parts[1]) + parts[2]
	})
	if relocated != text {
		relocated = withSoundShebang(relocated)
	}
	return strings.NewReader(relocated), err
}

var pythonShebang = words.NewPattern(`^#!(/.*/python[\d.]*)\n`)

// withSoundShebang starts a script through sh where its interpreter's new path is too long or has a space.
// The second line is a command to sh and a string to Python.
func withSoundShebang(script string) string {
	match := pythonShebang().FindStringSubmatch(script)
	if match == nil || len(match[0]) <= maxShebang && !strings.Contains(match[1], " ") {
		return script
	}
	return "#!/bin/sh\n'''exec' \"" + match[1] + "\" \"$0\" \"$@\"\n' '''\n" + script[len(match[0]):]
}
