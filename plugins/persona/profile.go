package persona

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	formatVersion  = 1
	profileFile    = "profile.json"
	identityFile   = "IDENTITY.md"
	maxPersonaFile = 1 << 20

	notStarted = "not_started"
	inProgress = "in_progress"
	completed  = "completed"
)

// stored is what the set-up and the owner's feedback have settled.
type stored struct {
	Version int         `json:"version"`
	Profile api.Profile `json:"profile"`
	Status  string      `json:"status"`
	Step    int         `json:"step"`
	// Asked is when the question of Step was put, if the next message may answer it.
	Asked time.Time `json:"asked,omitzero"`
	// Lang is the language of the questions, since "2" and an emoji have none.
	Lang lang.Code `json:"lang,omitempty"`
	// Redoing keeps a finished identity in force while its questions are asked again.
	Redoing bool `json:"redoing,omitempty"`
	Offered bool `json:"offered,omitempty"`
	// Memories holds the ids of what was saved of the profile, by its part.
	Memories map[string]string `json:"memories,omitempty"`
	// Imported holds the questions that an import has answered. It outlasts a reset, so that a repeat brings nothing back.
	Imported []string `json:"imported,omitempty"`
}

func (c *call) load() (*stored, error) {
	s := &stored{Version: formatVersion, Status: notStarted, Memories: map[string]string{}}
	_, err := durable.ReadDocument(c.path(profileFile), formatVersion, s)
	return s, err
}

func (c *call) update(change func(*stored)) (*stored, error) {
	unlock, err := durable.Lock(c.ctx, c.path(".lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	s, err := c.load()
	if err != nil {
		return nil, err
	}
	change(s)
	return s, durable.WriteDocument(c.path(profileFile), s)
}

var labelled = words.NewPattern(`^[\s*+-]*([\pL ]+?)[\s*]*[:：][\s*]*(.*)$`)

// fieldsOf reads the "Label: value" lines of one of OpenClaw's files. A template's prompts are in brackets.
func fieldsOf(path string) map[string]string {
	fields := map[string]string{}
	text, _ := durable.ReadTyped(path, maxPersonaFile) // It is often absent.
	for line := range strings.SplitSeq(text, "\n") {
		if match := labelled().FindStringSubmatch(lang.OneLine(line)); match != nil {
			if value := strings.Trim(match[2], "*_\"' \t"); value != "" && !strings.HasPrefix(value, "(") {
				fields[words.Fold(match[1])] = lang.Clip(value, 80)
			}
		}
	}
	return fields
}

// fromFiles is what IDENTITY.md and USER.md say already. OpenClaw gives them to the model itself.
func (c *call) fromFiles() api.Profile {
	if c.caller.Workspace == "" {
		return api.Profile{}
	}
	p, user := identityIn(filepath.Join(c.caller.Workspace, identityFile)), fieldsOf(filepath.Join(c.caller.Workspace, "USER.md"))
	p.User = cmp.Or(user["what to call them"], user["称呼"], user["name"], user["名字"], user["姓名"])
	return p
}

func identityIn(path string) api.Profile {
	agent := fieldsOf(path)
	return api.Profile{Name: cmp.Or(agent["name"], agent["名字"], agent["名称"]), Role: cmp.Or(agent["role"], agent["角色"], agent["theme"], agent["creature"]), Emoji: cmp.Or(agent["emoji"], agent["表情"])}
}

func (c *call) inWorkspace(name string) bool {
	_, err := os.Stat(filepath.Join(c.caller.Workspace, name))
	return err == nil && c.caller.Workspace != ""
}

// mayOffer leaves an agent alone that has an identity in any form, or that OpenClaw's own first-run talk is still to give one.
func (c *call) mayOffer(s *stored) bool {
	if !c.config.Bootstrap.Enabled || !c.config.Bootstrap.Offer || s.Offered || s.Status != notStarted || !c.mayKeep() || !c.inWorkspace("AGENTS.md") || c.inWorkspace("BOOTSTRAP.md") {
		return false
	}
	identity, _ := durable.ReadText(filepath.Join(c.caller.Workspace, identityFile)) // It may be absent.
	isBlank := !words.HasSubstance(headings().ReplaceAllString(string(identity), "")) || strings.Contains(string(identity), "(pick something you like)")
	return isBlank && c.fromFiles().Name == ""
}

var headings = words.NewPattern(`(?m)^#.*$`)

// merged gives each field of p, or else that of other.
func merged(p, other api.Profile) api.Profile {
	for _, q := range questions {
		*q.field(&p) = cmp.Or(*q.field(&p), *q.field(&other))
	}
	return p
}

// remember saves the profile through memory-system, in place of what it saved before. Persona works without it.
func (c *call) remember(s *stored) error {
	p, label := merged(s.Profile, c.fromFiles()), func(key, value string) string { return c.say(optionOf(key, value).label) }
	parts := map[string]lang.Text{}
	if s.Status == completed {
		parts["self"] = lang.T("The agent is %s %s, %s", "智能体名叫 %s %s，角色是%s", p.Name, p.Emoji, p.Role)
		parts["manner"] = lang.T("Agent's manner: %s; %s; when unsure, %s", "做事方式：%s；%s；拿不准时%s", label("style", p.Style), label("approach", p.Approach), label("uncertainty", p.Uncertainty))
	}
	if s.Profile.User != "" {
		parts["user"] = lang.T("Call me %s", "叫我%s", p.User)
	}
	if p.Detail != "" && (p.Detail != "normal" || s.Memories["detail"] != "") {
		parts["detail"] = optionOf("detail", p.Detail).label
	}
	saved := map[string]string{}
	for part, text := range parts {
		if id := s.Memories[part]; id != "" {
			if _, err := memory.Correct.Call(c.ctx, c.host, c.caller, memory.CorrectInput{IDInput: memory.IDInput{ID: id}, Text: c.say(text)}); !sdk.HasCode(err, sdk.NotFound) {
				continue
			}
		}
		in := memory.SaveInput{Text: c.say(text), Tags: []string{memory.TagPreference}}
		if part == "self" {
			in.Type, in.Tags = memory.Self, nil
		}
		if made, err := memory.Save.Call(c.ctx, c.host, c.caller, in); err == nil {
			saved[part] = made.ID
		}
	}
	_, err := c.update(func(s *stored) { maps.Copy(s.Memories, saved) })
	return err
}

func (c *call) reset() (api.Setup, error) {
	var ids []string
	_, err := c.update(func(s *stored) {
		ids, *s = slices.Collect(maps.Values(s.Memories)), stored{Version: formatVersion, Status: notStarted, Offered: true, Imported: s.Imported}
	})
	for _, id := range ids {
		_, _ = memory.Forget.Call(c.ctx, c.host, c.caller, memory.ForgetInput{Query: id}) // It may be gone, or memory off.
	}
	return api.Setup{Status: notStarted, Message: c.say(lang.T("The profile is erased.", "人设已清除。"))}, err
}

func (c *call) onCheckup(sdk.None) (found sdk.Findings, _ error) {
	_, err := c.load()
	found.AddFailure(c.caller.Lang, "persona_profile", sdk.Broken, err)
	_, err = c.loadMood()
	found.AddFailure(c.caller.Lang, "persona_mood", sdk.Broken, err)
	return found, nil
}
