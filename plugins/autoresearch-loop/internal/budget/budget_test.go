package budget

import (
	"testing"
	"testing/synctest"
	"time"

	"ganglion/sdk/sdktest"
)

func TestTheClockStandsStillOnlyWhileEveryJobIsQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		clock := NewClock(time.Minute)
		firstStarts, firstEnds := clock.Queue()
		_, secondEnds := clock.Queue()
		time.Sleep(time.Hour)
		firstStarts()
		time.Sleep(time.Minute)
		firstEnds()
		time.Sleep(time.Hour)
		secondEnds()
		time.Sleep(time.Minute)
		sdktest.Equal(t, clock.Worked(), 3*time.Minute)
	})
}
