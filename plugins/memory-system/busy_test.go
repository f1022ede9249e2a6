package memory

import (
	"fmt"
	"testing"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/sdktest"
)

func (r rig) holdStore() (release func()) {
	r.T.Helper()
	release, err := durable.Lock(r.T.Context(), r.path(".lock"))
	if err != nil {
		r.T.Fatal(err)
	}
	return release
}

func TestARequestThatCannotBeDoneSaysSo(t *testing.T) {
	for request, told := range map[string]string{"记住 我对芒果过敏": "没有完成", "Forget my locker is 318": "not done",
		"记住 周五发版，然后帮我写个清单": "Tell them so"} {
		t.Run(request, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.save("my locker is 318")
			release := r.holdStore()
			said := r.Say(owner, request)
			release()
			holds(t, said.Reply+said.Context, told)
			if said.Handled {
				holds(t, r.Say(owner, "Write me a haiku").Context, "not")
			}
			sdktest.Equal(t, r.current(), []string{"my locker is 318"})
		})
	}
}

func TestASummaryWaitsForABusyStore(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.save("Anything")
	r.Say(owner, "This week I am rebuilding the payment gateway")
	release := r.holdStore()
	r.endSession("new")
	release()
	r.Say(owner, "Write me a haiku about rain")
	holds(t, r.search(owner, "payment gateway"), "rebuilding")
}

func TestRememberGetsInDuringAnImport(t *testing.T) {
	r := newRig(t)
	var lines string
	for i := range 1200 {
		lines += fmt.Sprintf(`{"text": "imported fact %d", "time": "20%02d-%02d-%02dT10:00:00Z"}`+"\n", i, 10+i%10, 1+i/10%12, 1+i/120)
	}
	file, ended := r.Write("many.jsonl", lines), make(chan error)
	go func() {
		_, err := api.Import.Call(t.Context(), r, owner, api.ImportInput{File: file})
		ended <- err
	}()
	sdktest.Eventually(t, "the import to begin", func() bool { return r.Stored(memoryDir+"/daily") != "" })
	r.save("said meanwhile")
	// The last day is written last, after 150 turns.
	lacks(t, r.Stored(memoryDir+"/daily/2019-12-10.md"), "imported")
	sdktest.NoError(t, <-ended)
	holds(t, r.Stored(memoryDir+"/daily/2019-12-10.md"), "imported")
}
