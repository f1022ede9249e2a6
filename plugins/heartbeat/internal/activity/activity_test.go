package activity

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/erasure"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

var now = time.Date(2026, 5, 2, 10, 0, 0, 0, time.UTC)

func newRecorder(root string) *Recorder {
	return &Recorder{Folder: folder.Folder(filepath.Join(root, "heartbeat")), Keys: digest.Open(root)}
}

func TestLogsAreBounded(t *testing.T) {
	r := newRecorder(t.TempDir())
	for i := range 40 {
		r.Count(now, func(f *api.Figures) { f.Commands += 1000 })
		for range 1000 {
			r.addEvent(Event{Time: now, Command: "make", DurationMS: int64(i)})
		}
		sdktest.NoError(t, r.Flush(t.Context()))
	}
	events, err := r.Events(LastDays(1, now))
	sdktest.NoError(t, err)
	info, err := os.Stat(r.Folder.Events())
	sdktest.NoError(t, err)
	if info.Size() > folder.MaxLogBytes || events[len(events)-1].DurationMS != 39 {
		t.Errorf("%d bytes", info.Size())
	}
}

func TestAMessageThatAsksNothingIsCountedWithNoFile(t *testing.T) {
	root := t.TempDir()
	r := newRecorder(root)
	const private = ""
	for _, text := range []string{"记住：会议室在三楼", "你记错了，是周三", private} {
		sdktest.NoError(t, r.Message(t.Context(), sdktest.Owner, now, text))
		sdktest.NoError(t, r.Message(t.Context(), sdktest.OwnerInGroup, now, text))
	}
	files, err := os.ReadDir(root)
	sdktest.NoError(t, err)
	sdktest.Equal(t, len(files), 0)

	tallies, err := r.Tallies(t.Context())
	sdktest.NoError(t, err)
	figures := tallies.Sum(LastDays(1, now))
	sdktest.Equal(t, figures.Turns, 3)
	sdktest.Equal(t, figures.Corrections, 1)
}

func TestAQuestionIsQuotedWithoutSecretsUntilItIsForgotten(t *testing.T) {
	r := newRecorder(t.TempDir())
	for _, text := range []string{
		"Why does password=hunter22x fail on the harbour server?",
		"why does password = hunter22x fail, on the harbour server",
	} {
		sdktest.NoError(t, r.Message(t.Context(), sdktest.Owner, now, text))
	}
	sdktest.NoError(t, r.Flush(t.Context()))
	asked, err := r.Events(LastDays(1, now))
	sdktest.NoError(t, err)
	sdktest.Equal(t, asked[0].Question, asked[1].Question)
	sdktest.Holds(t, r.Quote(asked[0].Question), "harbour")
	sdktest.Lacks(t, r.Quote(asked[0].Question), "hunter22x")

	sdktest.NoError(t, r.Forget(t.Context(), erasure.All(sdk.Erasure{Texts: []string{"the harbour server"}})))
	sdktest.Equal(t, r.Quote(asked[0].Question), "")
}
