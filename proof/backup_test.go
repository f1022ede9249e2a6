//go:build unix

package proof

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"sync"
	"testing"

	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk/sdktest"
)

func backupOf(p *pack, withKey bool) string {
	file := filepath.Join(p.t.TempDir(), "备份.tar.gz")
	p.must("backup", `{"file": %q, "with_key": %v}`, file, withKey)
	return file
}

func TestABackupTakenDuringWritesBringsBackEveryStore(t *testing.T) {
	p := start(t, t.TempDir())
	tokens := map[string][]string{}
	for _, s := range stores {
		tokens[s.name] = s.fill(p, 0, 3)
	}
	run := beginRun(p)
	run.keep(90)
	var writers sync.WaitGroup
	for _, s := range stores {
		writers.Go(func() { s.fill(p, 1, 5) })
	}
	file := backupOf(p, true)
	writers.Wait()

	fresh := start(t, t.TempDir())
	sdktest.Holds(t, fresh.must("restore", `{"file": %q}`, file), "main/memory", "main/tasks", "main/heartbeat", "main/loops", "notes", "keys")
	for _, s := range stores {
		lost, err := s.missing(fresh, tokens[s.name], s.token(1, 0), s.token(1, 1), s.token(1, 2), s.token(1, 3), s.token(1, 4))
		if len(lost) > 0 || err != nil {
			t.Errorf("%s lost %q: %v", s.name, lost, err)
		}
	}
	sdktest.Holds(t, fresh.must("loop.show", `{"id": %q, "iteration": 1}`, run.id), "+90")
	sdktest.Lacks(t, fresh.must("restore", `{"file": %q}`, file), "conflicts")
}

func TestTheKeyGoesInOnlyWhenAsked(t *testing.T) {
	p := start(t, t.TempDir())
	p.say("记住 wifi 密码是 orchid77")
	writeFile(t, filepath.Join(p.root, "ganglion/agents/other/memory/longterm/mine.md"), []byte("- another agent's\n"))
	writeFile(t, filepath.Join(p.root, "ganglion/agents/main/memory/README.md"), []byte("a page of my own\n"))
	for _, withKey := range []bool{false, true} {
		fresh := start(t, t.TempDir())
		fresh.say("记住 门禁密码是 tulip4242")
		fresh.must("restore", `{"file": %q, "overwrite": true}`, backupOf(p, withKey))
		found, _ := fresh.call("memory.search", `{"query": "wifi"}`)
		sdktest.Equal(t, bytes.Contains([]byte(found), []byte("orchid77")), withKey)
		sdktest.Holds(t, string(contentOf(fresh.root)), "another agent's", "a page of my own")
		key, _ := os.ReadFile(filepath.Join(fresh.root, "ganglion/keys/p0.age-key"))
		sdktest.Equal(t, bytes.Count(key, []byte("AGE-SECRET-KEY")), map[bool]int{false: 1, true: 2}[withKey])
	}
}

func TestARestoreOverwritesNothingUnaskedAndUndoesNoForget(t *testing.T) {
	p := start(t, t.TempDir())
	p.say("记住 我得过紫鹿综合征")
	p.say("记住 会议室在三楼")
	file := backupOf(p, false)
	p.say("忘记 紫鹿综合征")
	p.say("记住 打印机在茶水间")
	p.say("记住 会议室在五楼")
	before := contentOf(p.root)
	_, err := p.call("restore", `{"file": %q}`, file)
	sdktest.Holds(t, err, "没有恢复任何内容", ".md")
	sdktest.Equal(t, bytes.Equal(contentOf(p.root), before), true)

	p.must("restore", `{"file": %q, "overwrite": true}`, file)
	sdktest.Holds(t, p.must("memory.search", `{"query": "会议室 打印机"}`), "五楼", "茶水间")
	sdktest.Lacks(t, string(contentOf(p.root)), "紫鹿")
}

