//go:build unix

package tasks

import (
	"fmt"
	"strings"
	"testing"

	"ganglion/plugins/task-tree/api"
	"ganglion/sdk/sdktest"
)

func TestAGoalsSecretReachesItsScriptAndNotTheModel(t *testing.T) {
	r := newRig(t, "")
	outcome := r.run("Log in, my password is swordfish", "API_TOKEN=tulip4242; echo $API_TOKEN; grep -q sword used",
		inShell("echo $GANGLION_HIDDEN_1; exit 1"), inShell("echo $GANGLION_HIDDEN_1 > used"))
	sdktest.Equal(t, r.goal().Verified, true)
	sdktest.Holds(t, r.prompt(1), "my password is $GANGLION_HIDDEN_1")
	for _, secret := range []string{"swordfish", "tulip4242"} {
		sdktest.Lacks(t, fmt.Sprint(r.prompt(1), r.prompt(2), outcome.Render("en"), r.goal()), secret)
		sdktest.Equal(t, strings.Count(r.Stored("ganglion")+r.Stored("memory"), secret), 1)
	}
}

func TestTheMaskHidesNoCodeThatIsToBeApproved(t *testing.T) {
	r := newRig(t, "")
	r.replies(inShell(`PASSWORD="x $(touch planted)"`), inShell("echo plain"))
	asked := sdktest.Must(r.Rig, api.Run, r.user, api.RunInput{Goal: "Say something"}).Render("en")
	sdktest.Holds(t, asked, "echo plain")
	sdktest.Holds(t, r.prompt(2), "cannot be shown whole")
}
