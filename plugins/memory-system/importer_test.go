package memory

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const (
	pythonDay = `---
date: 2026-05-02
memories: [{"id": "1a2b3c4d", "type": "semantic", "content": "\u559d\u8336", "tags": ["drink"], "emotion_level": 0.8, ` +
		`"privacy_level": "P3", "created_at": "2026-05-02T09:15:00", "accessed_at": "2026-05-03T09:15:00", "access_count": 4, ` +
		`"metadata": {}}, ` +
		`{"id": "2b", "type": "episodic", "content": "the safe is behind the painting", "tags": [], "emotion_level": 0.5, "privacy_level": "P0", ` +
		`"created_at": "2026-05-02T10:00:00"}, ` +
		`{"id": "3c", "type": "procedural", "content": "deploy with make ship", "tags": [], "created_at": "2026-05-02T11:00:00"}]
---

# Notes
The boiler was serviced.
`
	jsDay = `{"content":"walked the dog","type":"episodic","tags":[],"emotion":0.5,"privacy":"P3","id":"1a2b3c4d",` +
		`"timestamp":"2026-05-02T01:15:00.000Z","accessCount":0}
{"content":"[user] the safe is behind the painting, ok?","tags":["对话"],"privacy":"P3","id":"a1"}
{"content":"[assistant] kayaks float","tags":["对话"],"privacy":"P3","id":"a2"}
{"content":"[assistant] kayaks float","tags":["对话"],"privacy":"P3","id":"a3"}
`
	oldPreferences = "# Preferences\n> What the user likes\n\n- **editor**: vim\n- **editor**: helix\n"
	oldIndex       = `{"totalMemories": 3, "importantMemories": [{"id": "1a2b3c4d", "date": "2026-05-02", "preview": "喝"}, ` +
		`{"id": "9z", "date": "2025-01-01", "preview": "moved to Lyon"}],
"preferences": {"agent_name": "小竹", "userName": null, "boundaries": ["no email", "no purchases"]}}`
)

type oldReport struct {
	Imported, Skipped, Unread int
	Sources                   []sdk.Source
	Settings                  []sdk.Setting
	Errors                    []*sdk.Error
}

func oldRig(t testing.TB, files map[string]string) rig {
	r := rig{sdktest.New(t, `{"host": {"time_zone": "Asia/Shanghai"}}`)}
	for name, content := range files {
		r.Write(name, content)
	}
	return r
}

func ownHome(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("USERPROFILE", os.Getenv("HOME"))
}

func (r rig) importOld(in sdk.Import) oldReport {
	r.T.Helper()
	report := sdktest.Must(r.Rig, sdk.Op[sdk.Import, oldReport]{Name: "import"}, r.inWorkspace(), in)
	if len(report.Errors) > 0 {
		r.T.Errorf("the import failed: %v", report.Errors)
	}
	return report
}

func (r rig) byText() map[string]api.Memory {
	memories := map[string]api.Memory{}
	for line := range strings.Lines(r.export(owner)) {
		var memory api.Memory
		if json.Unmarshal([]byte(line), &memory) == nil {
			memories[memory.Text] = memory
		}
	}
	return memories
}

func wholeStore() map[string]string {
	return map[string]string{
		"workspace/memory/daily/2026-05-02.md": pythonDay, "workspace/memory/daily/2026-05-02.jsonl": jsDay,
		"workspace/memory/archive/2025-01-05.jsonl": `{"content":"old errand"}` + "\n" +
			`{"content":"wedding day","tags":["重要"],"emotion":0.9,"privacy":"P4"}`,
		"workspace/memory/longterm/preferences.md": oldPreferences, "workspace/memory/.index/memory.json": oldIndex,
		"workspace/memory/longterm/important.md": "# Important\n> Kept\n\n## 2026-05-02 09:20\nnote: the safe is behind the painting\n" +
			"\n---\n## passport\nexpires in June\n---\n",
		"workspace/self-improving/memory.md": "# Memory\n## Confirmed Preferences\n<!-- - a hint -->\n" +
			"```\n- an example\n```\n- Short commit subjects,\n  in English\n- (none yet)\n## Rules\n- run the linter\n",
		"workspace/memory/2026-05-02.md": "---\nMemories: few\n\n- OpenClaw's own note on otters\n",
	}
}

