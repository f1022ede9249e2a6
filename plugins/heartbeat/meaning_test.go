//go:build unix

package heartbeat

import (
	"path/filepath"
	"testing"

	"ganglion/internal/hosttest"
	"ganglion/internal/meaning/meaningtest"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
)

func TestSkillsAreFoundByMeaning(t *testing.T) {
	endpoint := meaningtest.New(t, []string{"forecast", "下雨"})
	r := &rig{Rig: hosttest.New(t, "{"+endpoint.Host()+"}"), owner: hosttest.Owner}
	r.owner.Workspace = filepath.Join(r.Root, "workspace")
	r.skill("sky", "Gives the forecast", "")
	r.skill("wiki", "Edits pages", "")
	similar := func() []api.Skill {
		return hosttest.Must(r.Rig, api.SimilarSkills, r.owner, api.SimilarInput{Text: "明天下雨吗"}).Results
	}
	hosttest.Equal(t, len(similar()), 0)
	hosttest.Must(r.Rig, meaningtest.CatchUp, r.owner, sdk.None{})
	hosttest.Holds(t, similar(), "sky")
	hosttest.Lacks(t, similar(), "wiki")
	r.skill("sky", "Draws star charts", "")
	hosttest.Equal(t, len(similar()), 0)
}
