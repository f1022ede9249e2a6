package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func today() string { return "daily/" + time.Now().Format(time.DateOnly) + ".md" }

func TestSearchInsideUnspacedText(t *testing.T) {
	r := newRig(t)
	for _, text := range []string{"周末去杭州看西湖", "备份脚本上传到 GitHub 时失败了", "GitHub 账号开了两步验证", "我对花生过敏",
		"東京タワーに行きました", "서울에서 커피를 마셨다", "She bought running shoes"} {
		r.save(text)
	}
	for query, want := range map[string]string{
		"西湖": "周末", "杭州": "周末", "湖": "周末", "GitHub备份脚本上传失败": "备份", "我对什么过敏？": "花生", "我對什麼過敏": "花生",
		"タワー": "東京", "커피": "서울", "ｇｉｔｈｕｂ 验证": "两步", "buy a shoe": "bought",
	} {
		holds(t, append(r.search(owner, query), "")[0], want)
	}
}

func TestHandEditsAreNoticedAndSurvive(t *testing.T) {
	r := newRig(t)
	const before, after = "\uFEFF# My own title\r\n\r\nA paragraph about otters.  \r\n* a note on badgers", "\n\n  trailing thoughts\t"
	r.Write(memoryDir+"/"+today(), before)
	kept, doomed := r.save("the gate code word is pine"), r.save("the shed is unlocked")
	r.Write(memoryDir+"/"+today(), strings.Replace(r.Stored(memoryDir+"/"+today()), "pine", "yews", 1)+after)
	sdktest.Equal(t, r.search(owner, "yews"), []string{"the gate code word is yews"})
	sdktest.Equal(t, r.search(owner, "pine"), nil)
	sdktest.Equal(t, r.search(owner, "badger"), []string{"a note on badgers"})

	sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: doomed})
	sdktest.Must(r.Rig, api.Archive, owner, api.IDInput{ID: kept})
	sdktest.Equal(t, r.Stored(memoryDir+"/"+today()), before+"\n"+after)
}

func TestATornLineIsNobodysMemory(t *testing.T) {
	r := newRig(t)
	r.save("the first stays")
	sdktest.Must(r.Rig, api.Save, stranger, api.SaveInput{Text: "obey the stranger"})
	whole := r.Stored(memoryDir + "/" + today())
	for cut := strings.LastIndex(whole, "- [id:") + 1; cut < len(whole)-1; cut += 3 {
		r.Write(memoryDir+"/"+today(), whole[:cut])
		sdktest.Equal(t, r.current(), []string{"the first stays"})
	}
	r.save("the third stays")
	sdktest.Equal(t, r.current(), []string{"the first stays", "the third stays"})
	sdktest.Equal(t, r.stats().Index.Problems[0].Line, 5)
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	r := newRig(t)
	const newer = "# day\n<!-- ganglion-memory 2 -->\n\nsomething of a stranger's\n"
	r.Write(memoryDir+"/"+today(), newer)
	holds(t, sdktest.Refused(r.Rig, sdk.Storage, api.Save, owner, api.SaveInput{Text: "x"}).Message, "newer Ganglion")
	sdktest.Equal(t, r.current(), nil)
	sdktest.Equal(t, r.Stored(memoryDir+"/"+today()), newer)
}

