package learn

import (
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const identityCharacters = 500

// identityTrait is a filled-in line of IDENTITY.md. The template's prompts are in _( )_.
var identityTrait = words.NewPattern(`^\s*[-*] +(\*\*(?:name|creature|role|vibe|emoji|名字|名称|角色|风格)(?::\*\*|\*\*:) *[^\s_].*)`)

// followSetUp notes whether OpenClaw's first-run talk is pending. It gives the agent's identity once, when one that was is over.
func followSetUp(state *conversation.State, caller sdk.Caller) []save.Draft {
	if caller.Workspace == "" {
		return nil
	}
	wasPending := state.SetUpPending
	_, err := os.Stat(filepath.Join(caller.Workspace, "BOOTSTRAP.md"))
	state.SetUpPending = err == nil
	if state.SetUpPending || !wasPending {
		return nil
	}
	traits := traitsIn(filepath.Join(caller.Workspace, "IDENTITY.md"))
	if len(traits) == 0 {
		return nil
	}
	described := lang.Clip(strings.Join(traits, "; "), identityCharacters)
	// The owner has just settled these with the agent, so they count as the owner's words.
	draft := quotation(lang.T("The agent's identity, as set up: %s", "初始设定的智能体身份：%s", described).In(caller.Lang))
	draft.Type = api.Self
	return []save.Draft{draft}
}

func traitsIn(path string) (traits []string) {
	identity, _ := durable.ReadText(path) // The user may have skipped it.
	for line := range strings.Lines(string(identity)) {
		if trait, ok := identityTrait.Group(words.NewSpan(line)); ok {
			traits = append(traits, strings.TrimSpace(strings.ReplaceAll(trait.Typed, "*", "")))
		}
	}
	return traits
}
