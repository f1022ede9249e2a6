package memory

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

var tickOp = sdk.Op[sdk.None, sdk.None]{Name: "event.tick"}

func withEndpoint(t *testing.T) (rig, *vectortest.Endpoint) {
	endpoint := vectortest.New(t, []string{"虾", "shellfish"}, []string{"kitten", "pet"}, []string{"13800138000", "thirteen"},
		[]string{"on call", "emergency"})
	return rig{sdktest.New(t, "{"+endpoint.Host()+"}")}, endpoint
}

func (r rig) embed() sdk.Coverage {
	r.T.Helper()
	return sdktest.Must(r.Rig, vectortest.CatchUp, owner, sdk.None{}).Coverage[0]
}

func (r rig) hasVector(text string) bool {
	hash := sha256.Sum256([]byte(text))
	return strings.Contains(r.Stored(memoryDir+"/.vectors"), string(hash[:16]))
}

func TestATickEmbedsAndMeaningReachesSearchAndTurn(t *testing.T) {
	t.Parallel()
	r, _ := withEndpoint(t)
	r.save("我对虾过敏")
	r.save("the printer is upstairs")
	sdktest.Equal(t, r.search(owner, "shellfish"), nil)
	sdktest.Must(r.Rig, tickOp, owner, sdk.None{})
	sdktest.Eventually(t, "the vectors", func() bool { return slices.Equal(r.search(owner, "shellfish"), []string{"我对虾过敏"}) })
	holds(t, r.Say(owner, "Can I eat shellfish?").Context, "] 我对虾过敏")
	lacks(t, r.Say(owner, "Explain how tides work").Context, "Relevant")
	if why := sdktest.Must(r.Rig, api.Browse, owner, api.BrowseInput{Query: "shellfish"}).Results[0].Why; why.Meaning < recall.QuestionCloseness {
		t.Errorf("%+v", why)
	}
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Browse, owner, api.BrowseInput{Query: "shellfish", Privacy: api.P3}).Total, 0)
	for _, other := range []sdk.Caller{stranger, sdktest.OwnerInGroup, sdktest.GuestInGroup} {
		sdktest.Equal(t, r.search(other, "shellfish"), nil)
		sdktest.Equal(t, r.Say(other, "Can I eat shellfish?").Context, "")
	}
}

func TestP0AndSecretsAreNeverSent(t *testing.T) {
	t.Parallel()
	r, endpoint := withEndpoint(t)
	r.save("my kitten is ill", api.SaveInput{Privacy: api.P0})
	r.save("the router password is hunter2abc", api.SaveInput{Privacy: api.P1})
	r.save("a pet shop opened")
	sdktest.Equal(t, r.embed(), sdk.Coverage{Kind: "memories", Name: "memories", Total: 2, Embedded: 1})
	sdktest.Equal(t, r.search(owner, "ill"), []string{"my kitten is ill"})
	holds(t, r.search(owner, "the router password is hunter2abc"), "router")
	r.Say(owner, "Log in, my password is hunter2abc")
	sent := endpoint.Sent()
	holds(t, sent, "pet shop")
	lacks(t, sent, "kitten")
	lacks(t, sent, "hunter2abc")
}

func TestAMaskedPartDoesNotFindItsMemory(t *testing.T) {
	t.Parallel()
	r, endpoint := withEndpoint(t)
	id := r.save("on call: 13800138000")
	r.embed()
	sdktest.Must(r.Rig, api.Share, owner, api.ShareInput{IDInput: api.IDInput{ID: id}, Privacy: api.P2})
	sdktest.Equal(t, r.search(sdktest.GuestInGroup, "thirteen"), nil)
	endpoint.Sent()
	r.embed()
	lacks(t, endpoint.Sent(), "13800138000")
	sdktest.Equal(t, r.search(sdktest.GuestInGroup, "emergency"), []string{"on call: ***"})
	sdktest.Equal(t, r.search(sdktest.GuestInGroup, "thirteen"), nil)
	sdktest.Equal(t, r.search(sdktest.GuestInGroup, "13800138000"), nil)
}

