package measure

import (
	"context"
	"testing"
	"time"

	"ganglion/kit/check/metric"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// elsewhere is a runner whose commands take a fixed time on some other machine.
type elsewhere time.Duration

func (e elsewhere) Run(context.Context, run.Command) (sdk.Receipt, error) {
	return sdk.Receipt{Duration: time.Duration(e)}, nil
}

func TestWallTimeIsWhatTheRunnerMeasured(t *testing.T) {
	r := &record.Record{Run: api.Run{Metric: metric.WallTime}}
	bench := NewBench(Machine{Runner: elsewhere(1234567 * time.Microsecond)}, r)
	verified, err := bench.verifyAsItIs(t.Context())
	sdktest.NoError(t, err)
	millis, err := NewMeter(bench).value(verified)
	sdktest.NoError(t, err)
	sdktest.Equal(t, millis, 1234.567)
}
