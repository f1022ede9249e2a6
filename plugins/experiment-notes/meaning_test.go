package notes

import (
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestNotesAreFoundByMeaning(t *testing.T) {
	t.Parallel()
	endpoint := vectortest.New(t, []string{"依赖", "packages"})
	r := rig{sdktest.New(t, "{"+endpoint.Host()+"}")}
	r.Write(experiments, `{"id": "mine", "task": "安装依赖", "attempt": {"command": "install --password=hunter2abc"}}
{"id": "theirs", "task": "更新依赖", "agent": "other"}
{"id": "far", "task": "rotate the logs"}
`)
	embed := func() { sdktest.Must(r.Rig, vectortest.CatchUp, owner, sdk.None{}) }
	ids := func(found api.Notes) (all []string) {
		for _, note := range found.Results {
			all = append(all, note.ID)
		}
		return all
	}
	embed()
	sdktest.Lacks(t, endpoint.Sent(), "hunter2abc")
	sdktest.Equal(t, ids(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "fetch packages"})), []string{"mine"})
	near := sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: "packages"})
	sdktest.Equal(t, ids(near), []string{"mine"})
	sdktest.Equal(t, near.ByMeaning, true)
	literal := sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: "the logs"})
	sdktest.Equal(t, ids(literal), []string{"far"})
	sdktest.Equal(t, literal.ByMeaning, false)

	before := r.Stored("ganglion/notes/.vectors")
	sdktest.Must(r.Rig, api.Forget, owner, api.IDInput{ID: "mine"})
	sdktest.Equal(t, r.Stored("ganglion/notes/.vectors") != before, true)
	endpoint.Sent()
	embed()
	sdktest.Lacks(t, endpoint.Sent(), "安装依赖")
	sdktest.Equal(t, ids(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "fetch packages"})), nil)
}
