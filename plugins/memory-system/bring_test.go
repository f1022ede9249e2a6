package memory

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// broughtIn gives each memory as "day speaker text tags", with no day for one of today.
func (r rig) broughtIn() (all []string) {
	for line := range strings.Lines(r.export(owner)) {
		var m api.Memory
		_ = json.Unmarshal([]byte(line), &m) // A fault shows in the comparison.
		day := strings.TrimPrefix(m.Time.UTC().Format(time.DateOnly), time.Now().UTC().Format(time.DateOnly))
		all = append(all, strings.Join(strings.Fields(strings.Join(append([]string{day, m.Speaker, m.Text}, m.Tags...), " ")), " "))
	}
	slices.Sort(all)
	return all
}

// Source: mem0's API reference, "Get Memories".
const mem0Export = `{
  "count": 2, "next": null,
  "results": [
    {"id": "8a1f", "memory": "Is vegetarian", "user_id": "alex", "hash": "9c", "metadata": null, "categories": ["food"],
     "created_at": "2025-03-10T10:00:00.123456-07:00", "updated_at": null},
    {"id": "77b0", "memory": "对芒果过敏", "user_id": "lin", "metadata": {}, "created_at": "2025-04-01T09:00:00Z"}
  ]
}`

func TestOtherToolsExports(t *testing.T) {
	for _, c := range []struct {
		file, dropped string
		want          []string
	}{
		{mem0Export, "count hash", []string{"2025-03-10 alex Is vegetarian category:food", "2025-04-01 lin 对芒果过敏"}},
		{ // Source: the `ltm list` command of OpenClaw's memory-lancedb, after a line of OpenClaw's log.
			"[plugins] loaded\n[\n  {\n    \"id\": \"a1\",\n    \"text\": \"Prefers aisle seats\",\n" +
				`"importance": 0.7, "category": "preference", "createdAt": 1741600800000}]`,
			"", []string{"2025-03-10 Prefers aisle seats category:preference"},
		},
		{`{"text": "Runs", "scope": "global", "importance": 7, "timestamp": 1741600800.5}`, "importance scope", []string{"2025-03-10 Runs"}},
		{"[\n{\"content\": \"one\"},\n{\"content\": \"two\"},\n]", "", []string{"one", "two"}},
		{"```json\n[\"one\", \"two\"]\n```", "", []string{"one", "two"}},
		{ // Source: the form that Anthropic's page on importing memory asks another assistant for.
			"Here is all that I know.\n\n```\n## Work\n[2025-03-10] - Writes Go\n[unknown] - Has a cat\n```\nIs that all?",
			"", []string{"2025-03-10 Writes Go", "Has a cat"},
		},
		{"好的，以下是记忆：\n**饮食**\n1.不吃香菜\n2、喜欢普洱\n   和龙井\n- 3.5 岁的女儿\n还需要别的吗？", "", []string{"3.5 岁的女儿", "不吃香菜", "喜欢普洱 和龙井"}},
		{"-\u00a0one\r- two\r", "", []string{"one", "two"}},
		{"1. Wife Lin\n   - Allergic to penicillin\n2. **Pets:**\n\t- A cat", "", []string{"Pets: A cat", "Wife Lin", "Wife Lin: Allergic to penicillin"}},
		{"[2025-03-10] - .NET at work\n[2025-03-10] -18°C is cold\n1. [2025-03-10]. Runs", "",
			[]string{"2025-03-10 -18°C is cold", "2025-03-10 .NET at work", "2025-03-10 Runs"}},
		{"2、3月份去上海\n{name} is his placeholder", "", []string{"2、3月份去上海", "{name} is his placeholder"}},
		{"- Formats with\n  {\"indent\": 2}\n- Likes tea", "", []string{`Formats with {"indent": 2}`, "Likes tea"}},
		{`{"data": [], "memories": [{"text": "one", "status": "pinned"}]}`, "status", []string{"one"}},
		{"Saved memories\n\nLives in Oslo.\n-5 degrees is fine\n", "", []string{"-5 degrees is fine", "Lives in Oslo."}},
	} {
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(c.file)
		for _, saved := range []string{c.file, "\uFEFF\r\n" + strings.ReplaceAll(c.file, "\n", "\r\n") + "\r\n\r\n", utf16} {
			r := rig{sdktest.New(t, `{"host": {"time_zone": "UTC"}}`)}
			in := api.ImportInput{File: r.Write("export", saved)}
			result := sdktest.Must(r.Rig, api.Import, owner, in)
			sdktest.Equal(t, r.broughtIn(), c.want)
			sdktest.Equal(t, fmt.Sprint(result.Unreadable, strings.Join(result.Dropped, " ")), "0"+c.dropped)
			sdktest.Equal(t, sdktest.Must(r.Rig, api.Import, owner, in).Imported, 0)
		}
	}
}

func TestWhatIsLeftOutOfAListIsNamed(t *testing.T) {
	holds(t, newRig(t).importLines("# Food", "- Likes tea").Problems, ":1: left out, since it is a heading")
}

func TestOnePersonOfAnExport(t *testing.T) {
	r := newRig(t)
	file := r.Write("mem0.json", mem0Export)
	holds(t, sdktest.Refused(r.Rig, sdk.InvalidInput, api.Import, owner, api.ImportInput{File: file, User: "bo"}), "lin")
	sdktest.Must(r.Rig, api.Import, owner, api.ImportInput{File: file, User: "Lin"})
	sdktest.Equal(t, r.broughtIn(), []string{"2025-04-01 对芒果过敏"})
}

func TestAFileThatCannotBeImportedNamesItsCause(t *testing.T) {
	r := newRig(t)
	for file, cause := range map[string]string{
		"[\n  {\n    \"text\": \"a\",\n  }\n]":         ":4: the JSON is broken",
		mem0Export[:200]:                               "the JSON is broken",
		`[{"title": "Chat", "mapping": 1}]`:            "no text, only mapping, title",
		"| Date | Memory |\n|---|---|\n| 2025 | tea |": "a table",
		"[]":                   "holds no memory",
		`[{"text": {"a": 1}}]`: "a JSON object",
		"\xb2\xbb\xb3\xd4\n":   "not UTF-8",
		"时间,内容\n2025-01-01,喝茶": "a table",
	} {
		holds(t, sdktest.Refused(r.Rig, sdk.InvalidInput, api.Import, owner, api.ImportInput{File: r.Write("export", file)}), cause)
	}
	sdktest.Equal(t, r.broughtIn(), nil)
}

func TestEveryLayoutOfTheSameMemoriesImportsAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"{", "}", "[", `"results": [`, `"`, "\\", ",", "茶", "x", "```"}
	for range 10 {
		var records []map[string]string
		var want, lines []string
		for i := range 1 + random.IntN(4) {
			text := fmt.Sprint(pieces[random.IntN(len(pieces))], i, pieces[random.IntN(len(pieces))])
			records, want = append(records, map[string]string{"memory": text}), append(want, strings.Join(strings.Fields(text), " "))
			line, _ := json.Marshal(records[i])
			lines = append(lines, string(line))
		}
		slices.Sort(want)
		compact, _ := json.Marshal(records)
		wrapped, _ := json.MarshalIndent(map[string]any{"memories": records}, "", "\t")
		for _, file := range []string{strings.Join(lines, "\n"), string(compact), string(wrapped)} {
			r := newRig(t)
			r.importLines(file)
			sdktest.Equal(t, r.broughtIn(), want)
		}
	}
}
