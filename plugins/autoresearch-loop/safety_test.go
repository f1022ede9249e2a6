//go:build unix

package loop

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const dirty = "echo staged > README; git add README; echo unstaged > other; echo mine > notes.txt"

func TestTheUsersCheckoutIsUntouched(t *testing.T) {
	p := newProject(t, `{}`)
	p.sh(dirty + `; for hook in post-checkout pre-commit reference-transaction; do
		printf '#!/bin/sh\ntouch %s/hooked\n' $SIDE > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`)
	before := p.checkout()
	run := p.run(api.StartInput{}, cost(90), cost(95)+"; rm .git; git init -q nested")
	sdktest.Equal(t, p.checkout() == before, true)
	sdktest.Equal(t, verdicts(run), "keep:better rejected:unreadable")
	sdktest.Holds(t, run.Warnings, "uncommitted work is not included, and stays as it is: README, other, notes.txt")
	sdktest.Equal(t, p.sh("git show "+run.Branch+":README; git worktree list | wc -l; ls $SIDE | grep -c hooked || true"), "a\n1\n0")

	sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{})
	sdktest.Equal(t, p.sh("cat src/cost; git status --porcelain"), "90\nM  README\n M other\n?? notes.txt")
	sdktest.Holds(t, sdktest.Must(p.Rig, api.Clean, p.user, api.ForceInput{}).Note, "the branch are gone")
}

func TestApplyAfterTheUserMovedOn(t *testing.T) {
	p := newProject(t, `{}`)
	meanwhile := func(script string) string { return "(cd '" + p.dir + "'; " + script + "; git commit -qam meanwhile); " }
	p.run(api.StartInput{}, meanwhile("echo new > other")+cost(90))
	p.sh(cost(7))
	sdktest.Holds(t, sdktest.Refused(p.Rig, sdk.Failed, api.Apply, p.user, api.ApplyInput{}).Message, "src/cost")
	sdktest.Equal(t, p.sh("cat src/cost"), "7")
	p.sh("git checkout src/cost")
	sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{})
	sdktest.Equal(t, p.sh("cat src/cost other; git status --porcelain"), "90\nnew")

	p.run(api.StartInput{}, meanwhile(cost(85))+cost(80))
	before := p.checkout()
	refusal := sdktest.Refused(p.Rig, sdk.Failed, api.Apply, p.user, api.ApplyInput{})
	sdktest.Holds(t, refusal.Message, "conflicts with your later commits in src/cost")
	sdktest.Equal(t, p.checkout() == before, true)
}

func TestLinksAndSetupInASubfolder(t *testing.T) {
	p := newProject(t, `{"links": ["absent"]}`)
	p.sh("mkdir src/data; echo 1 > src/data/offset")
	p.user.Dir = filepath.Join(p.dir, "src")
	run := p.run(api.StartInput{
		Verify: `echo "METRIC cost=$(($(cat cost) + $(cat data/offset) + $(cat built)))"; touch litter`,
		Link:   []string{"data/"},
		Setup:  "echo 10 > built",
	}, "echo 50 > cost", "echo 40 > cost")
	sdktest.Equal(t, run.Baseline, new(111.0))
	sdktest.Equal(t, run.Best, new(51.0))
	sdktest.Equal(t, run.History[1].Files, []string{"src/cost"})
	sdktest.Holds(t, run.Plan().English, "Linked from your checkout, and writable: `src/data`")
	sdktest.Equal(t, p.sh("cat src/data/offset"), "1")
	sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, p.input(api.StartInput{Link: []string{"../.."}}))
	badSetup := api.StartInput{Goal: "x", Verify: "true", Setup: "echo no lockfile; exit 4"}
	sdktest.Holds(t, sdktest.Refused(p.Rig, sdk.InvalidInput, api.Start, p.user, badSetup).Message, "no lockfile")
}

// hang starts a run whose second attempt's verify hangs until the side folder has "go", and returns once it does hang.
func (p *project) hang(ctx context.Context) (sleeper int, ended chan api.Run) {
	p.agent(cost(90), cost(80), cost(70))
	verify := `sh verify.sh; if grep -qx 80 src/cost && ! test -f ` + p.side + `/go; then ` +
		`(trap '' TERM; sleep 600) & echo $! > ` + p.side + `/pid; wait; fi`
	ended = make(chan api.Run, 1)
	go func() {
		run, _ := api.Start.Call(ctx, p, p.user, p.input(api.StartInput{Verify: verify, MaxIterations: 3}))
		ended <- run.Run
	}()
	sdktest.Eventually(p.T, "the verify to hang", p.exists("pid"))
	sleeper, _ = strconv.Atoi(p.sh("cat $SIDE/pid"))
	return sleeper, ended
}

func TestStopFromAnotherProcess(t *testing.T) {
	p := newProject(t, `{}`)
	sleeper, ended := p.hang(t.Context())
	other := addProject(sdktest.Open(t, p.Root, `{}`))
	sdktest.Equal(t, other.run(api.StartInput{}, cost(1)).Successes, 1)
	sdktest.Refused(other.Rig, sdk.Unavailable, api.Start, p.user, p.input(api.StartInput{}))
	sdktest.Equal(t, sdktest.Must(other.Rig, api.Status, p.user, api.Which{}).Status, "running")

	sdktest.Holds(t, other.Say(sdktest.Stranger, "停止迭代").Reply, "只有主人")
	sdktest.Holds(t, other.Say(sdktest.Owner, "停止迭代").Reply, "迭代 l_")
	run := <-ended
	sdktest.Equal(t, run.Status, "stopped")
	sdktest.Equal(t, run.StopReason, "stopped_by_user")
	sdktest.Equal(t, run.Iteration, 1)
	sdktest.Eventually(t, "the verify's child to end", func() bool { return !sdktest.Alive(sleeper) })

	p.sh("touch $SIDE/go")
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Resume, p.user, api.ResumeInput{}).Iteration, 1)
	reopened := sdktest.Must(p.Rig, api.Resume, p.user, api.ResumeInput{Reopen: true})
	sdktest.Equal(t, verdicts(reopened.Run), "keep:better keep:better keep:better")
}

