//go:build unix

package loop

import (
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

func TestARunGoesOnWhenItsMirrorCannotBeWritten(t *testing.T) {
	p := newProject(t, `{}`)
	p.Write("tmp", "a file where the mirror's folder should be")
	run := p.run(api.StartInput{}, cost(90))
	sdktest.Equal(t, verdicts(run), "keep:better")
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Status, p.user, api.Which{}).Status, api.Completed)
}
