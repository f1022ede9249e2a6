package memory

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func (r rig) cleanup(daysAhead int, dryRun bool) []int {
	r.T.Helper()
	done := sdktest.Must(r.Rig, api.Cleanup, owner, api.CleanupInput{Now: time.Now().AddDate(0, 0, daysAhead).Format(time.RFC3339), DryRun: dryRun})
	return []int{done.Promoted, done.Demoted, done.Merged, done.Dormant, done.Archived}
}

func TestTheLifeOfAMemory(t *testing.T) {
	r := newRig(t)
	faint, plain := r.save("lunch was noodles", api.SaveInput{Emotion: new(0.1)}), r.save("the printer is by the kitchen")
	vital, useful := r.save("the boiler valve turns left", api.SaveInput{Important: true, Emotion: new(0.0)}), r.save("the gate opens inward")
	r.Write(memoryDir+"/daily/2020-01-01.md", "- typed by hand\n")
	r.importLines(`{"id": "a", "text": "Twice told"}`, `{"id": "b", "text": "twice told."}`)
	for range 3 {
		r.search(owner, "gate opens")
	}
	before := r.Stored(memoryDir + "/daily")
	sdktest.Equal(t, r.cleanup(1, true), []int{1, 0, 1, 0, 0})
	sdktest.Equal(t, r.Stored(memoryDir+"/daily"), before)
	sdktest.Equal(t, r.cleanup(1, false), []int{1, 0, 1, 0, 0})
	sdktest.Equal(t, r.get(useful).Tier, api.Hot)
	sdktest.Equal(t, r.cleanup(29, false), []int{0, 0, 0, 0, 0})
	sdktest.Equal(t, r.cleanup(31, false), []int{0, 1, 0, 1, 0})
	sdktest.Equal(t, r.get(faint).Status, api.Dormant)
	sdktest.Equal(t, r.cleanup(91, false), []int{0, 0, 0, 0, 4})
	sdktest.Equal(t, r.cleanup(9100, false), []int{0, 0, 0, 0, 0})
	sdktest.Equal(t, []api.Tier{r.get(plain).Tier, r.get(vital).Tier}, []api.Tier{api.Cold, api.Hot})
	sdktest.Equal(t, r.stats().Total, 6)
	sdktest.Equal(t, r.Stored(memoryDir+"/daily"), "- typed by hand\n")

	sdktest.Equal(t, r.search(owner, "noodles"), []string{"lunch was noodles"})
	sdktest.Equal(t, r.get(faint).Tier, api.Warm)
	sdktest.Equal(t, r.get(faint).Status, api.Active)
}

func TestTheHotTierIsSmallAndRanksFirst(t *testing.T) {
	r := newRig(t)
	r.save("blue deploy window", api.SaveInput{Important: true})
	r.save("green deploy window")
	sdktest.Equal(t, r.search(owner, "deploy window")[0], "blue deploy window")
	for i := range 120 {
		r.save(fmt.Sprint("rule ", i), api.SaveInput{Important: true, Type: []api.Type{api.Self, api.Procedural, api.Semantic}[i%3]})
	}
	for range 2 {
		if lines := strings.Count(r.Stored(memoryDir+"/longterm"), "\n"); lines > 100 || lines < 85 {
			t.Errorf("the hot tier has %d lines", lines)
		}
		r.cleanup(1, false)
	}
	sdktest.Equal(t, len(sdktest.Must(r.Rig, api.Longterm, owner, api.LongtermInput{Category: api.Skills}).Results), 40)
}

func TestHistoryAndUndo(t *testing.T) {
	r := newRig(t)
	id := r.save("会议室在三楼")
	sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: id}, Text: "会议室在五楼"})
	sdktest.Must(r.Rig, api.Archive, owner, api.IDInput{ID: id})
	var actions []string
	for _, event := range sdktest.Must(r.Rig, api.History, owner, api.HistoryInput{ID: id}).Events {
		actions = append(actions, event.Action+event.Before)
		sdktest.Equal(t, event.Origin, "chat")
		sdktest.Equal(t, event.Session, owner.Session)
		sdktest.Equal(t, event.Time.IsZero(), false)
	}
	sdktest.Equal(t, actions, []string{"save", "correct会议室在三楼", "archive"})
	undone := sdktest.Must(r.Rig, api.Undo, owner, api.UndoInput{})
	sdktest.Equal(t, undone.Text, "会议室在三楼")
	sdktest.Equal(t, undone.Tier, api.Warm)

	r.save("会议室在八楼")
	sdktest.Equal(t, texts(sdktest.Must(r.Rig, api.Undo, owner, api.UndoInput{}).Restored), []string{"会议室在三楼"})
	sdktest.Equal(t, r.current(), []string{"会议室在三楼"})
	r.save("会议室在九楼")
	sdktest.Must(r.Rig, api.Undo, owner, api.UndoInput{ID: id})
	sdktest.Equal(t, r.current(), []string{"会议室在三楼", "会议室在九楼"})
	sdktest.Refused(r.Rig, sdk.NotFound, api.Undo, stranger, api.UndoInput{ID: id})
}

func TestListings(t *testing.T) {
	r := newRig(t)
	r.importLines(fmt.Sprintf(`{"text": "three days ago", "time": %q, "tags": ["Ops"]}`, time.Now().AddDate(0, 0, -3).Format(time.RFC3339)),
		`{"text": "long ago", "time": "2020-01-01"}`)
	r.save("made today", api.SaveInput{Tags: []string{"ops，#deploy"}})
	sdktest.Equal(t, texts(sdktest.Must(r.Rig, api.Today, owner, api.ListInput{}).Results), []string{"made today"})
	sdktest.Equal(t, texts(sdktest.Must(r.Rig, api.Recent, owner, api.RecentInput{}).Results), []string{"made today", "three days ago"})
	sdktest.Equal(t, texts(sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Tag: "ops"}).Results), []string{"made today", "three days ago"})
	sdktest.Equal(t, texts(sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Tag: "ops", Query: "ago"}).Results), []string{"three days ago"})
	r.Say(owner, "Remember that I prefer tabs")
	r.Say(owner, "My preference is metric units")
	sdktest.Equal(t, len(sdktest.Must(r.Rig, api.ListPreferences, owner, api.ListInput{}).Results), 2)
}
