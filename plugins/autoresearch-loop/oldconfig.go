package loop

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	kitimporter "ganglion/kit/importer"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxCount = 1000 // As in Config's schema.

var oldConfigKey = words.NewPattern(`(?i)\b(?:max_iterations|verify_command|scope_globs|convergence_threshold|commit_each_success|revert_on_fail)["']?\s*:`)

// isOldConfig wants three of the keys, since other programs have a max_iterations and a convergence_threshold too. OpenClaw's config may hold ours.
func isOldConfig(path, start string) bool {
	return kitimporter.Named(path, "config.json") && kitimporter.Named(filepath.Dir(path), oldSkill) ||
		strings.Contains(start, "{") && !strings.Contains(start, "ganglion") && len(oldConfigKey().FindAllString(start, 3)) == 3 && (json.Valid([]byte(start)) || !strings.EqualFold(filepath.Ext(path), ".md"))
}

// withOldConfig adds the old skill's config.json, whose keys are ours too, to the settings of earlier files.
func withOldConfig(settings []sdk.Setting, f *kitimporter.File) []sdk.Setting {
	old, _ := kitimporter.Document[map[string]json.RawMessage](f) // The file's report says why it gave none.
	var unused []string
	for _, name := range slices.Sorted(maps.Keys(old)) {
		key := strings.ToLower(strings.TrimSpace(name))
		value, known, wanted := oldSetting(key, old[name])
		switch {
		case !known:
			unused = append(unused, name)
		case kitimporter.Scalar(old[name]) == "" || string(value) == "[]":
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

// oldSetting gives no value for one that our schema would refuse, since that would keep every setting out.
func oldSetting(key string, raw json.RawMessage) (value json.RawMessage, known bool, wanted lang.Text) {
	text := kitimporter.Scalar(raw)
	switch key {
	case "max_iterations", "convergence_threshold":
		if count, err := strconv.ParseFloat(text, 64); err == nil && count >= 1 && count <= maxCount && count == float64(int(count)) {
			value = []byte(strconv.Itoa(int(count)))
		}
		return value, true, lang.T("a whole number from 1 to %d", " 1 到 %d 的整数", maxCount)
	case "commit_each_success", "revert_on_fail":
		if on, err := strconv.ParseBool(strings.ToLower(text)); err == nil {
			value = []byte(strconv.FormatBool(on))
		}
		return value, true, lang.T("true or false", " true 或 false")
	case "verify_command":
		if json.Unmarshal(raw, new(string)) == nil && redact.Secrets(text) == text {
			value = raw
		}
		return value, true, lang.T("a command with no secret in it", "不含密钥的命令")
	case "scope_globs":
		globs := []string{}
		if json.Unmarshal(raw, new(string)) == nil {
			globs = append(globs, text)
		} else if json.Unmarshal(raw, &globs) != nil {
			globs = nil
		}
		if globs != nil && !slices.ContainsFunc(globs, func(glob string) bool { return !doublestar.ValidatePattern(glob) }) {
			value, _ = json.Marshal(globs) // Strings always encode.
		}
		return value, true, lang.T("a list of globs", " glob 列表")
	}
	return nil, false, wanted
}