func TestAVectorGoesWithItsText(t *testing.T) {
	t.Parallel()
	r, endpoint := withEndpoint(t)
	forgotten, corrected, sealed, shared, later := r.save("one kitten"), r.save("two apples"), r.save("three boats"), r.save("four doors"),
		r.save("five eggs")
	r.embed()
	sdktest.Equal(t, r.hasVector("one kitten"), true)
	sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: forgotten})
	sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: corrected}, Text: "two pears"})
	sdktest.Must(r.Rig, api.Share, owner, api.ShareInput{IDInput: api.IDInput{ID: sealed}, Privacy: api.P0})
	sdktest.Must(r.Rig, api.Share, owner, api.ShareInput{IDInput: api.IDInput{ID: shared}, Privacy: api.P4})
	for _, text := range []string{"one kitten", "two apples", "three boats"} {
		sdktest.Equal(t, r.hasVector(text), false)
	}
	endpoint.Sent()
	sdktest.Equal(t, r.embed().Embedded, 3)
	sdktest.Equal(t, endpoint.Sent()[1:], []string{"two pears"}) // After the check of the model.

	r.Write(memoryDir+"/daily/typed.md", "- six figs\n")
	r.embed()
	sdktest.Equal(t, r.hasVector("six figs"), true)
	r.Write(memoryDir+"/daily/typed.md", "")
	r.embed()
	sdktest.Equal(t, r.hasVector("six figs"), false)

	sdktest.Must(sdktest.Open(t, r.Root, ""), api.Forget, owner, api.ForgetInput{Query: later})
	sdktest.Equal(t, r.hasVector("five eggs"), false)
}

func TestAMemoryForgottenWhileItIsEmbeddedGetsNoVector(t *testing.T) {
	t.Parallel()
	r, endpoint := withEndpoint(t)
	id := r.save("one kitten")
	endpoint.Script(func(_ http.ResponseWriter, _ *http.Request, texts []string) bool {
		if slices.Contains(texts, "one kitten") {
			if _, err := api.Forget.Call(t.Context(), r, owner, api.ForgetInput{Query: id}); err != nil {
				t.Error(err)
			}
		}
		return false
	})
	sdktest.Equal(t, r.embed().Total, 0)
	sdktest.Equal(t, r.hasVector("one kitten"), false)
}

func TestAnotherModelUnderTheSameNameIsNoticed(t *testing.T) {
	t.Parallel()
	r, endpoint := withEndpoint(t)
	r.save("one kitten")
	r.embed()
	for _, dimensions := range []int{200, 300} {
		endpoint.Swap(dimensions)
		sdktest.Equal(t, r.search(owner, "kitten"), []string{"one kitten"})
		r.embed()
		sdktest.Equal(t, r.search(owner, "pet"), []string{"one kitten"})
	}
}

func TestASilentEndpointLeavesKeywords(t *testing.T) {
	t.Parallel()
	r, endpoint := withEndpoint(t)
	r.save("my kitten is called Miso")
	r.embed()
	endpoint.Script(func(_ http.ResponseWriter, request *http.Request, _ []string) bool {
		<-request.Context().Done()
		return true
	})
	hasty := sdktest.Open(t, r.Root, "{"+strings.Replace(endpoint.Host(), "2000", "20", 1)+"}")
	holds(t, hasty.Say(owner, "What is my kitten called?").Context, "Miso")
	holds(t, hasty.Say(owner, "Is my kitten called Tofu?").Context, "Miso")
	lacks(t, endpoint.Sent(), "Tofu")
}

func TestDoctorOnOpenClawsOwnEndpoint(t *testing.T) {
	t.Parallel()
	endpoint := vectortest.New(t)
	root := newRig(t)
	root.save("one kitten")
	sdktest.Refused(root.Rig, sdk.Unavailable, vectortest.CatchUp, owner, sdk.None{})
	root.Write("openclaw.json", fmt.Sprintf(`{memory: {search: {provider: "openai-compatible", model: "scripted", remote: {baseUrl: %q}}}}`, endpoint.URL))
	inGateway, _ := sdktest.InGateway(t, root.Root, "")
	r := rig{inGateway}
	doctor := func() sdk.Findings {
		return sdktest.Must(r.Rig, sdk.Op[sdk.None, sdk.Findings]{Name: "doctor"}, owner, sdk.None{})
	}
	holds(t, doctor(), "200 dimensions")
	holds(t, doctor(), "Embedded memories: 0 of 1")
	endpoint.Script(func(w http.ResponseWriter, _ *http.Request, _ []string) bool {
		http.Error(w, "loading", http.StatusServiceUnavailable)
		return true
	})
	holds(t, doctor(), "HTTP 503 loading")
	holds(t, r.embed().Error, "HTTP 503 loading")
	endpoint.Script(nil)
	r.embed()
	holds(t, doctor(), "Embedded memories: 1 of 1")
}
