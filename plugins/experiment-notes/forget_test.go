package notes

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk/sdktest"
)

func TestErasingLosesNoAppendOfAWriterWithoutOurLock(t *testing.T) {
	t.Parallel()
	const appended = 300
	r := newRig(t)
	for i := range 20 {
		r.log(api.LogInput{Task: fmt.Sprint("doomed ", i)})
	}
	doomed := r.all(owner)
	file, err := os.OpenFile(filepath.Join(r.Root, experiments), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	var writer sync.WaitGroup
	for round, note := range doomed {
		writer.Go(func() {
			for i := range appended / len(doomed) {
				_, _ = fmt.Fprintf(file, `{"id": "exp_%d_%d", "task": "theirs"}`+"\n", round, i)
			}
		})
		sdktest.Must(r.Rig, api.Forget, owner, api.IDInput{ID: note.ID})
	}
	writer.Wait()
	sdktest.NoError(t, file.Close())
	sdktest.Lacks(t, r.Stored(""), "doomed")
	sdktest.Equal(t, []int{len(r.all(owner)), strings.Count(r.Stored(experiments), "theirs")}, []int{appended, appended})
}

// This id's key in the index has the same 32 bits as the word 209407.
func TestAHashCollisionHidesNoNote(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Write(experiments, `{"id": "exp_33f54f25dc7b", "task": "migrate the walrus table", "outcome": "success"}`+"\n")
	r.log(api.LogInput{Task: "look at order 209407"})
	sdktest.Holds(t, tasks(r.all(owner)), "walrus")
}

func TestTheLedgerKeepsNoHashOfAnErasedLine(t *testing.T) {
	t.Parallel()
	const line = `{"task": "the safe opens with 4821", "outcome": "success"}` + "\n"
	here, there, remote := newRig(t), newRig(t), bareRepository(t)
	exchange := func(machines ...rig) {
		for _, machine := range machines {
			sdktest.Must(machine.Rig, api.Sync, owner, api.SyncInput{Remote: remote})
		}
	}
	here.Write(experiments, line)
	id := here.all(owner)[0].ID
	exchange(here, there)
	sdktest.Must(here.Rig, api.Share, owner, api.IDInput{ID: id})
	sdktest.Must(here.Rig, api.Forget, owner, api.IDInput{ID: id})
	exchange(here, there, here)
	sdktest.Lacks(t, here.Stored(""), id)
	sdktest.Equal(t, len(there.all(owner)), 0)

	here.Write(experiments, line)
	sdktest.Equal(t, len(here.all(owner)), 0)
	exchange(here)
	sdktest.Lacks(t, here.Stored("")+tip(remote), "safe opens")
}
