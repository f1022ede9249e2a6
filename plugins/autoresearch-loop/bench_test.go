package loop

import (
	"context"
	"testing"
	"time"

	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/metric"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// elsewhere is a runner whose commands take a fixed time on some other machine.
type elsewhere time.Duration

func (e elsewhere) Run(context.Context, run.Command) (sdk.Receipt, error) {
	return sdk.Receipt{Duration: time.Duration(e)}, nil
}

func TestWallTimeIsWhatTheRunnerMeasured(t *testing.T) {
	d := drive{service: &service{runner: elsewhere(1234567 * time.Microsecond)}, record: &record{}}
	d.Metric = metric.WallTime
	verified, err := d.verifyOnce(t.Context())
	sdktest.NoError(t, err)
	millis, err := d.value(verified)
	sdktest.NoError(t, err)
	sdktest.Equal(t, millis, 1234.567)
}
