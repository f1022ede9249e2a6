// Package skills embeds each built-in plugin's SKILL.md, so that the binary checks the same file that OpenClaw reads.
package skills

import "embed"

//go:embed */SKILL.md
var files embed.FS

// Markdown is a plugin's SKILL.md, or "" if it has none.
func Markdown(id string) string {
	content, _ := files.ReadFile(id + "/SKILL.md") // The host reports an empty one.
	return string(content)
}
