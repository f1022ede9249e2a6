package memory

import (
	"fmt"
	"slices"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func (r rig) related(caller sdk.Caller, id string) (lines []string) {
	r.T.Helper()
	for _, relative := range sdktest.Must(r.Rig, api.Related, caller, api.RelatedInput{IDInput: api.IDInput{ID: id}}).Results {
		lines = append(lines, fmt.Sprint(relative.Text, " ", relative.Links))
	}
	return lines
}

func TestMemoriesLinkByNameThingTagAndSupersession(t *testing.T) {
	r := newRig(t)
	lunch := r.save("Every Monday I have lunch with Priya near the harbour", api.SaveInput{Tags: []string{"work"}})
	r.save("I lent my tent to Priya")
	r.save("The ferries leave from the old harbours")
	r.save("Expenses are due on the 25th", api.SaveInput{Tags: []string{"Work"}})
	r.save("The bins go out every Monday")
	sdktest.Equal(t, r.related(owner, lunch), []string{"I lent my tent to Priya [{name Priya}]",
		"Expenses are due on the 25th [{tag work}]", "The ferries leave from the old harbours [{thing harbours}]"})

	doctor := r.save("每周三下午去找张医生复诊")
	r.save("张医生的诊室在四楼")
	r.save("每周三下午要倒垃圾")
	sdktest.Equal(t, r.related(owner, doctor), []string{"张医生的诊室在四楼 [{name 张医生}]"})

	old, current := r.save("我住在杭州"), r.save("我住在成都")
	sdktest.Equal(t, r.related(owner, current), []string{"我住在杭州 [{supersedes }]"})
	sdktest.Equal(t, r.related(owner, old), []string{"我住在成都 [{superseded_by }]"})

	network := sdktest.Must(r.Rig, api.Graph, owner, api.GraphInput{ID: lunch})
	sdktest.Equal(t, []int{len(network.Nodes), len(network.Edges)}, []int{4, 3})
}

func TestNoLinkShowsWhatTheCallerMayNotSee(t *testing.T) {
	r := newRig(t)
	shared := r.save("Priya's desk line is 13800001111", api.SaveInput{Privacy: api.P2})
	r.save("The night desk answers on 13800001111", api.SaveInput{Privacy: api.P2})
	private := r.save("I owe Priya an apology")
	r.save("I keep a spare key for Priya", api.SaveInput{Privacy: api.P0})
	inGroup := r.related(sdktest.GuestInGroup, shared)
	sdktest.Equal(t, len(inGroup), 1)
	lacks(t, inGroup, "1111")
	holds(t, r.related(owner, shared), "apology")
	lacks(t, r.related(owner, shared), "spare key")
	lacks(t, sdktest.Must(r.Rig, api.Graph, stranger, api.GraphInput{}), "Priya")
	_, err := api.Related.Call(t.Context(), r, stranger, api.RelatedInput{IDInput: api.IDInput{ID: private}})
	sdktest.Equal(t, sdk.HasCode(err, sdk.NotFound), true)
}

func TestBrowseFiltersPagesAndExplains(t *testing.T) {
	r := newRig(t)
	for i := range 5 {
		r.save(fmt.Sprintf("Shelf %c holds the invoices", 'V'+i))
	}
	r.save("Scan invoices before filing", api.SaveInput{Type: api.Procedural})
	r.save("The invoice safe opens with the brass key", api.SaveInput{Privacy: api.P0})
	browse := func(in api.BrowseInput) api.Page { return sdktest.Must(r.Rig, api.Browse, owner, in) }
	last := browse(api.BrowseInput{Limit: 4, Offset: 4})
	sdktest.Equal(t, []int{last.Total, len(last.Results)}, []int{6, 2})
	sdktest.Equal(t, browse(api.BrowseInput{Type: api.Procedural}).Total, 1)
	sdktest.Equal(t, browse(api.BrowseInput{Tier: api.Cold}).Total, 0)
	lacks(t, browse(api.BrowseInput{Query: "brass key"}), "brass")
	holds(t, browse(api.BrowseInput{Privacy: api.P0}).Results[0].Text, "brass")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Browse, stranger, api.BrowseInput{Privacy: api.P0}).Total, 0)
	sdktest.Equal(t, browse(api.BrowseInput{Query: "scanning an invoice"}).Results[0].Why.Words,
		[]api.Word{{Text: "Scan", Memories: 1}, {Text: "invoices", Memories: 6}})
}

func TestASearchFollowsOneLinkToTheRestOfItsQuestion(t *testing.T) {
	for section, follows := range map[string]bool{"": true, `{"memory-system": {"follow_links": false}}`: false} {
		r := rig{sdktest.New(t, section)}
		for _, text := range []string{"Okafor can be paged at night", "My surgeon is Okafor", "Reyes can be paged at noon",
			"Lindqvist can be paged at dawn", "Tanaka can be paged at dusk"} {
			r.save(text)
		}
		sdktest.Equal(t, slices.Contains(r.search(owner, "How can my surgeon be paged?")[:2], "Okafor can be paged at night"), follows)
	}
}