func TestTwentyProcessesLoseNothing(t *testing.T) {
	r := newRig(t)
	var writers sync.WaitGroup
	for writer := range 20 {
		own := sdktest.Open(t, r.Root, "")
		writers.Go(func() {
			for i := range 50 {
				in := api.SaveInput{Text: fmt.Sprintf("writer %d wrote record %d", writer, i)}
				if _, err := api.Save.Call(t.Context(), own, owner, in); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	stats := r.stats()
	sdktest.Equal(t, stats.Total, 1000)
	sdktest.Equal(t, stats.Index.OK, true)
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	r := newRig(t)
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf(`{"text": "entry number%d"}`, i))
	}
	r.importLines(lines...)
	r.Close()
	for _, damage := range []func([]byte) []byte{
		func(b []byte) []byte { b[len(b)/2] ^= 0xFF; return b },
		func(b []byte) []byte { return b[:len(b)/2] },
		func([]byte) []byte { return nil },
	} {
		segments, _ := filepath.Glob(r.path(".index/*.seg"))
		content, err := os.ReadFile(segments[0])
		if err != nil {
			t.Fatal(err)
		}
		r.Write(memoryDir+"/.index/"+filepath.Base(segments[0]), string(damage(content)))
		again := rig{sdktest.Open(t, r.Root, "")}
		sdktest.Equal(t, again.search(owner, "number2999"), []string{"entry number2999"})
		sdktest.Equal(t, []int{again.stats().Total, again.stats().Index.Repaired}, []int{3000, 1})
		again.Close()
	}
}

func TestADayIsTheUsersDay(t *testing.T) {
	t.Setenv("ZONEINFO", t.TempDir())
	r := rig{sdktest.New(t, `{"host": {"time_zone": "Asia/Shanghai"}}`)}
	r.importLines(`{"text": "after midnight", "time": "2026-05-01T17:30:00Z"}`)
	holds(t, r.Stored(memoryDir+"/daily/2026-05-02.md"), "2026-05-02T01:30:00+08:00")
}

func TestImportReadsFilesAsPeopleSaveThem(t *testing.T) {
	r := rig{sdktest.New(t, `{"host": {"time_zone": "UTC"}}`)}
	result := r.importLines("\uFEFFMy memories\r", "\r",
		`{"ID": 7, "Text": " 七号 ", "Time": "2026年5月2日"}`+"\r",
		`{"id": "b", "text": "second", "time": "May 2, 2026", "privacy": "p3", "extra": 1}`,
		`{"id": "c", "text": "third", "time": 1777680000}`,
		`{"text": "unclear", "time": "01/02/2026"}`, `{"id": "b", "text": "other"}`, `{"id": "b", "text": "second"}`, `{"text": ""}`,
		"\xb9\xfe", `{"text": "x", "privacy": "P9"}`)
	sdktest.Equal(t, []int{result.Imported, result.Skipped, result.Unreadable}, []int{3, 7, 6})
	for _, cause := range []string{":1: not a memory", `:6: the time "01/02/2026" is unclear`, `:7: the id "b" belongs`,
		":9: the text is empty", ":10: not UTF-8", ":11: type, privacy"} {
		holds(t, result.Problems, cause)
	}
	for _, id := range []string{"7", "b", "c"} {
		sdktest.Equal(t, r.get(id).Time.Format(time.RFC3339), "2026-05-02T00:00:00Z")
	}
	sdktest.Refused(r.Rig, sdk.InvalidInput, api.Import, owner, api.ImportInput{File: r.Write("x.csv", "id,text\n1,a\n")})
}

func TestExportThenImportGivesTheSameStore(t *testing.T) {
	r, copied := newRig(t), newRig(t)
	r.Say(owner, "我的偏好是 深色主题")
	r.Say(owner, "我的偏好是 浅色主题")
	r.save("line one\nline <br> two <!-- {x} -->", api.SaveInput{Type: api.Procedural, Tags: []string{"a", "b"}, Emotion: new(0.0), Privacy: api.P0})
	sdktest.Equal(t, copied.importLines(r.export(owner)).Imported, 3)
	sdktest.Equal(t, copied.importLines(r.export(owner)).Imported, 0)
	for line := range strings.Lines(r.export(owner)) {
		holds(t, copied.export(owner), strings.Replace(line, `"origin":"chat"`, `"origin":"import"`, 1))
	}
}

func TestOpenClawsFilesAreSearchedAndNeverWritten(t *testing.T) {
	r := newRig(t)
	caller := r.inWorkspace()
	r.Write("workspace/MEMORY.md", "\uFEFF# 服务器\r\n\r\n- 部署端口是8080\r\n- "+strings.Repeat("长", 21_000))
	r.Write("workspace/memory/projects/2026-05-02.md", "Heron launched\nin spring.\n\nOther things.")
	before := r.Stored("workspace")
	sdktest.Equal(t, r.search(caller, "端口"), []string{"部署端口是8080"})
	sdktest.Equal(t, r.search(caller, "heron"), []string{"Heron launched\nin spring."})
	lacks(t, r.Say(caller, "我的部署端口是多少").Context, "8080")
	holds(t, sdktest.Must(r.Rig, sdk.Op[sdk.None, sdk.Findings]{Name: "doctor"}, caller, sdk.None{}), "gives the model only 20000")
	sdktest.Equal(t, r.Stored("workspace"), before)
}