func TestARestoreBringsBackNoEarlierStateOfAMemory(t *testing.T) {
	p := start(t, t.TempDir())
	save := func(text string) string { return decoded[memory.Saved](p, "memory.save", `{"text": %q}`, text).ID }
	forgotten := save("my cat is Zorblax")
	sealed := save("my salary is 48200")
	p.must("memory.correct", `{"id": %q, "text": "my cat is Quuxian"}`, forgotten)
	p.must("memory.correct", `{"id": %q, "text": "my salary is 51900"}`, sealed)
	old := writeFile(t, filepath.Join(t.TempDir(), "old.jsonl"), []byte(`{"id": "old", "text": "moved since", "time": "2020-01-01"}`))
	p.must("memory.import", `{"file": %q}`, old)
	file := backupOf(p, false)
	p.must("memory.forget", `{"query": %q}`, forgotten)
	p.must("memory.share", `{"id": %q, "privacy": "P0"}`, sealed)
	p.must("memory.archive", `{"id": "old"}`)
	p.must("restore", `{"file": %q, "overwrite": true}`, file)
	for _, word := range []string{"Zorblax", "Quuxian", "48200", "51900"} {
		sdktest.Lacks(t, string(contentOf(p.root)), word)
	}
	sdktest.Equal(t, bytes.Count(contentOf(p.root), []byte("moved since")), 1)
	sdktest.Holds(t, p.must("memory.search", `{"query": "salary"}`), "51900")
}

func archiveWith(name string, kind byte) []byte {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	archive := tar.NewWriter(packed)
	_ = archive.WriteHeader(&tar.Header{Name: "ganglion-backup.json", Size: 2})
	_, _ = archive.Write([]byte("{}"))
	_ = archive.WriteHeader(&tar.Header{Name: name, Typeflag: kind, Linkname: map[byte]string{tar.TypeSymlink: "elsewhere"}[kind]})
	_ = archive.Close()
	_ = packed.Close()
	return out.Bytes()
}

func TestABadBackupChangesNothing(t *testing.T) {
	p := start(t, t.TempDir())
	p.say("记住 会议室在三楼")
	whole, _ := os.ReadFile(backupOf(p, false))
	flipped := bytes.Clone(whole)
	flipped[len(flipped)-6] ^= 1
	fresh := start(t, t.TempDir())
	for _, content := range [][]byte{
		nil, []byte("notes"), whole[:len(whole)/2], flipped,
		archiveWith("ganglion/agents/main/../../../openclaw.json", tar.TypeReg),
		archiveWith("openclaw.json", tar.TypeReg),
		archiveWith("ganglion/agents/main/memory/a.md", tar.TypeSymlink),
	} {
		_, err := fresh.call("restore", `{"file": %q}`, writeFile(t, filepath.Join(t.TempDir(), "bad"), content))
		sdktest.Holds(t, err, "not a whole backup")
	}
	sdktest.Equal(t, filesIn(fresh.root), nil)
	_, err := p.call("backup", `{"file": %q}`, writeFile(t, filepath.Join(t.TempDir(), "thesis.txt"), []byte("mine")))
	sdktest.Holds(t, err, "已经存在")
}

func TestARestoreKeepsALaterMemoryThatAFormatterHasWrapped(t *testing.T) {
	p := start(t, t.TempDir())
	p.must("memory.save", `{"text": "the printer is by the kitchen"}`)
	file := backupOf(p, false)
	p.must("memory.save", `{"text": "the spare toner is in the basement"}`)
	days, _ := filepath.Glob(filepath.Join(p.root, "ganglion/agents/main/memory/daily/*.md"))
	content, _ := os.ReadFile(days[0])
	writeFile(t, days[0], bytes.Replace(content, []byte("toner is"), []byte("toner\n  is"), 1))
	p.must("restore", `{"file": %q, "overwrite": true}`, file)
	sdktest.Holds(t, p.must("memory.search", `{"query": "toner printer"}`), "basement", "kitchen")
}
