package measure

import (
	"testing"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func took(duration time.Duration) check.Result {
	return check.Result{Receipt: sdk.Receipt{Duration: duration}}
}

func TestWallTimeIsWhatTheRunnerMeasured(t *testing.T) {
	bench := NewBench(Machine{}, &record.Record{Run: api.Run{Metric: metric.WallTime}}, Round{})
	millis, err := NewMeter(bench).value(took(1234567 * time.Microsecond))
	sdktest.NoError(t, err)
	sdktest.Equal(t, millis, 1234.567)
}

func TestANightFollowsFromTheBaselinesLength(t *testing.T) {
	r := &record.Record{Unset: record.Unset{MaxIterations: true, Plateau: true, Timeout: true}}
	r.Settings = api.Settings{MaxIterations: 50, Plateau: 15, MaxMinutes: 720}
	bench := NewBench(Machine{}, r, Round{})
	sdktest.Equal(t, bench.timeout(), 3*time.Hour)

	bench.longest = 326 * time.Second
	bench.verifyRuns = 5
	meter := NewMeter(bench)
	meter.followLengthOf(took(bench.longest))
	meter.shareOutBudget()
	meter.settleOutlook()
	sdktest.Equal(t, r.Settings, api.Settings{MaxIterations: 132, Plateau: 132, MaxMinutes: 720, Timeout: 712})
	sdktest.Equal(t, *r.Outlook, api.Outlook{Runs: 132, Ideas: 68, Screens: true})
}