func TestOldStoresAreTakenOver(t *testing.T) {
	ownHome(t)
	r := oldRig(t, wholeStore())
	sources := r.Stored("workspace")
	preview := r.importOld(sdk.Import{DryRun: true})
	sdktest.Equal(t, len(r.byText()), 0)
	sdktest.Equal(t, r.importOld(sdk.Import{}), preview)
	sdktest.Equal(t, []int{preview.Imported, preview.Skipped, preview.Unread}, []int{16, 2, 0})
	sdktest.Equal(t, r.Stored("workspace"), sources)

	all := r.byText()
	tea := all["喝茶"]
	sdktest.Equal(t, tea.Type, api.Semantic)
	sdktest.Equal(t, tea.Tags, []string{"drink"})
	sdktest.Equal(t, tea.Emotion, 0.8)
	sdktest.Equal(t, tea.Privacy, api.P1)
	sdktest.Equal(t, tea.Tier, api.Hot)
	sdktest.Equal(t, tea.Time, time.Date(2026, 5, 2, 1, 15, 0, 0, time.UTC))
	sdktest.Equal(t, strings.Count(r.Stored(memoryDir), `"id":"`+tea.ID+`","time":"2026-05-03T09:15:00+08:00"`), 4)
	sdktest.Equal(t, all["old errand"].Tier, api.Cold)
	sdktest.Equal(t, all["wedding day"].Tier, api.Hot)
	sdktest.Equal(t, all["wedding day"].Privacy, api.P4)
	sdktest.Equal(t, all["[assistant] kayaks float"].Unconfirmed, true)
	for _, text := range []string{"walked the dog", "The boiler was serviced.", "passport: expires in June", "editor: helix",
		"agentName: 小竹", "boundaries: no email; no purchases", "moved to Lyon", "Short commit subjects, in English"} {
		sdktest.Equal(t, all[text].Text, text)
	}
	sdktest.Equal(t, r.importOld(sdk.Import{}).Imported, 0)
}

func TestImportedRecordsShowOnceAndP0StaysSealed(t *testing.T) {
	ownHome(t)
	r := oldRig(t, wholeStore())
	sdktest.Equal(t, r.search(r.inWorkspace(), "make ship"), nil)
	r.importOld(sdk.Import{})
	for query, want := range map[string]string{"boiler": "The boiler was serviced.", "expires": "passport: expires in June",
		"editor": "editor: helix", "otters": "OpenClaw's own note on otters"} {
		sdktest.Equal(t, r.search(r.inWorkspace(), query), []string{want})
	}
	lacks(t, sdktest.Must(r.Rig, sdk.Op[sdk.Lookup, sdk.Passages]{Name: "event.search"}, r.inWorkspace(),
		sdk.Lookup{Query: "safe painting", Limit: 10}), "painting")
	lacks(t, r.Stored("ganglion"), "painting")
}

func TestARepeatKeepsWhatTheUserChanged(t *testing.T) {
	ownHome(t)
	r := oldRig(t, wholeStore())
	r.importOld(sdk.Import{})
	all := r.byText()
	for _, text := range []string{"喝茶", "editor: helix", "The boiler was serviced."} {
		sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: all[text].ID})
	}
	for _, text := range []string{"walked the dog", "the safe is behind the painting"} {
		sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: all[text].ID}, Text: text[:6]})
	}
	sdktest.Equal(t, r.importOld(sdk.Import{}).Imported, 0)
	sdktest.Equal(t, r.importOld(sdk.Import{From: filepath.Join(r.Root, "workspace/memory/.index/memory.json")}).Imported, 0)
	sdktest.Equal(t, r.search(r.inWorkspace(), "boiler editor"), nil)
}

func TestTheLatestPreferenceWins(t *testing.T) {
	ownHome(t)
	r, content := oldRig(t, nil), oldPreferences
	r.save("theme: dark", api.SaveInput{Tags: []string{api.TagPreference}})
	for i, editor := range []string{"emacs", "nano", "emacs"} {
		content += "- **theme**: light\n- **editor**: " + editor + "\n"
		changed := time.Now().Add(time.Duration(i-5) * time.Hour)
		sdktest.NoError(t, os.Chtimes(r.Write("workspace/memory/longterm/preferences.md", content), changed, changed))
		r.importOld(sdk.Import{})
		sdktest.Equal(t, r.current(), []string{"editor: " + editor, "theme: dark"})
	}
}

func TestOldLevels(t *testing.T) {
	for usual, want := range map[string]string{"P0": "P0 P1 P1 P0 P4", "P1": "P0 P1 P1 P1 P4", "P3": "P0 P1 P2 P3 P4"} {
		r, lines := oldRig(t, nil), ""
		for level := range 5 {
			lines += fmt.Sprintf(`{"content":"level %d","privacy":"P%[1]d"}`+"\n", level)
		}
		r.importOld(sdk.Import{From: r.Write("backup.txt", lines), Privacy: usual})
		var got []string
		for level := range 5 {
			got = append(got, string(r.byText()[fmt.Sprint("level ", level)].Privacy))
		}
		sdktest.Equal(t, strings.Join(got, " "), want)
	}
}

