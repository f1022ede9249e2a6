//go:build unix

package heartbeat

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk/sdktest"
)

// dirInMemory is t.TempDir, but in memory where the system has such a folder. A month is thousands of writes,
// and on a disk most of its time goes to waiting for them. Its crashes kill a process, which needs no disk to test.
func dirInMemory(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "heartbeat")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// month ticks every half hour for thirty days, with days 12 to 14 offline, and a job that kills the plugin on days 5 and 20.
func month(t *testing.T, first time.Time, change string) {
	t.Parallel()
	r := open(t, dirInMemory(t), `"jobs": [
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
		sdktest.Equal(t, ticked.ModelCalls, 0)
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
				times = append(times, date+" "+clock)
				if except[date] != "" {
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
	sdktest.Equal(t, clocks("spring done"), daily("02:30", map[string]string{"03-08": "03:00"}))
	sdktest.Equal(t, clocks("autumn done"), daily("01:30", nil))
	sdktest.Equal(t, clocks("standup done"), daily("20:00", nil))
	sdktest.Equal(t, clocks("fatal done"), daily("12:00", map[string]string{date(5): "12:30", date(20): "12:30"}))
	sdktest.Equal(t, len(runs["fatal failed"]), 2)
	sdktest.Equal(t, slices.Contains(runs["autumn done"], change), true)
	before := first.AddDate(0, 0, 12).Sub(first)
	after := first.AddDate(0, 0, 30).Sub(back)
	intervals := map[string]time.Duration{"learning done": 30 * time.Minute, "memory done": 4 * time.Hour, "improvements done": 8 * time.Hour}
	for name, every := range intervals {
		lostToCrashes := map[string]int{"learning done": 2}[name] // The others make up for a lost tick at the next.
		sdktest.Equal(t, len(runs[name]), int((before+every-1)/every+(after+every-1)/every)-lostToCrashes)
	}
	sdktest.Equal(t, len(runs["weekly done"]), 5)

	var size int64
	_ = filepath.WalkDir(filepath.Join(r.Root, "ganglion"), func(_ string, entry fs.DirEntry, _ error) error {
		info, _ := entry.Info()
		size += info.Size()
		return nil
	})
	t.Logf("the state takes %d KB", size>>10)
	if size > 5<<20 {
		t.Error("that is over 5 MB")
	}
	sdktest.Equal(t, r.Sent(), nil)
}

func TestThirtyDays(t *testing.T) {
	t.Parallel()
	newYork, _ := time.LoadLocation("America/New_York")
	t.Run("spring", func(t *testing.T) { month(t, time.Date(2026, 3, 1, 0, 0, 0, 0, newYork), "03-08 01:30 EST") })
	t.Run("autumn", func(t *testing.T) { month(t, time.Date(2026, 10, 25, 0, 0, 0, 0, newYork), "11-01 01:30 EDT") })
}
