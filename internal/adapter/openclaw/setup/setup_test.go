package setup_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"ganglion/internal/adapter/openclaw/setup"

	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const granted = `ganglion: {enabled: true, hooks: {allowConversationAccess: true}}`

func load(t *testing.T, text string) config.OpenClaw {
	root := t.TempDir()
	paths := config.Paths{Root: root, File: filepath.Join(root, "openclaw.json")}
	sdktest.NoError(t, os.WriteFile(paths.File, []byte(text), 0o600))
	loaded, err := config.LoadFrom(paths)
	sdktest.NoError(t, err)
	return loaded
}

func release(t *testing.T, folder, version, files string) string {
	content, _ := json.Marshal(setup.Release{Version: version, Files: map[string]string{files: setup.Checksum(nil)}})
	sdktest.NoError(t, os.MkdirAll(folder, 0o700))
	sdktest.NoError(t, os.WriteFile(filepath.Join(folder, setup.ReleaseFile), content, 0o600))
	return folder
}

func TestEachSilentFailureIsFoundWithAMend(t *testing.T) {
	const private = `channels: {telegram: {dmPolicy: "allowlist", allowFrom: [111]}}, commands: {ownerAllowFrom: ["telegram:111"]}`
	with := func(plugins, rest string) string { return `{plugins: {` + plugins + `}, ` + rest + `}` }
	beside := func(others string) string { return with(`entries: {`+granted+`, `+others+`}`, "") }
	ours := `entries: {` + granted + `}`
	const bareOwner = `commands: {ownerAllowFrom: [111]}`
	for name, test := range map[string]struct {
		config string
		want   []string
	}{
		"no entry":      {`{}`, []string{"installed"}},
		"all is well":   {with(ours, private), nil},
		"not allowed":   {with(ours+`, allow: ["other"]`, ""), []string{"installed"}},
		"no access":     {with(`entries: {ganglion: {}}`, ""), []string{"conversation_access"}},
		"no owner":      {with(ours, `channels: {telegram: {}}`), []string{"owner", "shared_session"}},
		"a memory slot": {with(ours+`, slots: {memory: "x"}`, ""), []string{"other_memory"}},
		"the owner's channel is off": {
			with(ours, `channels: {telegram: {enabled: false}, slack: {dmPolicy: "disabled"}}, commands: {ownerAllowFrom: ["telegram:111"]}`),
			[]string{"owner_route"},
		},
		"an account admits a stranger": {
			with(ours, `channels: {telegram: {dmPolicy: "allowlist", accounts: {b: {allowFrom: ["222"]}}}}, `+bareOwner),
			[]string{"shared_session"},
		},
		"separate sessions": {
			with(ours, `channels: {telegram: {dmPolicy: "open"}}, `+bareOwner+`, session: {dmScope: "per-channel-peer"}`),
			nil,
		},
		"plugins that capture": {
			beside(`"agent-bootstrap": {}, keeper: {config: {autoCapture: true}}, voice: {config: {autoCapture: false}}`),
			[]string{"other_memory", "other_memory"},
		},
		// Source: OpenClaw's docs, gateway/sandbox-vs-tool-policy-vs-elevated.md.
		"the coding profile":   {with(ours, `tools: {profile: "coding"}`), nil},
		"the minimal profile":  {with(ours, `tools: {profile: "minimal"}`), []string{"tools"}},
		"lists that let us in": {with(ours, `tools: {profile: "minimal", alsoAllow: ["ganglion_*"]}`), nil},
		"lists that do not":    {with(ours, `tools: {allow: ["exec"]}, agents: {entries: {a: {}, b: {tools: {deny: ["group:plugins"]}}}}`), []string{"tools", "tools"}},
		"a sandbox":            {with(ours, `agents: {defaults: {sandbox: {mode: "non-main"}}}`), []string{"tools"}},
		"a sandbox that lets us in": {
			with(ours, `agents: {defaults: {sandbox: {mode: "all"}}}, tools: {sandbox: {tools: {alsoAllow: ["ganglion"]}}}`), nil,
		},
		"plugins that do not": {beside(`"memory-core": {}, "memory-lancedb": {enabled: false}, weather: {}`), nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			c := load(t, test.config)
			release(t, filepath.Join(c.Root, "extensions/ganglion"), "1.0.0", "a")
			for _, finding := range setup.Inspect(c, lang.Chinese).Findings {
				if finding.Severity != sdk.Fine && finding.Hint != "" {
					got = append(got, finding.Check)
				}
			}
			sdktest.Equal(t, got, test.want)
		})
	}
}

