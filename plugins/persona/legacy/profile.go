package legacy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ganglion/kit/importer"
	"ganglion/sdk/lang"
)

// Answer is an old value for a question of the set-up.
type Answer struct {
	Question string // name, role, emoji, user, style, approach or detail.
	Key      string // The old name.
	Value    string // In the old tool's words.
}

func (f *File) answer(o object, question, key string) {
	switch value := o.take(key); {
	case strings.HasPrefix(value, "{") || strings.HasPrefix(value, "["):
		f.Leave(f.lineOf(key), lang.T("%s is no text", "%s 不是文本", key))
	case strings.ContainsFunc(lang.OneLine(value), unicode.IsControl):
		f.Leave(f.lineOf(key), lang.T("%s holds a control character", "%s 含有控制字符", key))
	case value != "":
		f.Answers = append(f.Answers, Answer{question, key, value})
	}
}

func readSetup(f *File) {
	folder := filepath.Dir(f.Path)
	if agent := filepath.Base(folder); importer.Named(filepath.Dir(folder), "agents") && !strings.EqualFold(agent, f.agent) {
		f.Remark(lang.T("It is another agent's; import it with --agent %s.", "它属于另一个智能体，请加上 --agent %s 导入。", agent))
		return
	}
	o, _ := importer.Document[object](f.File) // It is empty, and reported, if it cannot be read.
	if status := strings.ToLower(o.take("status")); slices.Contains([]string{"", "not_started", "in_progress", "completed"}, status) {
		f.Setup = status
	} else {
		f.Leave(f.lineOf("status"), lang.T("the status %q is none of not_started, in_progress and completed", "状态 %q 不是 not_started、in_progress 或 completed", status))
	}
	for _, key := range []string{"name", "role", "style"} {
		f.answer(o, key, key)
	}
	f.nameTheRest(o, "step", "startedAt", "completedAt")
}

// readIndex leaves boundaries, and any other preference, to memory-system.
func readIndex(f *File) {
	index, _ := importer.Document[struct{ Preferences object }](f.File)
	for _, pair := range [][2]string{{"name", "agentName"}, {"role", "agentRole"}, {"user", "userName"}, {"style", "communicationStyle"}, {"approach", "problemApproach"}} {
		f.answer(index.Preferences, pair[0], pair[1])
	}
}

// readPreferences reads both preferences.json and output_preferences.json.
func readPreferences(f *File) {
	o, _ := importer.Document[object](f.File)
	for _, pair := range [][2]string{{"style", "communicationStyle"}, {"style", "style"}, {"detail", "detailLevel"}, {"approach", "problemApproach"}} {
		f.answer(o, pair[0], pair[1])
	}
	f.nameTheRest(o)
}

func readBehaviour(f *File) {
	if o, _ := importer.Document[object](f.File); len(o) > 0 {
		f.Remark(lang.T("No counterpart in Ganglion: the counts of %d kinds of action.", "Ganglion 中没有对应项：%d 种行为的计数。", len(o)))
	}
}
