package setup

import (
	"context"
	"log/slog"
	"maps"

	memory "ganglion/plugins/memory-system/api"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// saveMemories saves the profile through memory-system, in place of what it saved before. Persona works without that plugin.
func (g Guide) saveMemories(ctx context.Context, caller sdk.Caller, record profile.Record) error {
	saved := map[string]string{}
	for part, wording := range memoriesOf(record, caller) {
		text := wording.In(caller.Lang)
		if id := record.Memories[part]; id != "" {
			_, err := memory.Correct.Call(ctx, g.Host, caller, memory.CorrectInput{IDInput: memory.IDInput{ID: id}, Text: text})
			if !sdk.HasCode(err, sdk.NotFound) {
				continue
			}
		}
		in := memory.SaveInput{Text: text, Tags: []string{memory.TagPreference}}
		if part == profile.SelfMemory {
			in = memory.SaveInput{Text: text, Type: memory.Self}
		}
		made, err := memory.Save.Call(ctx, g.Host, caller, in)
		if err != nil {
			slog.Debug("a part of the profile was not saved as a memory", "part", sdk.Label(part), "error", err)
			continue
		}
		saved[part] = made.ID
	}
	_, err := g.Profiles.Update(ctx, caller.Agent, func(r *profile.Record) { maps.Copy(r.Memories, saved) })
	return err
}

// memoriesOf words each part of the profile that is worth a memory.
func memoriesOf(record profile.Record, caller sdk.Caller) map[string]lang.Text {
	p := profile.Merge(record.Profile, profile.FromWorkspace(caller.Workspace))
	label := func(field *profile.Field) string { return field.Option(field.Of(p)).Label.In(caller.Lang) }
	parts := map[string]lang.Text{}
	if record.Status == profile.Completed {
		parts[profile.SelfMemory] = lang.T("The agent is %s %s, %s", "智能体名叫 %s %s，角色是%s", p.Name, p.Emoji, p.Role)
		parts[profile.MannerMemory] = lang.T("Agent's manner: %s; %s; when unsure, %s", "做事方式：%s；%s；拿不准时%s",
			label(profile.Style), label(profile.Approach), label(profile.Uncertainty))
	}
	if record.Profile.User != "" {
		parts[profile.UserMemory] = lang.T("Call me %s", "叫我%s", p.User)
	}
	if p.Detail != "" && (p.Detail != "normal" || record.Memories[profile.DetailMemory] != "") {
		parts[profile.DetailMemory] = profile.Detail.Option(p.Detail).Label
	}
	return parts
}

func (g Guide) forgetMemories(ctx context.Context, caller sdk.Caller, idsByPart map[string]string) {
	for _, id := range idsByPart {
		_, _ = memory.Forget.Call(ctx, g.Host, caller, memory.ForgetInput{Query: id}) // It may be gone, or memory-system off.
	}
}
