//go:build unix

package heartbeat

import (
	"io/fs"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ganglion/internal/hosttest"
	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/heartbeat/api"
)

// month ticks every half hour for thirty days, with days 12 to 14 offline, and a job that kills the plugin on days 5 and 20.
func month(t *testing.T, first time.Time, change string) {
	r := newRig(t, `"jobs": [
		{"name": "spring", "schedule": "daily 02:30", "command": "true"},
		{"name": "autumn", "schedule": "每天 1:30", "command": "true"},
		{"name": "fatal", "schedule": "daily 12:00", "command": "if rm crash; then kill -9 $PPID; fi"}]`)
	runs := map[string][]string{}
	back := first.AddDate(0, 0, 15)
	for now := first; now.Before(first.AddDate(0, 0, 30)); now = now.Add(30 * time.Minute) {
		if !now.Before(first.AddDate(0, 0, 12)) && now.Before(back) {
			continue
		}
		if now.Equal(back) {
			r = r.restart()
		}
		if now.Equal(first.AddDate(0, 0, 5)) || now.Equal(first.AddDate(0, 0, 20)) {
			r.Write("workspace/crash", "")
		}
		ticked, _ := api.Tick.Call(t.Context(), r, r.owner, api.TickInput{At: api.At{Now: now.Format(time.RFC3339)}})
		hosttest.Equal(t, ticked.ModelCalls, 0)
		for _, ran := range ticked.Ran {
			name := ran.Job + " " + string(ran.Status)
			runs[name] = append(runs[name], now.Format("01-02 15:04 MST"))
		}
	}
	// What each should have done, worked out from the calendar alone.
	daily := func(clock string, except map[string]string) (times []string) {
		for day := range 30 {
			if day == 15 {
				times = append(times, back.Format("01-02 15:04"))
			}
			if date := first.AddDate(0, 0, day).Format("01-02"); day < 12 || day >= 15 {
				if times = append(times, date+" "+clock); except[date] != "" {
					times[len(times)-1] = date + " " + except[date]
				}
			}
		}
		return times
	}
	clocks := func(name string) (times []string) {
		for _, at := range runs[name] {
			times = append(times, at[:len("01-02 15:04")])
		}
		return times
	}
	date := func(day int) string { return first.AddDate(0, 0, day).Format("01-02") }
	hosttest.Equal(t, clocks("spring done"), daily("02:30", map[string]string{"03-08": "03:00"}))
	hosttest.Equal(t, clocks("autumn done"), daily("01:30", nil))
	hosttest.Equal(t, clocks("standup done"), daily("20:00", nil))
	hosttest.Equal(t, clocks("fatal done"), daily("12:00", map[string]string{date(5): "12:30", date(20): "12:30"}))
	hosttest.Equal(t, len(runs["fatal failed"]), 2)
	hosttest.Equal(t, slices.Contains(runs["autumn done"], change), true)
	before, after := first.AddDate(0, 0, 12).Sub(first), first.AddDate(0, 0, 30).Sub(back)
	for name, every := range map[string]time.Duration{"learning done": 30 * time.Minute, "memory done": 4 * time.Hour, "improvements done": 8 * time.Hour} {
		lostToCrashes := map[string]int{"learning done": 2}[name] // The others make up for a lost tick at the next.
		hosttest.Equal(t, len(runs[name]), int((before+every-1)/every+(after+every-1)/every)-lostToCrashes)
	}
	hosttest.Equal(t, len(runs["weekly done"]), 5)

	var size int64
	_ = filepath.WalkDir(filepath.Join(r.Root, "ganglion"), func(_ string, entry fs.DirEntry, _ error) error {
		info, _ := entry.Info()
		size += info.Size()
		return nil
	})
	if t.Logf("the state takes %d KB", size>>10); size > 5<<20 {
		t.Error("that is over 5 MB")
	}
	hosttest.Equal(t, r.Sent(), nil)
}

func TestThirtyDays(t *testing.T) {
	t.Parallel()
	newYork, _ := time.LoadLocation("America/New_York")
	t.Run("spring", func(t *testing.T) { month(t, time.Date(2026, 3, 1, 0, 0, 0, 0, newYork), "03-08 01:30 EST") })
	t.Run("autumn", func(t *testing.T) { month(t, time.Date(2026, 10, 25, 0, 0, 0, 0, newYork), "11-01 01:30 EDT") })
}

func TestLogsAreBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	for i := range 40 {
		_ = durable.AppendBounded(path, maxLogBytes, slices.Repeat([]event{{Command: "make", DurationMS: int64(i)}}, 1000)...)
	}
	events, _ := durable.ReadLines[event](path)
	if size := search.Stat(path).Size; size > maxLogBytes || events[len(events)-1].DurationMS != 39 {
		t.Errorf("%d bytes", size)
	}
}
