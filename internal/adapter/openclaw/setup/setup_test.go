package setup_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"ganglion/internal/adapter/openclaw/setup"
	"ganglion/internal/hosttest"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const granted = `ganglion: {enabled: true, hooks: {allowConversationAccess: true}}`

func load(t *testing.T, text string) config.OpenClaw {
	root := t.TempDir()
	paths := config.Paths{Root: root, File: filepath.Join(root, "openclaw.json")}
	hosttest.Equal(t, os.WriteFile(paths.File, []byte(text), 0o600), nil)
	loaded, err := config.LoadFrom(paths)
	hosttest.Equal(t, err, nil)
	return loaded
}

func release(t *testing.T, folder, version, files string) string {
	content, _ := json.Marshal(setup.Release{Version: version, Files: map[string]string{files: setup.Checksum(nil)}})
	hosttest.Equal(t, cmp.Or(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, setup.ReleaseFile), content, 0o600)), nil)
	return folder
}

func TestEachSilentFailureIsFoundWithAMend(t *testing.T) {
	const private = `channels: {telegram: {dmPolicy: "allowlist", allowFrom: [111]}}, commands: {ownerAllowFrom: ["telegram:111"]}`
	with := func(plugins, rest string) string { return `{plugins: {` + plugins + `}, ` + rest + `}` }
	ours := `entries: {` + granted + `}`
	for text, want := range map[string][]string{
		`{}`:                                    {"installed"},
		with(ours, private):                     nil,
		with(ours+`, allow: ["other"]`, ""):     {"installed"},
		with(`entries: {ganglion: {}}`, ""):     {"conversation_access"},
		with(ours, `channels: {telegram: {}}`):  {"owner", "shared_session"},
		with(ours+`, slots: {memory: "x"}`, ""): {"other_memory"},
		with(ours, `channels: {telegram: {enabled: false}, slack: {dmPolicy: "disabled"}}, commands: {ownerAllowFrom: ["telegram:111"]}`):       {"owner_route"},
		with(ours, `channels: {telegram: {dmPolicy: "allowlist", accounts: {b: {allowFrom: ["222"]}}}}, commands: {ownerAllowFrom: [111]}`):     {"shared_session"},
		with(ours, `channels: {telegram: {dmPolicy: "open"}}, commands: {ownerAllowFrom: [111]}, session: {dmScope: "per-channel-peer"}`):       nil,
		with(`entries: {`+granted+`, "agent-bootstrap": {}, keeper: {config: {autoCapture: true}}, voice: {config: {autoCapture: false}}}`, ""): {"other_memory", "other_memory"},
		with(`entries: {`+granted+`, "memory-core": {}, "memory-lancedb": {enabled: false}, weather: {}}`, ""):                                  nil,
	} {
		var got []string
		c := load(t, text)
		release(t, filepath.Join(c.Root, "extensions/ganglion"), "1.0.0", "a")
		for _, finding := range setup.Inspect(c, lang.Chinese).Findings {
			if finding.Severity != sdk.Fine && finding.Hint != "" {
				got = append(got, finding.Check)
			}
		}
		hosttest.Equal(t, []any{text, got}, []any{text, want})
	}
}

var features = []sdk.Feature{{Name: "guard", Key: "persona.guard", Question: lang.Plain("Guard?")}, {Name: "failure-line", Key: "persona.line", Question: lang.Plain("Line?")}}

func TestATerminalIsAskedForTheOwnerAndEachFeature(t *testing.T) {
	answers := []string{"２", "", "Y"}
	plan, err := setup.NewPlan(t.Context(), setup.Request{
		Config: load(t, `{channels: {telegram: {allowFrom: [222, "111"]}}}`), Package: release(t, t.TempDir(), "1.0.0", "a"), Features: features,
		Ask: func(lang.Text) (answer string) {
			answer, answers = answers[0], answers[1:]
			return answer
		},
	})
	hosttest.Equal(t, []any{err, answers, plan.Install, plan.Left}, []any{nil, nil, "1.0.0", []string{"guard"}})
	patch, _ := config.Patch(plan.Changes)
	hosttest.Equal(t, string(patch), `{"commands":{"ownerAllowFrom":["telegram:111"]},"plugins":{"entries":{"ganglion":{"config":{"persona":{"line":true}},"enabled":true,"hooks":{"allowConversationAccess":true}}}},"session":{"dmScope":"per-channel-peer"}}`)
}

func TestAnUpgradeAsksNothingAndNeverGoesBack(t *testing.T) {
	c := load(t, `{plugins: {entries: {`+granted+`}}}`)
	release(t, filepath.Join(c.Root, "extensions/ganglion"), "1.2.0", "a")
	for _, offered := range [][3]string{{"1.2.0", "a", ""}, {"1.2.0", "b", "1.2.0"}, {"1.10.0", "b", "1.10.0"}, {"1.1.0", "b", ""}} {
		plan, err := setup.NewPlan(t.Context(), setup.Request{Config: c, Package: release(t, t.TempDir(), offered[0], offered[1]), Features: features, Ask: func(question lang.Text) string {
			t.Errorf("asked %s", question.English)
			return ""
		}})
		hosttest.Equal(t, []any{offered, err, plan.Install, plan.Changes}, []any{offered, nil, offered[2], nil})
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	c, folder := load(t, `{channels: {telegram: {}, slack: {}}}`), release(t, t.TempDir(), "1.0.0", "a")
	for _, choices := range []setup.Choices{{Owner: []string{"111"}}, {Owner: []string{"telegram:*"}}, {Owner: []string{"telegram:"}}, {Accept: []string{"guard,sentry"}}} {
		_, err := setup.NewPlan(t.Context(), setup.Request{Choices: choices, Config: c, Package: folder, Features: features})
		hosttest.Equal(t, []any{choices, sdk.HasCode(err, sdk.InvalidInput)}, []any{choices, true})
	}
}

func TestAChangedInstallIsFoundAndReplaced(t *testing.T) {
	c := load(t, `{plugins: {entries: {`+granted+`}}}`)
	sdktest.Holds(t, setup.Inspect(c, lang.English), "the plugin is not installed")
	changed := filepath.Join(release(t, filepath.Join(c.Root, "extensions/ganglion"), "1.0.0", "a"), "a")
	hosttest.Equal(t, os.WriteFile(changed, []byte("edited"), 0o600), nil)
	sdktest.Holds(t, setup.Inspect(c, lang.English), changed+" is missing or was changed")
	plan, err := setup.NewPlan(t.Context(), setup.Request{Config: c, Package: release(t, t.TempDir(), "1.0.0", "a")})
	hosttest.Equal(t, []any{plan.Install, err}, []any{"1.0.0", nil})
}

func TestAVersion1LedgerUndoesSetupAndSparesLaterChanges(t *testing.T) {
	c := load(t, `{commands: {ownerAllowFrom: ["telegram:111"]}, session: {dmScope: "per-peer"}, plugins: {entries: {`+granted+`}}}`)
	release(t, filepath.Join(c.Root, "ganglion"), "", "folder")
	ledger := `{"version":1,"absent":["plugins.entries","plugins","commands","session"],"edits":[{"path":"commands.ownerAllowFrom","after":["telegram:111"]},{"path":"session.dmScope","after":"per-channel-peer"}]}`
	hosttest.Equal(t, os.WriteFile(filepath.Join(c.Root, "ganglion/setup.json"), []byte(ledger), 0o600), nil)
	removal, err := setup.NewRemoval(t.Context(), c)
	hosttest.Equal(t, []any{removal.Changes, err}, []any{[]config.Change{{Path: "plugins"}, {Path: "commands"}}, nil})
}
