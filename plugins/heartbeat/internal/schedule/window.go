package schedule

import (
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Window is a part of each day. The zero value is none of it.
type Window struct {
	from, to int // Minutes since midnight.
}

// ParseWindow reads "23:00-08:00".
func ParseWindow(text string) (Window, error) {
	if text == "" {
		return Window{}, nil
	}
	times := when.Clocks(words.Fold(text))
	if len(times) != 2 || max(times[0].Hour, times[1].Hour) > 23 || max(times[0].Minute, times[1].Minute) > 59 {
		return Window{}, sdk.Fail(sdk.InvalidConfig,
			lang.T("quiet_hours cannot be %q", "quiet_hours 不能是 %q", text),
			lang.T("Write it like 23:00-08:00.", "请写成 23:00-08:00 的形式。"))
	}
	return Window{from: 60*times[0].Hour + times[0].Minute, to: 60*times[1].Hour + times[1].Minute}, nil
}

// Holds goes by the clock in t's own zone.
func (w Window) Holds(t time.Time) bool {
	sinceStart := func(minute int) int { return (minute - w.from + dayMinutes) % dayMinutes }
	return sinceStart(60*t.Hour()+t.Minute()) < sinceStart(w.to)
}
