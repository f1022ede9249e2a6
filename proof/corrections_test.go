package proof

import (
	"strings"
	"testing"

	heartbeat "ganglion/plugins/heartbeat/api"
	"ganglion/sdk/sdktest"
)

func TestPersonaAndHeartbeatAgreeOnWhatACorrectionIs(t *testing.T) {
	for message, isCorrection := range map[string]bool{
		"你记错了，是周三":                         true,
		"No, that's wrong, it's Wednesday": true,
		"No problem, Wednesday is fine":    false,
	} {
		t.Run(message, func(t *testing.T) {
			r := sdktest.New(t, "")
			sdktest.Equal(t, strings.Contains(r.Say(sdktest.Owner, message).Context, "The user is correcting you"), isCorrection)
			var figures heartbeat.Figures
			sdktest.Eventually(t, "heartbeat counts the turn", func() bool {
				figures = sdktest.Must(r, heartbeat.MakeReport, sdktest.Owner, heartbeat.ReportInput{}).Figures
				return figures.Turns == 1
			})
			sdktest.Equal(t, figures.Corrections == 1, isCorrection)
		})
	}
}
