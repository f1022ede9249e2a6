package proof

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ganglion/internal/adapter/openclaw/envelope"
	"ganglion/internal/settings"
	"ganglion/kit/redact"
	"ganglion/kit/text/when"
	"ganglion/manifest"
	"ganglion/plugins"
	"ganglion/plugins/autoresearch-loop/metric"
	loopPhrase "ganglion/plugins/autoresearch-loop/phrase"
	"ganglion/plugins/experiment-notes/signature"
	"ganglion/plugins/heartbeat/checklist"
	"ganglion/plugins/heartbeat/schedule"
	memoryPhrase "ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/persona/understand"
	"ganglion/plugins/task-tree/reply"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
)

// parser reads text that someone else wrote. Repeating its sample gives a longer text of the same kind.
type parser struct {
	name, sample string
	parse        func(t testing.TB, text string)
}

var parsers = []parser{
	{"memory phrases", "帮我记一下：明天下午三点体检，然后 forget my old address. ", func(_ testing.TB, text string) { memoryPhrase.Parse(envelope.Open(text, "").Own) }},
	{"loop phrases", "自动迭代 在 ~/app 里 优化性能 `make test` 最多 10 次 --scope src/** ", func(_ testing.TB, text string) { loopPhrase.Parse(text) }},
	{"messages", "不对，下周三 3:30pm 把 ./a.go 发给 https://example.test，3 份。", func(_ testing.TB, text string) { understand.Read(text, time.Unix(1e9, 0)) }},
	{"dates", "2026年5月2日 09:15 ", func(_ testing.TB, text string) { _, _ = when.ParseStamp(text, time.UTC) }},
	{"schedules", "每周日 10:00, every 4 hours ", func(_ testing.TB, text string) { _, _ = schedule.Parse(text) }},
	{"checklists", "## 巡检（每 8 小时）\n### Skills\n- [ ] 确认备份\n- check: `test -f a`\n", func(_ testing.TB, text string) { checklist.Read(text) }},
	{"task trees", "- [ ] t1 a goal | check: `true`\n  - [x] a part | after: t1\n", func(_ testing.TB, text string) { tree.Parse(text, 0) }},
	{"model replies", "<python>\nprint(1)\n</python><error>no</error>\n```python\nx\n```\n<msg>ok</msg>\n", func(_ testing.TB, text string) { reply.Parse(text) }},
	{"errors", "Traceback:\n  File \"/tmp/a.py\", line 3\nKeyError: 'x' (pid 12)\n", func(_ testing.TB, text string) { signature.Of("python a.py", text) }},
	{"secrets", "password=hunter22 https://u:p@example.test 密码是 abc123\n", func(_ testing.TB, text string) { redact.Details(redact.Secrets(text)) }},
	{"metrics", "METRIC t=1.5e3 ms\nBenchmarkX-2 10 41.5 ns/op\n", func(_ testing.TB, text string) {
		output := metric.Output{Spec: metric.Spec{Name: "t"}}
		_, _ = io.WriteString(&output, text)
		_, _ = output.Read(output.Lines())
		metric.Names(output.Lines())
	}},
	stored("memory-system", "memory/daily/2026-05-02.md", "- [id:m_1] 会议室<br>在三楼 <!-- {\"time\":\"2026-05-02T09:15:00+08:00\",\"type\":\"semantic\",\"privacy\":\"P1\",\"origin\":\"chat\",\"home\":\"owner\"} -->\n- typed\n", "memory.export"),
	stored("memory-system", "memory/.index/0.seg", "GANGIDX1\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00{}\x00\x00\x00\x00", "memory.stats"),
	old("memory-system", "memory/daily/2026-05-02.md", "---\ndate: 2026-05-02\nmemories: [{\"id\": \"1a\", \"content\": \"\\u559d\", \"created_at\": \"2026-05-02T09:15:00\"}]\n---\nfree text\n"),
	old("memory-system", "memory/daily/2026-05-02.jsonl", `{"content":"茶","privacy":"P3","emotion":0.9,"timestamp":"2026-05-02T01:15:00.000Z","accessCount":2}`+"\n"),
	old("memory-system", "memory/longterm/preferences.md", "# Preferences\n> likes\n\n- **editor**: vim\n## 2026-05-02 09:15\nbody\n---\n"),
	old("persona", "memory/emotions/state.json", `{"energy": 80, "mood": "calm", "stress": 0.2, "xp": 12, "level": 2, "connection": 5}`),
	old("experiment-notes", ".learnings/ERRORS.md", "## [ERR-20260502-001] npm\n**Logged**: 2026-05-02T01:15:00Z\n**Status**: pending\n### Summary\nfailed\n### Suggested Fix\npnpm\n---\n"),
	old("experiment-notes", "self-improving/corrections.md", "| Date | Mistake | Right | Status |\n|---|---|---|---|\n| 2026-05-02 | a | b | ok |\n## 2026-05-02\n### 09:15 — tabs\n- **Correction:** spaces\n"),
	old("autoresearch-loop", "results.tsv", "commit\tval_bpb\tmemory_gb\tstatus\tdescription\na1b2c3d\t0.99\t44.0\tkeep\tbaseline\n"),
	old("autoresearch-loop", ".auto/log.jsonl", `{"type":"config","name":"n","metricName":"ms","bestDirection":"lower"}`+"\n"+`{"run":1,"commit":"a1","metric":4,"status":"keep","timestamp":1777684500000}`+"\n"),
	old("heartbeat", "memory/heartbeat-state.json", `{"execution_history": [{"cycle_number": 1, "timestamp": "2026-05-02T01:15:00Z"}], "mail": 1777684500}`),
}

func stored(plugin, file, sample, op string) parser {
	return parser{file, sample, func(t testing.TB, text string) { callWithFile(t, plugin, agentFolder+file, text, op, `{}`) }}
}

func old(plugin, file, sample string) parser {
	return parser{"old " + file, sample, func(t testing.TB, text string) {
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
		if _, err := plugin.Call(t.Context(), sdk.Request{Op: op, Caller: caller, Input: json.RawMessage(input), Render: true}); err != nil && sdk.Explain(err, "").Code == sdk.Internal {
			t.Fatal(err)
		}
		_ = plugin.Stop(t.Context())
	}
}

func FuzzParsers(f *testing.F) {
	f.Setenv("HOME", f.TempDir())
	for i, p := range parsers {
		for _, text := range []string{p.sample, p.sample[:len(p.sample)/2], "\ufeff" + strings.ReplaceAll(p.sample, "\n", "\r\n"), garbage} {
			f.Add(uint8(i), text)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) { parsers[int(which)%len(parsers)].parse(t, text) })
}

// BenchmarkGrowth gives each parser 10 KB and then 100 KB. Time and bytes should grow tenfold at most.
func BenchmarkGrowth(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	for _, p := range parsers {
		for _, kilobytes := range []int{10, 100} {
			text := strings.Repeat(p.sample, kilobytes*1000/len(p.sample))
			b.Run(fmt.Sprintf("%s/%dKB", strings.ReplaceAll(p.name, "/", " "), kilobytes), func(b *testing.B) {
				for b.ReportAllocs(); b.Loop(); {
					p.parse(b, text)
				}
			})
		}
	}
}
