//go:build unix

package heartbeat

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func (r *rig) skill(name, description, metadata string) {
	text := fmt.Sprintf("---\nname: %s\ndescription: %s\nmetadata: {\"openclaw\": {%s}}\n---\n", name, description, metadata)
	r.Write("workspace/skills/"+name+"/SKILL.md", text)
}

func TestSkills(t *testing.T) {
	r := newRig(t, `"topics": ["transcribing meetings"]`)
	r.skill("scribe", "Use when: a meeting recording needs transcribing", "")
	r.skill("dictate", "把录音转写成文字，transcribe speech", `"requires": {"bins": ["nosuchprogram"]}`)
	r.skill("wiki", "Edit wiki pages", `"requires": {"env": ["WIKI_KEY", "WIKI_URL", "WIKI_USER"]}, "primaryEnv": "WIKI_KEY"`)
	r.Write("skills/group/wiki/SKILL.md", "---\nname: wiki\ndescription: shadowed\n---\n")
	r.Write("openclaw.json", `{skills: {entries: {wiki: {apiKey: "very-secret-value"}}}}`)
	r.Write(".env", "WIKI_URL=x\n")
	sdktest.Holds(t, r.force("learning").Receipt.Output, "Skills: 3; unusable 2; usable and never seen in use 1\n")
	r.force("improvements")
	sdktest.Holds(t, r.proposals(), "dictate cannot be used without bin:nosuchprogram")
	sdktest.Holds(t, r.proposals(), "wiki cannot be used without env:WIKI_USER ")
	sdktest.Lacks(t, r.Stored("ganglion"), "very-secret-value")

	names := func(ranking api.SkillRanking) (all []string) {
		for _, skill := range ranking.Results {
			all = append(all, skill.Name+":"+skill.Category)
		}
		return all
	}
	similar := func(text string) []string {
		return names(sdktest.Must(r.Rig, api.SimilarSkills, r.owner, api.SimilarInput{Text: text}))
	}
	sdktest.Equal(t, similar("这段录音帮我转写一下"), []string{"dictate:media"})
	sdktest.Equal(t, similar("Dictate"), []string{"scribe:media"})
	sdktest.Equal(t, names(sdktest.Must(r.Rig, api.UnusedSkills, r.owner, sdk.None{}))[0], "scribe:media")
	read := sdk.ToolUse{Tool: "read", Path: "~/a b/skills/scribe/SKILL.md"}
	sdktest.Must(r.Rig, sdk.Op[sdk.ToolUse, sdk.None]{Name: "event.tool_use"}, sdktest.Stranger, read)
	sdktest.Lacks(t, names(sdktest.Must(r.Rig, api.UnusedSkills, r.owner, sdk.None{})), "scribe")

	r.skill("wiki", "Edit and read wiki pages", "")
	r.skill("fresh", "New", "")
	sdktest.Holds(t, r.force("learning").Receipt.Output, "new: fresh; changed: wiki")
}

