package notes

import (
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestNotesAreFoundByMeaning(t *testing.T) {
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
	lacks(t, endpoint.Sent(), "hunter2abc")
	equal(t, ids(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "fetch packages"})), []string{"mine"})
	near, literal := sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: "packages"}), sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: "the logs"})
	equal(t, []any{ids(near), near.ByMeaning, ids(literal), literal.ByMeaning}, []any{[]string{"mine"}, true, []string{"far"}, false})

	before := r.Stored("ganglion/notes/.vectors")
	sdktest.Must(r.Rig, api.Forget, owner, api.IDInput{ID: "mine"})
	equal(t, r.Stored("ganglion/notes/.vectors") != before, true)
	endpoint.Sent()
	embed()
	lacks(t, endpoint.Sent(), "安装依赖")
	equal(t, ids(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "fetch packages"})), []string{})
}
