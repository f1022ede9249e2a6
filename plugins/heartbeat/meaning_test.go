//go:build unix

package heartbeat

import (
	"path/filepath"
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestSkillsAreFoundByMeaning(t *testing.T) {
	t.Parallel()
	endpoint := vectortest.New(t, []string{"forecast", "下雨"})
	r := &rig{Rig: sdktest.New(t, "{"+endpoint.Host()+"}"), owner: sdktest.Owner}
	r.owner.Workspace = filepath.Join(r.Root, "workspace")
	r.skill("sky", "Gives the forecast", "")
	r.skill("wiki", "Edits pages", "")
	similar := func() []api.Skill {
		return sdktest.Must(r.Rig, api.SimilarSkills, r.owner, api.SimilarInput{Text: "明天下雨吗"}).Results
	}
	sdktest.Equal(t, len(similar()), 0)
	sdktest.Must(r.Rig, vectortest.CatchUp, r.owner, sdk.None{})
	sdktest.Holds(t, similar(), "sky")
	sdktest.Lacks(t, similar(), "wiki")
	r.skill("sky", "Draws star charts", "")
	sdktest.Equal(t, len(similar()), 0)
}
