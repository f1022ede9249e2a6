package notes

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/gitsync"
	memoryplugin "ganglion/plugins/memory-system"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func neighbour() sdk.Plugin { return memoryplugin.New() }

func bareRepository(t *testing.T) string {
	dir := t.TempDir()
	if output, err := exec.Command("git", "init", "--bare", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return dir
}

func tip(remote string) string {
	files, _ := exec.Command("git", "-C", remote, "grep", "", gitsync.Branch).Output()
	return string(files)
}

func TestConcurrentWritersLoseNothingAndADeletionStays(t *testing.T) {
	t.Parallel()
	remote := bareRepository(t)
	machines := []rig{newRig(t), newRig(t), newRig(t), newRig(t)}
	machines[0].learnPnpm()
	machines[1].Write(experiments, `{"id": "exp_1", "task": "from expnote with password=hunter22"}`+"\n")
	for round := range 2 {
		var writers sync.WaitGroup
		for i, machine := range machines {
			if round == 0 {
				machine.log(api.LogInput{Task: fmt.Sprint("machine ", i)})
			}
			writers.Go(func() {
				if _, err := api.Sync.Call(t.Context(), machine, owner, api.SyncInput{Remote: remote}); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
	}
	other := owner
	other.Agent = "other"
	for _, machine := range machines {
		sdktest.Equal(t, len(machine.all(other)), 6)
	}
	sdktest.Lacks(t, tip(remote), "hunter22")

	sdktest.Must(machines[2].Rig, api.Forget, owner, api.IDInput{ID: "exp_1"})
	for _, i := range []int{2, 1, 2} {
		sdktest.Equal(t, sdktest.Must(machines[i].Rig, api.Sync, owner, api.SyncInput{}).Sent, 0)
		sdktest.Equal(t, len(machines[i].all(owner)), 5)
	}
	sdktest.Lacks(t, tip(remote), "from expnote")
	sdktest.Refused(machines[0].Rig, sdk.Failed, api.Sync, owner, api.SyncInput{Remote: remote + "/gone"})
}

func syncMemories(remote string, machines ...rig) {
	for _, machine := range machines {
		sdktest.Must(machine.Rig, api.Sync, owner, api.SyncInput{Remote: remote, Memories: true})
	}
}

func TestMemoriesTravelOnlyWhenAskedAndOnlyP3AndP4(t *testing.T) {
	t.Parallel()
	remote := bareRepository(t)
	a, b := newRig(t), newRig(t)
	id := sdktest.Must(a.Rig, memory.Save, owner, memory.SaveInput{Text: "lunch is at noon", Privacy: memory.P3}).ID
	sdktest.Must(a.Rig, memory.Save, owner, memory.SaveInput{Text: "my salary", Privacy: memory.P2})
	sdktest.Must(a.Rig, api.Sync, owner, api.SyncInput{Remote: remote})
	sdktest.Lacks(t, tip(remote), "lunch")
	syncMemories(remote, a, b)
	sdktest.Lacks(t, tip(remote), "salary")
	sdktest.Must(b.Rig, memory.Correct, owner, memory.CorrectInput{IDInput: memory.IDInput{ID: id}, Text: "lunch is at one"})
	syncMemories(remote, a, b, a)
	sdktest.Equal(t, sdktest.Must(a.Rig, memory.Search, owner, memory.SearchInput{Query: "lunch"}).Results[0].Text, "lunch is at one")
	sdktest.Equal(t, sdktest.Must(b.Rig, memory.Forget, owner, memory.ForgetInput{Query: id}).AlsoIn, []string{remote})
	syncMemories(remote, a, b, a, b)
	sdktest.Lacks(t, a.Stored("")+b.Stored("")+tip(remote), "lunch")
}

func TestALockThatAKilledPushLeftIsCleared(t *testing.T) {
	t.Parallel()
	r, remote := sdktest.New(t, ""), t.TempDir()
	sdktest.NoError(t, exec.Command("git", "init", "--bare", remote).Run())
	sdktest.NoError(t, os.WriteFile(filepath.Join(remote, gitsync.Branch+".lock"), nil, 0o600))
	sdktest.Must(r, api.Log, sdktest.Owner, api.LogInput{Task: "build", Outcome: "success"})
	sdktest.Equal(t, sdktest.Must(r, api.Sync, sdktest.Owner, api.SyncInput{Remote: remote}).Sent, 1)
}

func TestAForgetReachesMachinesAfterTheMemoryLeftTheRemote(t *testing.T) {
	t.Parallel()
	remote := bareRepository(t)
	a, b := newRig(t), newRig(t)
	id := sdktest.Must(a.Rig, memory.Save, owner, memory.SaveInput{Text: "lunch is at noon", Privacy: memory.P3}).ID
	syncMemories(remote, a, b)
	sdktest.Must(a.Rig, memory.Share, owner, memory.ShareInput{IDInput: memory.IDInput{ID: id}, Privacy: memory.P1})
	syncMemories(remote, a, b)
	sdktest.Holds(t, b.Stored(""), "lunch")
	sdktest.Must(a.Rig, memory.Forget, owner, memory.ForgetInput{Query: id})
	syncMemories(remote, a, b)
	sdktest.Lacks(t, a.Stored("")+b.Stored(""), "lunch")
}

func TestTheLastRemoteAsAnEditorOrACrashLeavesIt(t *testing.T) {
	t.Parallel()
	r, remote := newRig(t), bareRepository(t)
	r.Write("ganglion/notes/remote", remote+"\r\n")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Sync, owner, api.SyncInput{}).Remote, remote)
	r.Write("ganglion/notes/remote", "\x00\x01"+remote)
	sdktest.Refused(r.Rig, sdk.Storage, api.Sync, owner, api.SyncInput{})
	sdktest.Must(r.Rig, api.Sync, owner, api.SyncInput{Remote: remote})
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Sync, owner, api.SyncInput{}).Remote, remote)
}

func TestALowerLevelAndACorrectionReachOtherMachinesAndTheirCopies(t *testing.T) {
	t.Parallel()
	remote := bareRepository(t)
	a, b := newRig(t), newRig(t)
	id := memory.IDInput{ID: sdktest.Must(a.Rig, memory.Save, owner, memory.SaveInput{Text: "the depot is in Ashgrove", Privacy: memory.P4}).ID}
	syncMemories(remote, a, b)
	b.Say(owner, "book a van for the move")
	b.Say(owner, "No, that's wrong, the depot is in Ashgrove")
	lessons := func() api.LessonList { return sdktest.Must(b.Rig, api.Lessons, owner, api.LessonsInput{}) }
	sdktest.Holds(t, lessons(), "Ashgrove")

	sdktest.Must(a.Rig, memory.Share, owner, memory.ShareInput{IDInput: id, Privacy: memory.P3})
	sdktest.Must(a.Rig, memory.Correct, owner, memory.CorrectInput{IDInput: id, Text: "the depot is in Birchfield"})
	syncMemories(remote, a, b)
	found := sdktest.Must(b.Rig, memory.Search, owner, memory.SearchInput{Query: "depot"}).Results[0]
	sdktest.Equal(t, []string{found.Text, string(found.Privacy)}, []string{"the depot is in Birchfield", "P3"})
	sdktest.Lacks(t, lessons(), "Ashgrove")
}
