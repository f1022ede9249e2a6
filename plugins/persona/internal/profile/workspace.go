package profile

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

// IdentityFile is where OpenClaw keeps the agent's name, in a workspace.
const IdentityFile = "IDENTITY.md"

const maxFileBytes = 1 << 20

var (
	labelled = words.NewPattern(`^[\s*+-]*([\pL ]+?)[\s*]*[:：][\s*]*(.*)$`)
	heading  = words.NewPattern(`(?m)^#.*$`)
)

// FromWorkspace is what IDENTITY.md and USER.md say already. OpenClaw gives them to the model itself.
func FromWorkspace(workspace string) api.Profile {
	if workspace == "" {
		return api.Profile{}
	}
	p := ReadIdentity(filepath.Join(workspace, IdentityFile))
	user := readLabels(filepath.Join(workspace, "USER.md"))
	p.User = cmp.Or(user["what to call them"], user["称呼"], user["name"], user["名字"], user["姓名"])
	return p
}

// ReadIdentity gives the name, the role and the emoji in an IDENTITY.md.
func ReadIdentity(path string) api.Profile {
	agent := readLabels(path)
	return api.Profile{
		Name:  cmp.Or(agent["name"], agent["名字"], agent["名称"]),
		Role:  cmp.Or(agent["role"], agent["角色"], agent["theme"], agent["creature"]),
		Emoji: cmp.Or(agent["emoji"], agent["表情"]),
	}
}

// readLabels reads the "Label: value" lines of one of OpenClaw's files. A template's prompts are in brackets.
func readLabels(path string) map[string]string {
	values := map[string]string{}
	text, _ := durable.ReadTyped(path, maxFileBytes) // It is often absent.
	for line := range strings.SplitSeq(text, "\n") {
		match := labelled().FindStringSubmatch(lang.OneLine(line))
		if match == nil {
			continue
		}
		if value := strings.Trim(match[2], "*_\"' \t"); value != "" && !strings.HasPrefix(value, "(") {
			values[words.Fold(match[1])] = lang.Clip(value, 80)
		}
	}
	return values
}

// lacksIdentity is false for an agent that has an identity in any form, or that OpenClaw's own first-run talk is still to give one.
func lacksIdentity(workspace string) bool {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(workspace, name))
		return err == nil
	}
	if workspace == "" || !has("AGENTS.md") || has("BOOTSTRAP.md") {
		return false
	}
	content, _ := durable.ReadText(filepath.Join(workspace, IdentityFile)) // It may be absent.
	identity := string(content)
	isBlank := !words.HasSubstance(heading().ReplaceAllString(identity, ""))
	isTemplate := strings.Contains(identity, "(pick something you like)")
	return (isBlank || isTemplate) && FromWorkspace(workspace).Name == ""
}