func TestResumeCountsNothingTwice(t *testing.T) {
	p := newProject(t, `{}`)
	ctx, interrupt := context.WithCancel(t.Context())
	_, ended := p.hang(ctx)
	interrupt()
	<-ended
	fresh := sdktest.Open(t, p.Root, `{}`)
	sdktest.Eventually(t, "the run to be let go", func() bool {
		return sdktest.Must(fresh, api.Status, p.user, api.Which{}).Status == api.Interrupted
	})
	p.sh("touch $SIDE/go .git/worktrees/$(ls .git/worktrees | head -1)/index.lock")
	run := sdktest.Must(fresh, api.Resume, p.user, api.ResumeInput{}).Run
	sdktest.Equal(t, run.Iteration, 3)
	sdktest.Equal(t, run.Successes, 3)
	sdktest.Equal(t, run.Best, new(70.0))
	sdktest.Equal(t, p.sh("git rev-list --count main.."+run.Branch), "3")
}

func TestStepByStep(t *testing.T) {
	p := newProject(t, `{}`)
	sdktest.Refused(p.Rig, sdk.Unavailable, api.Start, p.user, p.input(api.StartInput{}))
	run := sdktest.Must(p.Rig, api.Begin, p.user, p.input(api.StartInput{Holdout: "grep -qx 60 src/cost"})).Run
	sdktest.Equal(t, run.Status, "waiting")
	sdktest.Holds(t, run.Brief, run.Worktree)
	sdktest.Lacks(t, run, "grep -qx 60")
	edit := func(value string) { _ = os.WriteFile(filepath.Join(run.Worktree, "src", "cost"), []byte(value), 0o600) }
	edit("60\n")
	inWorktree := p.user
	inWorktree.Dir = run.Worktree
	sdktest.Holds(t, sdktest.Must(p.Rig, api.Step, inWorktree, api.StepInput{Summary: "a cache"}).Render(lang.English), "#1 ✓ kept 60")

	edit("never judged")
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Stop, p.user, api.Which{}).Status, "stopped")
	sdktest.Refused(p.Rig, sdk.Denied, api.Clean, p.user, api.ForceInput{})
	sdktest.Equal(t, p.sh("cat '"+run.Worktree+"/src/cost'"), "never judged")
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Apply, p.user, api.ApplyInput{}).Holdout.Passed, true)
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Clean, p.user, api.ForceInput{Force: true}).Worktree, "")
}

func TestWhoMayStart(t *testing.T) {
	p := newProject(t, `{}`)
	phrase := "自动迭代 降低成本 sh verify.sh --repo '" + p.dir + "'"
	for _, caller := range []sdk.Caller{sdktest.Stranger, sdktest.OwnerInGroup, sdktest.GuestInGroup} {
		sdktest.Holds(t, p.Say(caller, phrase).Reply, "只有主人")
		sdktest.Refused(p.Rig, sdk.Denied, api.Status, caller, api.Which{})
	}
	model := sdktest.Owner
	model.Via = sdk.ViaTool
	sdktest.Refused(p.Rig, sdk.Denied, api.Start, model, p.input(api.StartInput{Repo: p.dir}))
	sdktest.Equal(t, sdktest.Must(p.Rig, api.List, p.user, sdk.None{}).Runs, []api.Run{})

	inWorkspace := sdktest.Owner
	inWorkspace.Via = sdk.ViaExec
	inWorkspace.Dir = p.dir
	inWorkspace.Workspace = p.dir
	sdktest.Equal(t, sdktest.Refused(p.Rig, sdk.InvalidInput, api.Begin, inWorkspace, p.input(api.StartInput{})).Field, "repo")
	said := p.Say(sdktest.Owner, "自动迭代 降低成本 sh verify.sh")
	sdktest.Equal(t, said.Handled, false)
	sdktest.Equal(t, said.Intent, "loop_start")
	sdktest.Equal(t, said.Goal, "降低成本")
	sdktest.Equal(t, said.Verify, "sh verify.sh")
	sdktest.Holds(t, said.Context, "没有指定仓库")

	sdktest.Holds(t, p.Say(sdktest.Owner, phrase).Reply, "上限：50 次尝试")
	sdktest.Holds(t, p.Say(sdktest.Owner, "autoresearch lower the cost sh verify.sh").Reply, "Repository: "+p.dir)
	sdktest.Equal(t, p.Say(sdktest.Stranger, "what is going on?").Context, "")
}

func TestASecretInTheGoalIsNotPassedOn(t *testing.T) {
	p := newProject(t, `{}`)
	run := p.run(api.StartInput{Goal: "log in with password=hunter22 and lower the cost", Verify: "API_TOKEN=hunter22 sh verify.sh"}, cost(90))
	page := sdktest.Must(p.Rig, api.MakePage, p.user, api.Which{})
	for _, passedOn := range []string{p.sh("git log " + run.Branch), p.Stored("tmp"), page.HTML} {
		sdktest.Holds(t, passedOn, "log in with")
		sdktest.Lacks(t, passedOn, "hunter22")
	}
}
