package memory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const memoryDir = "ganglion/agents/main/memory"

var (
	owner    = sdktest.Owner
	stranger = sdktest.Stranger

	holds = sdktest.Holds
	lacks = sdktest.Lacks
)

func TestMain(m *testing.M) {
	sdktest.Register(New())
	os.Exit(m.Run())
}

// rig adds the plugin's everyday calls to a host.
type rig struct{ *sdktest.Rig }

func newRig(t testing.TB) rig { return rig{sdktest.New(t, "")} }

func (r rig) save(text string, options ...api.SaveInput) string {
	r.T.Helper()
	in := append(options, api.SaveInput{})[0]
	in.Text = text
	return sdktest.Must(r.Rig, api.Save, owner, in).ID
}

func texts(memories []api.Memory) (all []string) {
	for _, memory := range memories {
		all = append(all, memory.Text)
	}
	return all
}

func (r rig) search(caller sdk.Caller, query string) []string {
	r.T.Helper()
	return texts(sdktest.Must(r.Rig, api.Search, caller, api.SearchInput{Query: query}).Results)
}

func (r rig) stats() api.Statistics { return sdktest.Must(r.Rig, api.Stats, owner, sdk.None{}) }

// current is the owner's memories that are not superseded, sorted.
func (r rig) current() []string {
	r.T.Helper()
	return slices.Sorted(slices.Values(texts(sdktest.Must(r.Rig, api.Recent, owner, api.RecentInput{Days: 36500}).Results)))
}

func (r rig) get(id string) api.Memory {
	r.T.Helper()
	return sdktest.Must(r.Rig, api.History, owner, api.HistoryInput{ID: id}).Versions[0]
}

func (r rig) importLines(lines ...string) api.Imported {
	r.T.Helper()
	return sdktest.Must(r.Rig, api.Import, owner, api.ImportInput{File: r.Write("import.jsonl", strings.Join(lines, "\n"))})
}

func (r rig) export(caller sdk.Caller) string {
	r.T.Helper()
	response, err := r.Call(r.T.Context(), sdk.Request{Op: api.Export.Name, Caller: caller, Render: true})
	if err != nil {
		r.T.Fatal(err)
	}
	return response.Text
}

func (r rig) endSession(reason string) {
	sdktest.Must(r.Rig, sdk.Op[sdk.SessionEnd, sdk.None]{Name: "event.session_end"}, sdk.Caller{Session: owner.Session}, sdk.SessionEnd{Reason: reason})
}

func (r rig) path(name string) string { return filepath.Join(r.Root, memoryDir, name) }

func (r rig) inWorkspace() sdk.Caller {
	caller := owner
	caller.Workspace = filepath.Join(r.Root, "workspace")
	return caller
}
