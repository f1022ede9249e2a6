package importer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

func TestFindsWithinItsLimits(t *testing.T) {
	r := sdktest.Rig{T: t, Root: t.TempDir()}
	top := r.Write("a.MD", "")
	deep := r.Write("1/2/3/4/b.md", "")
	other := r.Write("c.bak", "")
	r.Write("1/2/3/4/5/too-deep.md", "")
	r.Write("node_modules/x.md", "")
	r.Write("ganglion/agents/main/own.md", "")
	find := func(from string, usual ...string) []string {
		files, err := Find(sdk.Import{From: from}, []string{".md"}, usual...)
		sdktest.NoError(t, err)
		return files
	}
	sdktest.Equal(t, find(r.Root, other), []string{deep, top})
	sdktest.Equal(t, find(other), []string{other})
	sdktest.Equal(t, find("", r.Root, top, "find.go", filepath.Join(r.Root, "absent")), []string{top})
}

func TestRefusesAHugeFileWhole(t *testing.T) {
	path := (&sdktest.Rig{T: t, Root: t.TempDir()}).Write("huge", "")
	sdktest.NoError(t, os.Truncate(path, MaxBytes+1))
	f, ok := Open(path, "test", lang.Chinese)
	sdktest.Equal(t, ok, false)
	sdktest.Equal(t, f.Report().Unread, []sdk.Unread{{Reason: "文件超过了 64 MB，请拆分它"}})
}

func TestNamesTheLineOfABrokenDocument(t *testing.T) {
	f, _ := Open((&sdktest.Rig{T: t, Root: t.TempDir()}).Write("a.json", "{\r\n\"a\": 1,\r\n\"b\": oops\r\n}"), "test", lang.English)
	_, ok := Document[map[string]int](f)
	sdktest.Equal(t, ok, false)
	sdktest.Equal(t, f.Unread[0].Line, 3)
}

func TestEveryLineIsReadOrReported(t *testing.T) {
	r := sdktest.Rig{T: t, Root: t.TempDir()}
	sdktest.Property(t, func(t *rapid.T) {
		lines := rapid.SliceOf(rapid.SampledFrom([]string{`{"text":"茶"}`, "", "  ", `{"text":`, `{"text":1}`, "{\"text\":\"\xff\"}"})).Draw(t, "lines")
		mark := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(t, "mark")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		f, _ := Open(r.Write("log.jsonl", mark+strings.Join(lines, end)), "test", lang.English)
		fates := make([]string, len(lines))
		for number, record := range Records[struct{ Text string }](f) {
			fates[number-1] += record.Text
		}
		for _, unread := range f.Report().Unread {
			fates[unread.Line-1] += "unread"
		}
		for i, line := range lines {
			want := "unread"
			if strings.TrimSpace(line) == "" {
				want = ""
			} else if json.Valid([]byte(line)) && strings.Contains(line, "茶") {
				want = "茶"
			}
			if fates[i] != want {
				t.Fatalf("line %d, %q, is %q", i+1, line, fates[i])
			}
		}
	})
}
