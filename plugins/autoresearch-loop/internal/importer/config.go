package importer

import (
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/importer"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxCount = 1000 // As in the config's schema.

const oldKeys = `max_iterations|verify_command|scope_globs|convergence_threshold|commit_each_success|revert_on_fail`

var oldConfigKey = words.NewPattern(`(?i)\b(?:` + oldKeys + `)["']?\s*:`)

// isOldConfig wants three of the keys, since other programs have a max_iterations and a convergence_threshold too.
func isOldConfig(path, start string) bool {
	switch {
	case importer.Named(path, "config.json") && importer.Named(filepath.Dir(path), oldSkill):
		return true
	case !strings.Contains(start, "{"):
		return false
	case strings.Contains(start, "ganglion"): // OpenClaw's config may hold our own keys.
		return false
	case strings.EqualFold(filepath.Ext(path), ".md") && !json.Valid([]byte(start)): // A page may only quote the keys.
		return false
	}
	return len(oldConfigKey().FindAllString(start, 3)) == 3
}

// withOldConfig adds the old skill's config.json, whose keys are ours too, to the settings of earlier files.
func withOldConfig(settings []sdk.Setting, f *importer.File) []sdk.Setting {
	old, _ := importer.Document[map[string]json.RawMessage](f) // The file's report says why it gave none.
	var unused []string
	for _, name := range slices.Sorted(maps.Keys(old)) {
		key := strings.ToLower(strings.TrimSpace(name))
		convert, known := converters[key]
		if !known {
			unused = append(unused, name)
			continue
		}
		value, wanted := convert(old[name])
		switch {
		case importer.Scalar(old[name]) == "" || string(value) == "[]": // It was left empty.
		case value == nil:
			f.Leave(f.LineOf(strconv.Quote(name)), lang.T("%s must be ", "%s 应为", name).Then(wanted))
		case slices.ContainsFunc(settings, func(earlier sdk.Setting) bool { return earlier.Key == key }):
			f.Remark(lang.T("Where an earlier file has the same key, that one counts.", "与前面的文件有相同的键时，以前面的为准。"))
		default:
			settings = append(settings, sdk.Setting{Key: key, Value: value, From: name})
		}
	}
	if len(unused) > 0 {
		f.Remark(lang.T("These keys have no counterpart: %s.", "以下各键没有对应项：%s。", lang.Clip(strings.Join(unused, ", "), 200)))
	}
	return settings
}

// converters give an old value as ours. For one that our schema would refuse they give what is wanted in its place,
// since one bad value would keep every setting out.
var converters = map[string]func(raw json.RawMessage) (value json.RawMessage, wanted lang.Text){
	"max_iterations":        asCount,
	"convergence_threshold": asCount,
	"commit_each_success":   asSwitch,
	"revert_on_fail":        asSwitch,
	"verify_command":        asCommand,
	"scope_globs":           asGlobs,
}

func asCount(raw json.RawMessage) (value json.RawMessage, wanted lang.Text) {
	count, err := strconv.ParseFloat(importer.Scalar(raw), 64)
	if err != nil || count < 1 || count > maxCount || count != math.Trunc(count) {
		return nil, lang.T("a whole number from 1 to %d", " 1 到 %d 的整数", maxCount)
	}
	return []byte(strconv.Itoa(int(count))), lang.Text{}
}

func asSwitch(raw json.RawMessage) (value json.RawMessage, wanted lang.Text) {
	on, err := strconv.ParseBool(strings.ToLower(importer.Scalar(raw)))
	if err != nil {
		return nil, lang.T("true or false", " true 或 false")
	}
	return []byte(strconv.FormatBool(on)), lang.Text{}
}

func asCommand(raw json.RawMessage) (value json.RawMessage, wanted lang.Text) {
	text := importer.Scalar(raw)
	if !isString(raw) || redact.Secrets(text) != text {
		return nil, lang.T("a command with no secret in it", "不含密钥的命令")
	}
	return raw, lang.Text{}
}

func asGlobs(raw json.RawMessage) (value json.RawMessage, wanted lang.Text) {
	var globs []string
	var err error
	if isString(raw) {
		globs = []string{importer.Scalar(raw)}
	} else {
		err = json.Unmarshal(raw, &globs)
	}
	if err != nil || slices.ContainsFunc(globs, func(glob string) bool { return !doublestar.ValidatePattern(glob) }) {
		return nil, lang.T("a list of globs", " glob 列表")
	}
	value, _ = json.Marshal(globs) // Strings always encode.
	return value, lang.Text{}
}

func isString(raw json.RawMessage) bool { return json.Unmarshal(raw, new(string)) == nil }