func TestFeedsAndUpdates(t *testing.T) {
	var unchanged, walled atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.URL.Path {
		case "/rss":
			w.Header().Set("ETag", `"1"`)
			if request.Header.Get("If-None-Match") == `"1"` {
				unchanged.Add(1)
				w.WriteHeader(http.StatusNotModified)
				return
			}
			_, _ = fmt.Fprint(w, `<rss version="2.0"><channel><item><title>Tuning databases</title><link>https://example.com/a</link></item>`+
				`<item><title>Cake</title></item></channel></rss>`)
		case "/atom":
			_, _ = fmt.Fprint(w, `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>b</id>`+
				`<title>新的向量检索方法</title><link href="javascript:alert(1)"/></entry></feed>`)
		case "/api/v1/skills/scribe":
			// Source: ClawHub's skills route, for a slug that two owners share.
			if request.URL.Query().Get("ownerHandle") != "ink" {
				w.WriteHeader(http.StatusConflict)
				return
			}
			_, _ = fmt.Fprint(w, `{"latestVersion": {"version": "1.10.0"}}`)
		default:
			walled.Add(1)
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	t.Cleanup(server.Close)
	r := newRig(t, fmt.Sprintf(`"topics": ["database", "向量检索"], "clawhub_updates": true, `+
		`"feeds": ["%s/private?token=abc123", "%[1]s/rss", "%[1]s/atom"]`, server.URL))
	r.skill("scribe", "Transcribes", "")
	r.Write("workspace/skills/scribe/.clawhub/origin.json", `{"registry": "`+server.URL+`", "slug": "scribe", `+
		`"ownerHandle": "ink", "installedVersion": "1.9.0"}`)
	sdktest.Holds(t, r.force("learning").Receipt.Output, "A feed could not run: "+strings.TrimPrefix(server.URL, "http://")+": HTTP 403")
	sdktest.Equal(t, r.force("learning").Status, "partial")
	sdktest.Equal(t, unchanged.Load(), 1)
	sdktest.Equal(t, walled.Load(), 1)
	sdktest.Equal(t, len(r.Sent()), 1)
	var lines []string
	for _, p := range r.proposals()[1:] {
		lines = append(lines, p.Title+" "+p.Source)
	}
	sdktest.Equal(t, lines, []string{
		"Read: Tuning databases https://example.com/a",
		"Read: 新的向量检索方法 ",
		"The skill scribe has an update, 1.9.0 → 1.10.0: `clawhub update @ink/scribe` ",
	})
	sdktest.Lacks(t, r.Stored("ganglion"), "abc123")
}

func TestAuditAndImprovements(t *testing.T) {
	r := newRig(t, "")
	for turn := range 3 {
		r.Say(sdktest.Owner, "测试环境的地址是什么"+strings.Repeat("？", turn))
		for _, line := range []string{"mkdir -p out", "ls", "echo built >> out/log", "make release || true"} {
			r.exec(sdktest.Owner, fmt.Sprint(turn), line, 0, time.Duration(len(line))*260*time.Millisecond)
		}
		r.exec(sdktest.Owner, fmt.Sprint(turn), "./deploy.sh", 1, 0)
		r.exec(sdktest.Stranger, fmt.Sprint(turn), "./theirs.sh", 1, 0)
	}
	sdktest.Holds(t, r.force("learning").Receipt.Output, "对话 3 轮；命令 15 条，失败 3 条")
	r.force("improvements")
	r.force("improvements")
	kinds := map[string]int{}
	var script api.Proposal
	for _, p := range r.proposals() {
		kinds[p.Kind]++
		if p.Kind == api.KindScript {
			script = p
		}
	}
	sdktest.Equal(t, kinds, map[string]int{"audit": 2, "script": 1, "slow": 2})
	sdktest.Lacks(t, r.Stored("ganglion"), "theirs")
	sdktest.Equal(t, r.Stored("workspace"), "")

	model := r.owner
	model.Via = sdk.ViaExec
	sdktest.Refused(r.Rig, sdk.Denied, api.Accept, model, api.ProposalID{ID: script.ID})
	sdktest.Holds(t, r.Say(r.owner, "接受 "+script.ID).Reply, "已创建技能")
	made := sdktest.Must(r.Rig, api.ListSkills, r.owner, api.SkillsInput{}).Skills[0]
	sdktest.Equal(t, made.Usable, true)
	sdktest.NoError(t, exec.Command("sh", filepath.Join(made.Path, "run.sh")).Run())
	sdktest.Equal(t, r.Stored("workspace/out"), "built\n")
	r.force("improvements")
	sdktest.Lacks(t, r.proposals(), script.ID)
}

func TestMemoryUpkeep(t *testing.T) {
	r := newRig(t, "")
	for _, text := range []string{"数据库在周五备份", "数据库端口是 5433", "老王负责数据库"} {
		sdktest.Must(r.Rig, memory.Save, r.owner, memory.SaveInput{Text: text})
	}
	var lines strings.Builder
	for i := range 120 {
		fmt.Fprintf(&lines, "- the locker%d holds a coat\r\n", i)
	}
	r.Write("workspace/MEMORY.md", lines.String())
	sdktest.Holds(t, r.force("memory").Receipt.Output, "MEMORY.md: 120 of 100 lines")
	sdktest.Holds(t, r.Stored("ganglion/agents/main/memory/TOPICS.md"), "- 数据 (3): m_")
	sdktest.Equal(t, r.Stored("workspace/MEMORY.md"), lines.String())

	sdktest.Holds(t, r.Say(r.owner, "accept "+r.proposals()[0].ID).Reply, "archive: 20")
	backups, _ := filepath.Glob(filepath.Join(r.owner.Workspace, "MEMORY.md.*.bak"))
	backup, _ := os.ReadFile(backups[0])
	sdktest.Equal(t, string(backup), lines.String())
	sdktest.Equal(t, r.Stored("workspace/MEMORY.md"), lines.String()[:strings.Index(lines.String(), "- the locker100")])
	sdktest.Equal(t, sdktest.Must(r.Rig, memory.Search, r.owner, memory.SearchInput{Query: "locker110"}).Results[0].Tier, "cold")

	sdktest.Must(r.Rig, memory.Forget, r.owner, memory.ForgetInput{Query: "老王负责数据库"})
	sdktest.Equal(t, r.Stored("ganglion/agents/main/memory/TOPICS.md"), "")
}

func TestAStepThatCannotRunSaysSo(t *testing.T) {
	r := newRig(t, `}, "memory-system": {"enabled": false`)
	ran := r.force("memory")
	sdktest.Equal(t, ran.Status, "partial")
	sdktest.Holds(t, ran.Receipt.Output, "The cleanup could not run: memory-system is turned off")
	sdktest.Holds(t, sdktest.Must(r.Rig, api.MakeReport, r.owner, api.ReportInput{}).Text, "memories (memory-system is turned off)")
}

func TestResearchNeedsARealSource(t *testing.T) {
	r := newRig(t, noRhythms+`, "research": {"enabled": true}, "topics": ["Go"]`)
	r.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		sdktest.Equal(t, turn.Tools, []string{"web_search", "web_fetch"})
		return sdk.ModelReply{
			Text:      "- Arenas are out — https://example.com/read.\n- Made up (https://example.com/invented)",
			ToolCalls: new(1),
			Sources:   []string{"https://example.com/read"},
		}, nil
	}
	sdktest.Equal(t, r.at("2026-05-02 09:00"), "research:unverified")
	sdktest.Equal(t, r.at("2026-05-02 21:00"), "")
	sdktest.Equal(t, len(r.proposals()), 1)
	sdktest.Equal(t, r.proposals()[0].Title, "Arenas are out")
	sdktest.Equal(t, r.proposals()[0].Source, "https://example.com/read")
}
