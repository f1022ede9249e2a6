package persona

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const onlyPersona = `{"memory-system": {"enabled": false}, "experiment-notes": {"enabled": false}}`

type oldReport struct {
	Imported, Skipped, Unread int
	Sources                   []sdk.Source
	Settings                  []sdk.Setting
	Errors                    []*sdk.Error
}

func (r *rig) importOld(in sdk.Import) oldReport {
	r.T.Helper()
	report := sdktest.Must(r.Rig, sdk.Op[sdk.Import, oldReport]{Name: "import"}, r.owner, in)
	sdktest.Equal(r.T, report.Errors, nil)
	return report
}

func (r *rig) writeOldMood(xp int) {
	r.Write("workspace/memory/emotions/state.json",
		fmt.Sprintf(`{"energy": 80, "connection": 64, "stress": 10, "mood": "curious", "xp": %d, "lastUpdate": %d, "personality": {}}`,
			xp, time.Now().UnixMilli()))
}

func (r *rig) writeOldPersona() {
	r.Write("workspace/agents/main/bootstrap_state.json",
		`{"status": "completed", "step": 5, "name": "小竹", "role": "编程搭档", "style": "B"}`)
	r.Write("workspace/memory/.index/memory.json",
		`{"total_memories": 1, "preferences": {"agent_name": "Other", "user_name": "老大", `+
			`"communication_style": "轻松幽默", "problem_approach": null}}`)
	r.Write("workspace/memory/preferences.json",
		`{"communicationStyle": "formal", "detailLevel": "high", "problemApproach": "step_by_step", "humor": 0.5}`)
	r.Write("workspace/memory/output_preferences.json", `{"style": "not formal", "useEmoji": true}`)
	r.Write("workspace/memory/behavior_patterns.json", `{"search": 3}`)
	r.Write("workspace/memory/emotions/history.jsonl", `{"timestamp": 1, "event": "decay"}`+"\n{oops\n")
	r.writeOldMood(90)
}

func TestTheOldPersonaIsTakenOver(t *testing.T) {
	r := newRig(t, onlyPersona)
	r.writeOldPersona()
	preview := r.importOld(sdk.Import{DryRun: true})
	sdktest.Equal(t, r.state().Profile, api.Profile{})
	sdktest.Equal(t, r.state().XP, 0)
	sdktest.Equal(t, r.importOld(sdk.Import{}), preview)
	sdktest.Equal(t, []int{preview.Imported, preview.Skipped, preview.Unread}, []int{7, 2, 1})
	state := r.state()
	sdktest.Equal(t, state.Profile, api.Profile{Name: "小竹", Role: "编程搭档", User: "老大", Style: "casual", Approach: "plan", Detail: "thorough"})
	sdktest.Equal(t, state.Setup, "completed")
	sdktest.Equal(t, []int{state.Connection, state.XP, state.Level}, []int{64, 90, 3})
	for _, left := range []string{"style = B", "humor", "not formal", "useEmoji", "personality", "decay ×1", "kinds of action"} {
		sdktest.Holds(t, preview.Sources, left)
	}

	sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Reset: true})
	sdktest.Equal(t, r.importOld(sdk.Import{}).Imported, 0)
	sdktest.Equal(t, r.state().Profile, api.Profile{})
	sdktest.Equal(t, r.state().Setup, "not_started")
	r.writeOldMood(100)
	sdktest.Equal(t, []int{r.importOld(sdk.Import{}).Imported, r.state().XP}, []int{1, 100})
}

func TestAnImportOverwritesNothing(t *testing.T) {
	r := newRig(t, onlyPersona)
	r.writeOldPersona()
	own := sdktest.Must(r.Rig, api.Init, r.owner, api.InitInput{Profile: api.Profile{Name: "Juniper", User: "Captain"}}).Profile
	r.ran("make", 0)
	r.importOld(sdk.Import{})
	state := r.state()
	sdktest.Equal(t, state.Profile, own)
	sdktest.Equal(t, []int{state.Connection, state.XP}, []int{30, 91})
}

func TestAnUnfinishedOldSetUpIsResumed(t *testing.T) {
	r := newRig(t, onlyPersona)
	r.Write("old/bootstrap_state.json", `{"status": "in_progress", "step": 2, "name": "Bo"}`)
	r.Write("old/agents/work/bootstrap_state.json", `{"status": "completed", "name": "Clerk"}`)
	r.Write("old/loop.json", `{"goal": "g", "status": "completed"}`)
	report := r.importOld(sdk.Import{From: filepath.Join(r.Root, "old")})
	sdktest.Equal(t, len(report.Sources), 2)
	sdktest.Equal(t, r.state().Profile.Name, "Bo")
	sdktest.Holds(t, r.say("set up persona").Reply, "What is my role?")
}

func TestBothOldIdentitySpellings(t *testing.T) {
	for _, identity := range []string{
		"name: \"小竹\"\r\nrole: \"助手\"\r\ncreated_at: \"2026-05-02\"\r\n",
		"# IDENTITY\n- **name**: 小竹\n- **role**: 助手\n",
	} {
		live, moved := newRig(t, onlyPersona), newRig(t, onlyPersona)
		live.Write("workspace/IDENTITY.md", identity)
		moved.importOld(sdk.Import{From: filepath.Dir(moved.Write("old/IDENTITY.md", identity))})
		want := api.Profile{Name: "小竹", Role: "助手"}
		sdktest.Equal(t, []api.Profile{live.state().Profile, moved.state().Profile}, []api.Profile{want, want})
	}
}

func TestOldSwitches(t *testing.T) {
	for switches, want := range map[string]map[string]string{
		`autoStart: true, emotionEnabled: false, bootstrapEnabled: "False", autoBootstrap: true`: {
			"persona.emotion.enabled": "false", "persona.bootstrap.enabled": "false", "persona.bootstrap.offer": "true",
		},
		`autoStart: false, emotionEnabled: true`: {
			"persona.emotion.enabled": "false", "persona.bootstrap.offer": "false",
		},
	} {
		r, got := newRig(t, onlyPersona), map[string]string{}
		r.Write("openclaw.json", `{plugins: {entries: {"agent-bootstrap": {config: {`+switches+`}}}}}`)
		for _, setting := range r.importOld(sdk.Import{DryRun: true}).Settings {
			got[setting.Key] += string(setting.Value)
		}
		sdktest.Equal(t, got, want)
	}
}
