package memory

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// copiesOfToday are the names that sync tools give to an older version of a file. The last is the file's own.
func copiesOfToday() []string {
	day := "daily/" + time.Now().Format(time.DateOnly)
	return []string{day + " (conflicted copy).md", day + ".sync-conflict-20260101-000000-ABCDEFG.md", day + " 2.md", "archive/old.md", day + ".md"}
}

func TestACopiedFileUndoesNothing(t *testing.T) {
	for _, name := range copiesOfToday() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			gone, hidden, wrong := r.save("I was treated for gout"), r.save("My salary is 48200"), r.save("The dentist is on Elm Street")
			old := r.Stored(memoryDir + "/" + today())
			sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: gone})
			r.hide(hidden)
			sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: wrong}, Text: "The dentist is on Oak Street"})
			r.Write(memoryDir+"/"+name, old)
			sdktest.Equal(t, r.search(owner, "gout"), nil)
			lacks(t, r.Stored("ganglion"), "gout")
			if name != today() {
				sdktest.Equal(t, r.search(owner, "dentist"), []string{"The dentist is on Oak Street"})
				lacks(t, r.Say(owner, "What is my salary?").Context, "48200")
				lacks(t, r.Stored("ganglion"), "48200")
			}
		})
	}
}

func TestForgetReachesALinksTargetAndTornLines(t *testing.T) {
	r := newRig(t)
	r.save("我的前任叫林小满")
	target := filepath.Join(r.Root, "synced.md")
	if err := os.Rename(r.path(today()), target); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, r.path(today())); err != nil {
		t.Skip("this system makes no links:", err)
	}
	r.Write(memoryDir+"/daily/2026-01-01.md", "- [id:m_torn000000] 我的前任叫林小满 <!-- {\"time\n- [id:m_torn000001] 别的事 <!-- {\"ti\n")
	holds(t, r.Say(owner, "忘记 林小满").Reply, "已忘记")
	lacks(t, r.Stored(""), "林小满")
	holds(t, r.Stored(""), "别的事")
	linked, _ := os.Readlink(r.path(today()))
	sdktest.Equal(t, linked, target)
}

func TestAnEditorsBackupIsNamedAndLeft(t *testing.T) {
	for _, suffix := range []string{"~", ".bak", ".orig"} {
		r := newRig(t)
		r.save("I owe Petra 900 euros")
		old := r.Stored(memoryDir + "/" + today())
		backup := r.Write(memoryDir+"/"+today()+suffix, old)
		holds(t, r.Say(owner, "forget I owe Petra 900 euros").Reply, "Forgotten", backup)
		sdktest.Equal(t, r.Stored(memoryDir+"/"+today()+suffix), old)
	}
}

func TestExportNamesWhatItCouldNotRead(t *testing.T) {
	for _, content := range []string{"<!-- ganglion-memory 99 -->\n- later\n", "- [id:m_torn000000] half <!-- {\"ti\n", "- \xd5\xd2\xb2\xbb\xb5\xbd\n"} {
		r := newRig(t)
		r.save("A whole memory")
		r.Write(memoryDir+"/daily/2026-01-01.md", content)
		exported := sdktest.Must(r.Rig, api.Export, owner, sdk.None{})
		sdktest.Equal(t, exported.Succeeded(), false)
		holds(t, exported.Unread, "2026-01-01.md")
	}
}

func TestExportNamesALinkThatLeadsNowhere(t *testing.T) {
	r := newRig(t)
	r.save("A whole memory")
	if err := os.Symlink(filepath.Join(r.Root, "unmounted.md"), r.path("daily/2026-01-01.md")); err != nil {
		t.Skip("this system makes no links:", err)
	}
	holds(t, sdktest.Must(r.Rig, api.Export, owner, sdk.None{}).Unread, "2026-01-01.md")
}
