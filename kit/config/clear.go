package config

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/titanous/json5"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

var opensSection = words.NewPattern(`config["']?\s*:\s*\{`)

// ClearSection empties Ganglion's settings in OpenClaw's config file and in those that it includes, and changes no other byte.
// It is for settings that fail our schema, with which OpenClaw refuses every command that writes.
// The config must have been loaded, which shows that its includes come to an end.
func (c OpenClaw) ClearSection() error { return clearIn(c.File, strings.Split(SectionPath, ".")) }

// clearIn takes the keys that lead from the top of a file to the section.
func clearIn(file string, keys []string) error {
	text, err := durable.ReadText(file)
	if err != nil {
		return err
	}
	tree := parsed(text)
	node := tree
	for depth, key := range keys {
		object, _ := node.(map[string]any)
		for _, target := range targetsOf(object["$include"]) {
			name, _ := target.(string)
			if err := clearIn(includedPath(filepath.Dir(file), name), keys[depth:]); err != nil {
				return err
			}
		}
		node = object[key]
	}
	if node == nil {
		return nil
	}
	section, _ := node.(map[string]any)
	clear(section)
	if edited, found := cutToMatch(text, tree); found && section != nil {
		return durable.Write(file, edited)
	}
	return sdk.Fail(sdk.InvalidConfig,
		lang.T("OpenClaw changes nothing while Ganglion's settings are invalid, and in %s they are not written as an object",
			"Ganglion 的设置无效时 OpenClaw 不会做任何改动，而 %s 中的这些设置不是一个对象", file),
		lang.T("Delete %s there, and run this again.", "请在该文件中删除 %s，然后重新运行。", SectionPath))
}

// cutToMatch tries each brace as the section's end, and the parser says which is.
func cutToMatch(text []byte, wanted any) (edited []byte, found bool) {
	for _, at := range opensSection().FindAllIndex(text, -1) {
		for end := at[1]; end < len(text); end++ {
			if text[end] != '}' {
				continue
			}
			if edited := slices.Concat(text[:at[1]], text[end:]); reflect.DeepEqual(parsed(edited), wanted) {
				return edited, true
			}
		}
	}
	return nil, false
}

// parsed gives nil for what is no JSON5.
func parsed(text []byte) (tree any) {
	if json5.Unmarshal(append(slices.Clip(text), '\n'), &tree) != nil {
		return nil
	}
	return tree
}
