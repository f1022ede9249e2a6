package proof

import (
	"context"
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"ganglion/internal/adapter/openclaw/envelope"
	"ganglion/internal/settings"
	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/check/weaken"
	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/manifest"
	"ganglion/plugins"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// parsers are the shared ones, and the readers of whole files. Each plugin's packages have their own beside them.
var parsers = sdktest.Parsers{
	{
		Name: "envelopes", Sample: "[message_id: om_1]\n张三: [Replying to: \"你好\"]\n\n<at user_id=\"ou_1\">bot</at> 记住 明天体检\n",
		Parse: func(_ testing.TB, text string) { envelope.Open(text, "") },
	},
	{Name: "stamps", Sample: "2026年5月2日 09:15 ", Parse: func(_ testing.TB, text string) { _, _ = when.ParseStamp(text, time.UTC) }},
	{Name: "dates", Sample: "下周三 3:30pm, or May 2. ", Parse: func(_ testing.TB, text string) { when.Find(text, time.Unix(1e9, 0)) }},
	{
		Name: "secrets", Sample: "password=hunter22 https://u:p@example.test 密码是 abc123\n",
		Parse: func(_ testing.TB, text string) { redact.Details(redact.Secrets(text)) },
	},
	{
		Name: "talk", Sample: "translate “我搬到杭州了，房租三千二” ok. I moved: twenty-six 1,870\n",
		Parse: func(_ testing.TB, text string) {
			speech.Apart(text)
			speech.TellsOfChange(text)
			words.Sentences(text)
			words.Figures(text)
		},
	},
	{
		Name: "command lines", Sample: "cd app && sed -i s/a/b/ x.py; FOO=1 npm test 2>&1 | tail -n 5 > log || true\n",
		Parse: func(_ testing.TB, text string) {
			command.Parse(text).Failed(0, text)
			command.Silences(text)
			check.Strict(text)
			check.Scripts(text)
		},
	},
	{
		Name: "edits", Sample: "[tool.ruff]\nignore = [\"E501\"]\n@pytest.mark.skip\ndef test_a():  # noqa\n    assert 1\n",
		Parse: func(_ testing.TB, text string) {
			for _, name := range []string{"pyproject.toml", "package.json", "setup.cfg", ".golangci.yml", "tests/test_a.py", "app.ts"} {
				file := weaken.File{Name: name, Before: text[:len(text)/2], After: text}
				weaken.Rules{Seen: []report.Tool{report.Pytest, report.Ruff}}.Find([]weaken.File{file})
				file.AddsTests()
			}
		},
	},
	stored("heartbeat", "heartbeat/reminders.json",
		`{"version":1,"reminders":[{"id":"r_1","text":"关火","due":"2030-05-02T09:15:00+08:00"}]}`, "heartbeat.reminders"),
	stored("memory-system", "memory/learning/turns.jsonl", `{"id":"A","time":"2026-05-02T09:15:00Z","text":"我搬家了"}`+"\n", "memory.learned"),
	stored("memory-system", "memory/daily/2026-05-02.md",
		"- [id:m_1] 会议室<br>在三楼 <!-- {\"time\":\"2026-05-02T09:15:00+08:00\",\"type\":\"semantic\","+
			"\"privacy\":\"P1\",\"origin\":\"chat\",\"home\":\"owner\"} -->\n- typed\n", "memory.export"),
	stored("memory-system", "memory/.index/0.seg",
		"GANGIDX1\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00{}\x00\x00\x00\x00", "memory.stats"),
	old("memory-system", "memory/daily/2026-05-02.md",
		"---\ndate: 2026-05-02\nmemories: [{\"id\": \"1a\", \"content\": \"\\u559d\", \"created_at\": \"2026-05-02T09:15:00\"}]\n---\nfree text\n"),
	old("memory-system", "memory/daily/2026-05-02.jsonl",
		`{"content":"茶","privacy":"P3","emotion":0.9,"timestamp":"2026-05-02T01:15:00.000Z","accessCount":2}`+"\n"),
	old("memory-system", "memory/longterm/preferences.md", "# Preferences\n> likes\n\n- **editor**: vim\n## 2026-05-02 09:15\nbody\n---\n"),
	old("persona", "memory/emotions/state.json", `{"energy": 80, "mood": "calm", "stress": 0.2, "xp": 12, "level": 2, "connection": 5}`),
	old("experiment-notes", ".learnings/ERRORS.md",
		"## [ERR-20260502-001] npm\n**Logged**: 2026-05-02T01:15:00Z\n**Status**: pending\n### Summary\nfailed\n### Suggested Fix\npnpm\n---\n"),
	old("experiment-notes", "self-improving/corrections.md",
		"| Date | Mistake | Right | Status |\n|---|---|---|---|\n| 2026-05-02 | a | b | ok |\n## 2026-05-02\n### 09:15 — tabs\n- **Correction:** spaces\n"),
	old("autoresearch-loop", "results.tsv",
		"commit\tval_bpb\tmemory_gb\tstatus\tdescription\na1b2c3d\t0.99\t44.0\tkeep\tbaseline\n"),
	old("autoresearch-loop", ".auto/log.jsonl",
		`{"type":"config","name":"n","metricName":"ms","bestDirection":"lower"}`+"\n"+
			`{"run":1,"commit":"a1","metric":4,"status":"keep","timestamp":1777684500000}`+"\n"),
	old("heartbeat", "memory/heartbeat-state.json",
		`{"execution_history": [{"cycle_number": 1, "timestamp": "2026-05-02T01:15:00Z"}], "mail": 1777684500}`),
}

func stored(plugin, file, sample, op string) sdktest.Parser {
	return sdktest.Parser{Name: file, Sample: sample, Parse: func(t testing.TB, text string) {
		callWithFile(t, plugin, agentFolder+file, text, op, `{}`)
	}}
}

func old(plugin, file, sample string) sdktest.Parser {
	return sdktest.Parser{Name: "old " + file, Sample: sample, Parse: func(t testing.TB, text string) {
		callWithFile(t, plugin, "workspace/"+file, text, sdk.OnImport.Name, `{"dry_run": true, "privacy": "P1"}`)
	}}
}

type noNeighbours struct{}

func (noNeighbours) Call(context.Context, sdk.Request) (sdk.Response, error) {
	return sdk.Response{}, &sdk.Error{Code: sdk.Disabled}
}

// callWithFile runs a plugin in this process, where the fuzzer sees its coverage. Any error must be one that names a cause.
func callWithFile(t testing.TB, id, file, text, op, input string) {
	root := t.TempDir()
	writeFile(t, filepath.Join(root, file), []byte(text))
	for _, plugin := range plugins.All() {
		if plugin.ID() != id {
			continue
		}
		config, err := manifest.NewValidator(settings.SectionSchema(plugin.Describe()), "").Check(nil)
		if err == nil {
			err = plugin.Start(t.Context(), sdk.Env{Root: root, Config: config, ConfigFile: filepath.Join(root, "openclaw.json")}, noNeighbours{})
		}
		if err != nil {
			t.Fatal(err)
		}
		caller := sdk.Caller{Agent: "main", Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI, Workspace: filepath.Join(root, "workspace")}
		_, err = plugin.Call(t.Context(), sdk.Request{Op: op, Caller: caller, Input: json.RawMessage(input), Render: true})
		if err != nil && sdk.Explain(err, "").Code == sdk.Internal {
			t.Fatal(err)
		}
		_ = plugin.Stop(t.Context())
	}
}

func FuzzParsers(f *testing.F) {
	f.Setenv("HOME", f.TempDir())
	parsers.Fuzz(f)
}

func BenchmarkGrowth(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	parsers.Growth(b)
}
