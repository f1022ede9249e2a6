package memory

import (
	"fmt"
	"testing"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/sdktest"
)

const inUTC = `{"host": {"time_zone": "UTC"}}`

func TestASearchRanksTheDayThatItNamesFirst(t *testing.T) {
	r := rig{sdktest.New(t, inUTC)}
	var lines []string
	for daysAgo, dish := range []string{"rice", "soup", "noodles", "dumplings", "salad"} {
		day := time.Now().UTC().AddDate(0, 0, -daysAgo).Format(time.DateOnly)
		lines = append(lines, fmt.Sprintf(`{"text": "午饭 lunch: %s", "time": "%s 00:00"}`, dish, day))
	}
	r.importLines(lines...)
	holds(t, r.search(owner, "大前天 午饭")[0], "dumplings")
	holds(t, r.search(owner, "lunch day before yesterday")[0], "noodles")
	holds(t, r.search(owner, "lunch 4 days ago")[0], "salad")
}

func TestABareWeekdayFindsNothingByTheDayAlone(t *testing.T) {
	r := rig{sdktest.New(t, inUTC)}
	r.save("the cat is called Miso")
	sdktest.Equal(t, len(r.search(owner, "standup "+time.Now().UTC().Weekday().String())), 0)
}

func TestAMemoryGainsItsDayWithNoOtherPlugin(t *testing.T) {
	r := newRig(t)
	id := r.save("2031年5月2日去医院体检")
	sdktest.Equal(t, r.get(id).Tags, []string{"date:2031-05-02"})
	corrected := sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: id}, Text: "2031年5月9日去医院体检"})
	sdktest.Equal(t, corrected.Tags, []string{"date:2031-05-09"})
	lacks(t, r.get(r.save("the post is at https://example.com/2031/05/02/a")).Tags, api.TagDate)
}
