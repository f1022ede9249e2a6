package checklist

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
)

// longestTop is in bytes. It keeps the state small.
const longestTop = 1200

// A fileTop is a file's title, front matter and introduction. They may be in any words, so a job's model reads them.
type fileTop struct {
	title        string
	introduction []string
	bytes        int
	// doubt is the first line that reads as a pause, or that there is no room for. It speaks of every job.
	doubt string
}

func (t *fileTop) takeTitle(title string) {
	t.count(title)
	t.title = title
}

func (t *fileTop) take(line string) {
	if kind, _ := fieldOf(line); kind == enabledField || isPutOff(words.Fold(line)) {
		t.doubt = cmp.Or(t.doubt, line)
	}
	t.count(line)
	t.introduction = append(t.introduction, line)
}

func (t *fileTop) count(line string) {
	t.bytes += len(line)
	if t.bytes > longestTop {
		t.doubt = cmp.Or(t.doubt, line)
	}
}

// takeFrontMatter gives the lines with those of the front matter left empty.
func (t *fileTop) takeFrontMatter(prose []string) []string {
	lines := slices.Clone(prose)
	if len(lines) < 2 || !rule.In(lines[0]) || !labelled.In(lines[1]) {
		return lines
	}
	end := slices.IndexFunc(lines[1:], rule.In) + 1
	for number := 1; number < end; number++ {
		t.take(lines[number])
	}
	clear(lines[:end+1])
	return lines
}

// masked is fit to be stored, and shown to a model. With a doubt no job starts unasked, and none needs it.
func (t *fileTop) masked() string {
	if t.doubt != "" {
		return ""
	}
	return strings.TrimSpace(redact.Secrets(t.title + "\n" + strings.Join(t.introduction, "\n")))
}