func TestUnreadOldRecordsAreNamed(t *testing.T) {
	r := oldRig(t, map[string]string{
		"old/a.md": "---\nmemories: [{\"id\": \"1\", \"content\": \"say \"hi\"\"}, {\"id\": \"2\", \"content\": \"kept\"},\n" +
			"{\"id\": \"3\", \"content\": \"x\", \"created_at\": \"01/02/2026\"}, {\"id\": \"4\", \"cont\n---\n",
		"old/b.jsonl": `{"content":"also kept","accessCount":1}` + "\n{oops\n\n" + `{"content":"y","emotion":7}` + "\n" +
			`{"content":"z","privacy":"secret"}`,
		"old/c.md": "---\ndate: 2026-05-02\nmemories:\n  - content: from yaml\n    created_at: 2026-05-02 09:15:00\n  - id: 5\n---\n",
		"old/d.md": "---\ndate: 2026-05-02\nmemories: lost\n---\n", "old/e.md": "date 2026-05-02\n> memories: [{\"content\": \"no rules\"}]",
		// Other tools' files.
		"old/IDENTITY.md": "# IDENTITY\n> me\n## Name\n- **name**: Bo\n---\n",
		"old/MEMORY.md":   "# Memory\n## Preferences\n- tea\n## Rules\n", "old/chat.jsonl": `{"role":"user","content":"hi"}`,
	})
	var lines []int
	report := r.importOld(sdk.Import{From: filepath.Join(r.Root, "old")})
	for _, source := range report.Sources {
		for _, unread := range source.Unread {
			lines = append(lines, unread.Line)
		}
	}
	sdktest.Equal(t, lines, []int{2, 3, 3, 2, 4, 5, 6, 3})
	holds(t, report.Sources[0].Unread[1].Reason, `record 3: the time "01/02/2026" is unclear`)
	sdktest.Equal(t, r.current(), []string{"also kept", "from yaml", "kept", "no rules"})
	sdktest.Equal(t, r.byText()["from yaml"].Time, time.Date(2026, 5, 2, 1, 15, 0, 0, time.UTC))
}

func TestOldSettings(t *testing.T) {
	ownHome(t)
	r := oldRig(t, map[string]string{
		"config.json": `{"memory": {"dormant_days": "45", "archive_days": 0, "min_emotion_forget": 0.2, "cache": 1}, ` +
			`"auto_save": {"enabled": true, "events": ["preference_set", "mood"]}}`,
		"openclaw.json": `{plugins: {entries: {"agent-bootstrap": {config: {memoryEnabled: false, autoStart: false}}}}}`,
	})
	report, got := r.importOld(sdk.Import{DryRun: true}), map[string]string{}
	for _, setting := range report.Settings {
		got[strings.TrimPrefix(setting.Key, "memory-system.")] += string(setting.Value)
	}
	sdktest.Equal(t, got, map[string]string{
		"enabled": "false", "dormant_days": "45", "min_emotion_forget": "0.2", "auto_save.enabled": "false", "auto_save.preference_set": "true",
		"auto_save.bootstrap_complete": "false", "auto_save.important_event": "false", "auto_save.conversation_summary": "false",
	})
	holds(t, report.Sources[0].Unread, "archive_days is 0")
	holds(t, report.Sources[0].Note, "memory.cache, mood")
}

func TestGrowingOldStoresImportEachTextOnce(t *testing.T) {
	r, run := oldRig(t, nil), 0
	want := map[string]bool{}
	sdktest.Property(t, func(t *rapid.T) {
		run++
		save := strings.NewReplacer("\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		mark := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark")
		var records []string
		for range 2 {
			before := len(want)
			for _, word := range rapid.SliceOfN(rapid.SampledFrom([]string{"tea", "喝茶", `a "b"`, "x\n---\ny", `{"id": 1}]`, "<!-- c"}), 1,
				3).Draw(t, "words") {
				text := fmt.Sprint(run, " ", word)
				record, _ := json.Marshal(map[string]string{"id": "same", "content": text, "privacy": "P3"})
				records, want[text] = append(records, string(record)), true
			}
			split, dir := rapid.IntRange(0, len(records)).Draw(t, "split"), fmt.Sprint("old", run)
			r.Write(dir+"/a.md", mark+save.Replace("---\nmemories: ["+strings.Join(records[:split], ", ")+"]\n---\n"))
			r.Write(dir+"/b.jsonl", mark+save.Replace(strings.Join(records[split:], "\n")))
			in := sdk.Import{From: filepath.Join(r.Root, dir), DryRun: true}
			preview := r.importOld(in)
			in.DryRun = false
			if got := r.importOld(in); got.Imported != len(want)-before || got.Imported != preview.Imported || got.Imported+got.Skipped != len(records) {
				t.Fatalf("%d are new: %+v, after the preview %+v", len(want)-before, got, preview)
			}
		}
	})
	sdktest.Equal(t, slices.Sorted(maps.Keys(r.byText())), slices.Sorted(maps.Keys(want)))
}
