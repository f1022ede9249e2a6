package config

import (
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

// ClearSection empties Ganglion's settings in OpenClaw's config file, and changes no other byte.
// It is for settings that fail our schema, with which OpenClaw refuses every command that writes.
func (p Paths) ClearSection() error {
	text, err := durable.ReadText(p.File)
	if err != nil {
		return err
	}
	if wanted, ok := withEmptySection(text); ok {
		// Each brace is tried as the section's end, and the parser says which is.
		for _, at := range opensSection().FindAllIndex(text, -1) {
			for end := at[1]; end < len(text); end++ {
				if text[end] != '}' {
					continue
				}
				if edited := slices.Concat(text[:at[1]], text[end:]); reflect.DeepEqual(parsed(edited), wanted) {
					return durable.Write(p.File, edited)
				}
			}
		}
	}
	return sdk.Fail(sdk.InvalidConfig,
		lang.T("OpenClaw changes nothing while Ganglion's settings are invalid, and they are not written out in %s",
			"Ganglion 的设置无效时 OpenClaw 不会做任何改动，而这些设置没有直接写在 %s 中", p.File),
		lang.T("Delete %s where you keep it, and run this again.", "请在存放它的文件中删除 %s，然后重新运行。", SectionPath))
}

// parsed gives nil for what is no JSON5.
func parsed(text []byte) (tree any) {
	if json5.Unmarshal(append(slices.Clip(text), '\n'), &tree) != nil {
		return nil
	}
	return tree
}

func withEmptySection(text []byte) (tree any, found bool) {
	tree = parsed(text)
	section, _ := tree.(map[string]any)
	for key := range strings.SplitSeq(SectionPath, ".") {
		section, _ = section[key].(map[string]any)
	}
	clear(section)
	return tree, section != nil
}