var features = []sdk.Feature{
	{Name: "guard", Key: "persona.guard", Question: lang.Plain("Guard?")},
	{Name: "failure-line", Key: "persona.line", Question: lang.Plain("Line?")},
}

func TestATerminalIsAskedForTheOwnerAndEachFeature(t *testing.T) {
	answers := []string{"２", "", "Y"}
	plan, err := setup.NewPlan(t.Context(), setup.Request{
		Config: load(t, `{channels: {telegram: {allowFrom: [222, "111"]}}}`), Package: release(t, t.TempDir(), "1.0.0", "a"), Features: features,
		Ask: func(lang.Text) string {
			answer := answers[0]
			answers = answers[1:]
			return answer
		},
	})
	sdktest.NoError(t, err)
	sdktest.Equal(t, answers, []string{})
	sdktest.Equal(t, plan.Install, "1.0.0")
	sdktest.Equal(t, plan.Left, []string{"guard"})
	patch, _ := config.Patch(plan.Changes)
	const entry = `{"config":{"persona":{"line":true}},"enabled":true,"hooks":{"allowConversationAccess":true}}`
	sdktest.Equal(t, string(patch), `{"commands":{"ownerAllowFrom":["telegram:111"]},`+
		`"plugins":{"entries":{"ganglion":`+entry+`}},"session":{"dmScope":"per-channel-peer"}}`)
}

func TestAnUpgradeAsksNothingAndNeverGoesBack(t *testing.T) {
	c := load(t, `{plugins: {entries: {`+granted+`}}}`)
	release(t, filepath.Join(c.Root, "extensions/ganglion"), "1.2.0", "a")
	for _, offered := range []struct{ version, file, installs string }{
		{"1.2.0", "a", ""},
		{"1.2.0", "b", "1.2.0"},
		{"1.10.0", "b", "1.10.0"},
		{"1.1.0", "b", ""},
	} {
		t.Run(offered.version+" "+offered.file, func(t *testing.T) {
			ask := func(question lang.Text) string {
				t.Errorf("asked %s", question.English)
				return ""
			}
			folder := release(t, t.TempDir(), offered.version, offered.file)
			plan, err := setup.NewPlan(t.Context(), setup.Request{Config: c, Package: folder, Features: features, Ask: ask})
			sdktest.NoError(t, err)
			sdktest.Equal(t, plan.Install, offered.installs)
			sdktest.Equal(t, plan.Changes, []config.Change{})
		})
	}
}

func TestBadChoicesAreRefused(t *testing.T) {
	c := load(t, `{channels: {telegram: {}, slack: {}}}`)
	folder := release(t, t.TempDir(), "1.0.0", "a")
	for _, choices := range []setup.Choices{
		{Owner: []string{"111"}},
		{Owner: []string{"telegram:*"}},
		{Owner: []string{"telegram:"}},
		{Accept: []string{"guard,sentry"}},
	} {
		_, err := setup.NewPlan(t.Context(), setup.Request{Choices: choices, Config: c, Package: folder, Features: features})
		if !sdk.HasCode(err, sdk.InvalidInput) {
			t.Errorf("%+v gave %v", choices, err)
		}
	}
}

func TestAChangedInstallIsFoundAndReplaced(t *testing.T) {
	c := load(t, `{plugins: {entries: {`+granted+`}}}`)
	sdktest.Holds(t, setup.Inspect(c, lang.English), "the plugin is not installed")
	changed := filepath.Join(release(t, filepath.Join(c.Root, "extensions/ganglion"), "1.0.0", "a"), "a")
	sdktest.NoError(t, os.WriteFile(changed, []byte("edited"), 0o600))
	sdktest.Holds(t, setup.Inspect(c, lang.English), changed+" is missing or was changed")
	plan, err := setup.NewPlan(t.Context(), setup.Request{Config: c, Package: release(t, t.TempDir(), "1.0.0", "a")})
	sdktest.NoError(t, err)
	sdktest.Equal(t, plan.Install, "1.0.0")
}

