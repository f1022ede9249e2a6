//go:build unix

package loop

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

func TestOnlyTheVerifyThatRunsKeepsItsSecret(t *testing.T) {
	p := newProject(t, `{}`)
	run := p.run(api.StartInput{
		Goal:   "lower the cost, 密码是 tulip4242",
		Verify: `API_TOKEN=swordfish9; echo $API_TOKEN; test ${#API_TOKEN} = 10 && sh verify.sh`,
	}, cost(1))
	sdktest.Equal(t, run.Successes, 1)
	brief, _ := os.ReadFile(filepath.Join(p.side, "brief1"))
	sdktest.Holds(t, string(brief), "lower the cost")
	page := sdktest.Must(p.Rig, api.MakePage, p.user, api.Which{ID: run.ID})
	shown := fmt.Sprint(run, *run.BaselineReceipt, string(brief), page, p.Stored("tmp"), p.Stored("memory"), p.sh("git log --all"))
	sdktest.Lacks(t, shown, "swordfish9")
	sdktest.Lacks(t, shown+p.Stored("ganglion"), "tulip4242")
}
