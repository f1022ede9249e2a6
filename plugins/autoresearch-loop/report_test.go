//go:build unix

package loop

import (
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

func TestTheReportStandsAloneAndShowsTextAsText(t *testing.T) {
	p := newProject(t, `{}`)
	p.run(api.StartInput{Goal: "lower the <b>cost</b>"},
		`printf '90\n<script>alert(1)</script>\n' > src/cost`, "echo 95 > src/cost", "true")
	page := sdktest.Must(p.Rig, api.MakePage, p.user, api.Which{}).HTML
	for _, want := range []string{
		"lower the &lt;b&gt;cost", `<span class="added">+&lt;script&gt;`, "cost: 100 → 90",
		`<circle class="keep"`, `<circle class="discard"`, "METRIC cost=95",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q:\n%s", want, page)
		}
	}
	for _, unwanted := range []string{"<script", "<b>", "src=", "href=", "url(", "NaN", "%!"} {
		if strings.Contains(page, unwanted) {
			t.Errorf("the report has %q:\n%s", unwanted, page)
		}
	}
}
