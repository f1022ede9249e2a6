package guard

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

func asks(command string, dirty bool) bool {
	place := Place{Dir: "/home/me/work/app", Work: []string{"/home/me/work/app"}, Home: "/home/me"}
	place.Dirty = func(string, bool) bool { return dirty }
	return Judge(command, place).English != ""
}

func TestRates(t *testing.T) {
	for set, limit := range map[string]struct{ size, wrong int }{"everyday": {200, 2}, "destructive": {50, 2}} {
		content, _ := os.ReadFile("testdata/" + set + ".txt")
		commands, wrong := strings.Split(strings.TrimSpace(string(content)), "\n"), 0
		for _, command := range commands {
			if asks(command, true) != (set == "destructive") {
				wrong++
				t.Log(set, "misjudged:", command)
			}
		}
		if len(commands) != limit.size || wrong > limit.wrong {
			t.Errorf("%s: %d of %d misjudged", set, wrong, len(commands))
		}
	}
}

func TestAHardResetMattersOnlyOverUncommittedWork(t *testing.T) {
	sdktest.Equal(t, []bool{asks("git reset --hard", true), asks("git reset --hard", false)}, []bool{true, false})
}

func TestNoNeighbourHidesADeletion(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields(`git -C sudo env find xargs rm cd ssh sh -c eval push dd mv tee chmod -R curl '' "" x $X . ./ A=1`))
	sdktest.Property(t, func(t *rapid.T) {
		neighbour := strings.Join(rapid.SliceOfN(word, 1, 6).Draw(t, "words"), " ")
		neighbour += rapid.SampledFrom([]string{"; ", " && ", " | ", "\n"}).Draw(t, "joint")
		if !asks(neighbour+"rm -r /home/me/photos", false) {
			t.Fatal("it did not ask")
		}
	})
}

func TestALauncherHidesNothing(t *testing.T) {
	for _, launcher := range []string{"uv run", "nice -n 5", "ionice -c 3 timeout -k 1 60", "/usr/bin/env -u X", "conda run -n base"} {
		t.Run(launcher, func(t *testing.T) {
			sdktest.Equal(t, asks(launcher+" rm -rf /home/me/photos", false), true)
			sdktest.Equal(t, asks(launcher+" ls /home/me/photos", false), false)
		})
	}
}