func TestAVersion1LedgerUndoesSetupAndSparesLaterChanges(t *testing.T) {
	c := load(t, `{commands: {ownerAllowFrom: ["telegram:111"]}, session: {dmScope: "per-peer"}, plugins: {entries: {`+granted+`}}}`)
	release(t, filepath.Join(c.Root, "ganglion"), "", "folder")
	ledger := `{"version":1,"absent":["plugins.entries","plugins","commands","session"],` +
		`"edits":[{"path":"commands.ownerAllowFrom","after":["telegram:111"]},{"path":"session.dmScope","after":"per-channel-peer"}]}`
	sdktest.NoError(t, os.WriteFile(filepath.Join(c.Root, "ganglion/setup.json"), []byte(ledger), 0o600))
	removal, err := setup.NewRemoval(t.Context(), c, false)
	sdktest.NoError(t, err)
	sdktest.Equal(t, removal.Changes, []config.Change{{Path: "plugins"}, {Path: "commands"}})
}

func TestBadSettingsAreClearedAndNothingElse(t *testing.T) {
	const around = `{ // Mine.
  plugins: {entries: {z: {config: {a: 1}}, ganglion: {config: {%s}, enabled: true}, a: {config: {}},}},
}`
	c := load(t, fmt.Sprintf(around, `persona: {name: "}", /* } */ enabled: 'maybe'},`))
	sdktest.NoError(t, c.ClearSection())
	left, _ := os.ReadFile(c.File)
	sdktest.Equal(t, string(left), fmt.Sprintf(around, ""))
}

func TestBadSettingsAreClearedInIncludedFiles(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{
		"plugins.json5":  `{entries: {$include: ["other.json5", "ours.json5"], ganglion: {config: {%s}}}} // Mine.`,
		"other.json5":    `{z: {config: {a: 1}}}%.0s`,
		"ours.json5":     `{"ganglion": {"$include": "ganglion.json5"}}%.0s`,
		"ganglion.json5": `{enabled: true, config: {%s}}`,
	}
	for name, around := range files {
		sdktest.NoError(t, os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, around, "persona: {enabled: 'maybe'}"), 0o600))
	}
	c := load(t, fmt.Sprintf(`{plugins: {$include: %q}}`, filepath.Join(dir, "plugins.json5")))
	sdktest.NoError(t, c.ClearSection())
	for name, around := range files {
		left, _ := os.ReadFile(filepath.Join(dir, name))
		sdktest.Equal(t, string(left), fmt.Sprintf(around, ""))
	}
}

// OpenClaw 2026.9.6 answers such a patch with "Config write would flatten $include-owned config".
func TestAnUninstallDeletesNoKeyThatIsAnInclude(t *testing.T) {
	included := filepath.Join(t.TempDir(), "plugins.json5")
	sdktest.NoError(t, os.WriteFile(included, []byte(`{entries: {ganglion: {enabled: false}}}`), 0o600))
	removal, err := setup.NewRemoval(t.Context(), load(t, fmt.Sprintf(`{plugins: {$include: %q}}`, included)), false)
	sdktest.NoError(t, err)
	sdktest.Equal(t, removal.Changes, []config.Change{{Path: "plugins.entries"}})
}

// The shape is that of OpenClaw 2026.9.6's docs/gateway/config-tools/tool-policy.md.
func TestAProvidersOwnToolListsAreNamed(t *testing.T) {
	c := load(t, `{tools: {byProvider: {zai: {profile: "minimal"}, "qwen/max": {allow: ["group:fs"]}, openai: {deny: ["exec"]}}}}`)
	sdktest.Equal(t, c.ToolLimits(), []config.ToolLimit{
		{Agent: "main", Provider: "qwen/max", Key: "tools.byProvider.qwen/max.allow"},
		{Agent: "main", Provider: "zai", Key: "tools.byProvider.zai.alsoAllow"},
	})
}
