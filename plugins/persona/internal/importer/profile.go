package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// oldAnswer is an old value for a field of the profile.
type oldAnswer struct {
	field *profile.Field
	key   string // The old name.
	value string // In the old tool's words.
}

func (f *oldFile) takeAnswer(o object, key string, field *profile.Field) {
	value := o.take(key)
	switch {
	case strings.HasPrefix(value, "{") || strings.HasPrefix(value, "["):
		f.Leave(f.lineOf(key), lang.T("%s is no text", "%s 不是文本", key))
	case strings.ContainsFunc(lang.OneLine(value), unicode.IsControl):
		f.Leave(f.lineOf(key), lang.T("%s holds a control character", "%s 含有控制字符", key))
	case value != "":
		f.answers = append(f.answers, oldAnswer{field: field, key: key, value: value})
	}
}

func readSetup(f *oldFile) {
	folder := filepath.Dir(f.Path)
	if agent := filepath.Base(folder); importer.Named(filepath.Dir(folder), "agents") && !strings.EqualFold(agent, f.agent) {
		f.Remark(lang.T("It is another agent's; import it with --agent %s.", "它属于另一个智能体，请加上 --agent %s 导入。", agent))
		return
	}
	o, _ := importer.Document[object](f.File) // It is empty, and reported, if it cannot be read.
	status := strings.ToLower(o.take("status"))
	if slices.Contains([]string{"", profile.NotStarted, profile.InProgress, profile.Completed}, status) {
		f.status = status
	} else {
		f.Leave(f.lineOf("status"), lang.T(
			"the status %q is none of not_started, in_progress and completed",
			"状态 %q 不是 not_started、in_progress 或 completed", status))
	}
	f.takeAnswer(o, "name", profile.Name)
	f.takeAnswer(o, "role", profile.Role)
	f.takeAnswer(o, "style", profile.Style)
	f.nameTheRest(o, "step", "startedAt", "completedAt")
}

// readIndex leaves boundaries, and any other preference, to memory-system.
func readIndex(f *oldFile) {
	index, _ := importer.Document[struct{ Preferences object }](f.File)
	f.takeAnswer(index.Preferences, "agentName", profile.Name)
	f.takeAnswer(index.Preferences, "agentRole", profile.Role)
	f.takeAnswer(index.Preferences, "userName", profile.User)
	f.takeAnswer(index.Preferences, "communicationStyle", profile.Style)
	f.takeAnswer(index.Preferences, "problemApproach", profile.Approach)
}

// readPreferences reads both preferences.json and output_preferences.json.
func readPreferences(f *oldFile) {
	o, _ := importer.Document[object](f.File)
	f.takeAnswer(o, "communicationStyle", profile.Style)
	f.takeAnswer(o, "style", profile.Style)
	f.takeAnswer(o, "detailLevel", profile.Detail)
	f.takeAnswer(o, "problemApproach", profile.Approach)
	f.nameTheRest(o)
}

func readBehaviour(f *oldFile) {
	if o, _ := importer.Document[object](f.File); len(o) > 0 {
		f.Remark(lang.T("No counterpart in Ganglion: the counts of %d kinds of action.", "Ganglion 中没有对应项：%d 种行为的计数。", len(o)))
	}
}

var roleLine = words.NewPattern(`(?im)^[\s*+-]*(?:role|角色)[\s*]*[:：]`)

// readIdentity reads the IDENTITY.md of another workspace. The agent's own is read on every use, and needs no import.
func readIdentity(from string, caller sdk.Caller) (*oldFile, bool) {
	path := from
	if info, err := os.Stat(from); err == nil && info.IsDir() {
		path = filepath.Join(from, profile.IdentityFile)
	}
	identity := profile.ReadIdentity(path)
	isMarkdown := strings.EqualFold(filepath.Ext(path), ".md")
	isIdentity := filepath.Base(path) == profile.IdentityFile || isMarkdown && roleLine.In(importer.Peek(path))
	isLive := importer.Same(path, filepath.Join(caller.Workspace, profile.IdentityFile))
	if identity.Name == "" || !isIdentity || isLive && path != from {
		return nil, false
	}
	opened, _ := importer.Open(path, profile.IdentityFile, caller.Lang) // It has just been read.
	file := &oldFile{File: opened}
	for _, field := range profile.Fields {
		if value := field.Of(identity); value != "" {
			file.answers = append(file.answers, oldAnswer{field: field, key: field.Key, value: value})
		}
	}
	return file, true
}
