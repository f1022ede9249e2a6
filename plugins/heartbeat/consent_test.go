//go:build unix

package heartbeat

import (
	"errors"
	"strings"
	"testing"

	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestAnImportStartsNothingDoubtful(t *testing.T) {
	r := newRig(t, noRhythms)
	r.answer("NO_REPLY", 1)
	in := api.ImportInput{File: r.Write("list.md", "## Mail (every 4 hours)\n- Read it\n\n## Ideas\n- Learn the banjo\n")}
	imported := sdktest.Must(r.Rig, api.Import, r.owner, in)
	sdktest.Equal(t, imported.Doubtful, []api.Doubtful{{Name: "Ideas", Why: "it names no cadence", CallsPerDay: 48}})
	sdktest.Holds(t, imported.Message, "up to 6")
	sdktest.Equal(t, r.at(""), "Mail:unverified")
	r.Say(sdktest.Owner, "resume job Ideas")
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Import, r.owner, in).Doubtful, nil)
	sdktest.Equal(t, r.at(""), "Ideas:unverified")
}

func TestAnImportInATerminalStartsOnlyWhatGetsAYes(t *testing.T) {
	t.Parallel()
	const list = "## Mail (every 4 hours)\n- Read it\n## Icebox (every 2 hours)\nrun: `true`\n## Ideas\n- Learn the banjo\n"
	for typed, paused := range map[string]string{
		"":        "Mail Icebox Ideas", // The input ends at the first question.
		"y n":     "Ideas",
		"是 好":     "",
		"n y n n": "Icebox Ideas",
		"n n y":   "Mail Ideas",
	} {
		root := t.TempDir()
		r, questions := sdktest.InTerminal(t, root, "", strings.Fields(typed)...)
		owner := sdktest.Owner
		owner.Via = sdk.ViaCLI
		in := api.ImportInput{File: r.Write("list.md", list)}
		sdktest.Must(r, api.Import, owner, in)
		sdktest.Holds(t, (*questions)[0], "- Mail (every 4 hours): - Read it\n- Icebox (every 2 hours): true\nTogether: model calls a day, up to 6.")
		var names []string
		for _, j := range sdktest.Must(r, api.Status, owner, api.At{}).Jobs {
			if j.State == api.StatePaused {
				names = append(names, j.Name)
			}
		}
		sdktest.Equal(t, typed+": "+strings.Join(names, " "), typed+": "+paused)

		unattended := sdktest.Must(sdktest.Open(t, root, ""), api.Import, owner, in)
		sdktest.Equal(t, len(unattended.Doubtful), len(names))

		asked := len(*questions)
		sdktest.Must(r, api.Import, owner, in)
		sdktest.Equal(t, len(*questions) == asked, paused == "")
	}
}

func TestANoOutlastsTrialRunsAndLaterImports(t *testing.T) {
	r := newRig(t, noRhythms)
	const job = "### Backup (every 4 hours)\nrun: `true`\nif: `test -d .`\n"
	doubtful := api.ImportInput{File: r.Write("doubtful.md", "## On ice\n"+job)}
	plain := api.ImportInput{File: r.Write("plain.md", job)}
	terminal, questions := sdktest.InTerminal(t, r.Root, "", "n")
	sdktest.Must(terminal, api.Import, r.owner, doubtful)
	sdktest.Holds(t, (*questions)[0], "if: `test -d .`")
	for _, in := range []api.ImportInput{plain, doubtful, plain} {
		r.force("Backup")
		sdktest.Equal(t, len(sdktest.Must(r.Rig, api.Import, r.owner, in).Doubtful), 1)
		sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "")
	}
}

func TestARunIsNoYesAndOnlyAYesLiftsAPause(t *testing.T) {
	r := newRig(t, noRhythms)
	const job = "## Backup (every 4 hours)\nrun: `true`\n"
	pausedBy := func(text string, yes bool) int {
		return len(sdktest.Must(r.Rig, api.Import, r.owner, api.ImportInput{File: r.Write("list.md", text), Yes: yes}).Doubtful)
	}
	sdktest.Equal(t, pausedBy(job, false), 0)
	sdktest.Equal(t, r.at(""), "Backup:done")
	sdktest.Equal(t, pausedBy("# Shop\nSam has these.\n"+job, false), 1)
	sdktest.Equal(t, pausedBy(job, true), 0)

	r.Say(sdktest.Owner, "pause job Backup")
	sdktest.Equal(t, pausedBy(job, false), 1)
	sdktest.Equal(t, pausedBy(job+"check: `true`", false), 1)
	sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "")
	sdktest.Equal(t, pausedBy(job, true), 0)
	sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "Backup:done")
}

func TestTheDailyCostIsNeverRoundedDown(t *testing.T) {
	r := newRig(t, noRhythms)
	in := api.ImportInput{File: r.Write("list.md", "- Every day at 8:00: read the mail\n- Every Friday at 9:00: send the invoice\n")}
	sdktest.Holds(t, sdktest.Must(r.Rig, api.Import, r.owner, in).Message, "up to 2.")
}

// replying has the model give one reply, and keeps its last prompt.
func (r *rig) replying(text string, toolCalls int) (prompt *string) {
	prompt = new(string)
	r.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		*prompt = turn.Prompt
		return sdk.ModelReply{Text: text, ToolCalls: &toolCalls}, nil
	}
	return prompt
}

const handedOver = "# Bakery\nSam runs the shop this winter.\n## Post (every 4 hours)\n- Write about the bread\ncheck: `true`\n"

func TestAJobThatItsModelFindsPutOffWaitsForAYes(t *testing.T) {
	t.Parallel()
	for reply, reason := range map[string]string{
		"ON_HOLD: Sam runs the shop":                          "“Sam runs the shop” may mean",
		"<think>ON_HOLD: x</think>**ON_HOLD**：“sam runs the”": "“sam runs the” may mean",
		"ON HOLD - Sam runs":                                  "“Sam runs” may mean",
		"ON_HOLD: the shop burned down":                       "the model takes it for",
		"ON_HOLD":                                             "the model takes it for",
	} {
		r := open(t, t.TempDir(), noRhythms)
		in := api.ImportInput{File: r.Write("list.md", handedOver)}
		sdktest.Must(r.Rig, api.Import, r.owner, in)
		prompt := r.replying(reply, 0)
		sdktest.Equal(t, r.at(""), "Post:blocked")
		sdktest.Holds(t, *prompt, `Bakery\nSam runs the shop this winter.`)
		sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "")
		sdktest.Equal(t, len(r.Sent()), 1)
		sdktest.Holds(t, r.Sent()[0], "“Post” did not run: "+reason)

		sdktest.Equal(t, len(sdktest.Must(r.Rig, api.Import, r.owner, in).Doubtful), 1)
		r.Say(sdktest.Owner, "resume job Post")
		prompt = r.replying("NO_REPLY", 1)
		sdktest.Equal(t, r.at(""), "Post:done")
		sdktest.Equal(t, strings.Contains(*prompt, "ON_HOLD"), false)
	}
}

func TestAModelIsAskedWhetherAJobIsMeantUntilThatIsSettled(t *testing.T) {
	r := newRig(t, noRhythms)
	in := api.ImportInput{File: r.Write("list.md", handedOver)}
	sdktest.Must(r.Rig, api.Import, r.owner, in)
	isAsked := func(reply string, toolCalls int) bool {
		prompt := r.replying(reply, toolCalls)
		r.force("Post")
		return strings.Contains(*prompt, "ON_HOLD")
	}
	sdktest.Equal(t, isAsked("Hello", 0), true)
	sdktest.Equal(t, isAsked("NO_REPLY", 1), true)
	sdktest.Equal(t, isAsked("ON_HOLD: two orders", 1), false)
	sdktest.Holds(t, r.Sent()[len(r.Sent())-1], "ON_HOLD: two orders")

	in.File = r.Write("list.md", strings.Replace(handedOver, "bread", "cakes", 1))
	sdktest.Must(r.Rig, api.Import, r.owner, in)
	sdktest.Equal(t, isAsked("ON_HOLD: Sam runs the shop", 0), true)
	in.Yes = true
	sdktest.Must(r.Rig, api.Import, r.owner, in)
	r.answer("NO_REPLY", 1)
	sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "Post:done")
}

func TestACommandsWordsAreReadBeforeItRuns(t *testing.T) {
	t.Parallel()
	const command = "run: `echo x >> ran`\n"
	for quote, list := range map[string]string{
		"Icebox":     "## Icebox (every 4 hours)\n" + command,
		"吃灰":         "- 吃灰（每 4 小时）\n  " + command,
		"Mothballed": "# Mothballed\n## Backup (every 4 hours)\n" + command,
	} {
		r := open(t, t.TempDir(), noRhythms)
		name := sdktest.Must(r.Rig, api.Import, r.owner, api.ImportInput{File: r.Write("list.md", list)}).Jobs[0].Name
		r.Write("workspace/ran", "")
		prompt := r.replying("ON_HOLD: "+quote, 0)
		sdktest.Equal(t, r.at(""), name+":blocked")
		sdktest.Holds(t, *prompt, quote)
		sdktest.Lacks(t, *prompt, "echo")
		sdktest.Holds(t, r.Sent()[0], "“"+quote+"” may mean")
		sdktest.Equal(t, r.Stored("workspace/ran"), "")

		r.Say(sdktest.Owner, "resume job "+name)
		sdktest.Equal(t, r.at(""), name+":done")
		sdktest.Holds(t, r.Stored("workspace/ran"), "x")
	}
}

func TestACommandsWordsAreReadOnceAndOnlyWhenItWouldRun(t *testing.T) {
	r := newRig(t, noRhythms)
	const list = "# HEARTBEAT.md\n## 备份（每 4 小时）\nrun: `true`\n## Rotate logs (every 4 hours)\nrun: `test -f logs`\n" +
		"## Prune (every 4 hours)\nrun: `true`\nif: `false`\n"
	r.Write("workspace/notes", "")
	sdktest.Holds(t, sdktest.Must(r.Rig, api.Import, r.owner, api.ImportInput{File: r.Write("list.md", list)}).Message, "may take one call")
	r.Model = func(sdk.AgentTurn) (sdk.ModelReply, error) { return sdk.ModelReply{}, errors.New("401 Unauthorized") }
	sdktest.Equal(t, r.at(""), "备份:done Rotate logs:failed Prune:skipped")
	r.replying(" ", 0)
	sdktest.Holds(t, r.force("Rotate logs").Reason, "the model gave no answer")
	r.replying("GO", 0)
	sdktest.Equal(t, r.force("Rotate logs").Reason, "the command failed")
	r.Write("workspace/logs", "")
	prompt := r.replying("ON_HOLD", 0)
	sdktest.Equal(t, r.at("2099-01-01T09:00:00Z"), "备份:done Rotate logs:done Prune:skipped")
	sdktest.Equal(t, *prompt, "")
}

func TestOnlyAPlainGoLetsACommandRun(t *testing.T) {
	t.Parallel()
	for reply, runs := range map[string]bool{
		"GO": true, "**Go.**": true, "<think>Is it on hold? No.</think>\n`GO`。": true,
		"I cannot tell; it seems shelved.": false, "GO?": false, "NO GO": false, "Do not go ahead": false,
		"GO, unless it is shelved": false, "看起来已经搁置了": false, "NO_REPLY": false,
	} {
		r := open(t, t.TempDir(), noRhythms)
		sdktest.Must(r.Rig, api.Import, r.owner, api.ImportInput{File: r.Write("list.md", "## Icebox (every 4 hours)\nrun: `echo x >> ran`\n")})
		r.Write("workspace/ran", "")
		r.replying(reply, 0)
		r.at("")
		r.at("2099-01-01T09:00:00Z")
		if ran := r.Stored("workspace/ran") != ""; ran != runs {
			t.Errorf("after %q the command ran: %v", reply, ran)
		}
		if !runs {
			sdktest.Equal(t, len(r.Sent()), 1)
			sdktest.Holds(t, r.Sent()[0], "waits for your yes")
		}
	}
}

func TestACommandNeedsNoModel(t *testing.T) {
	r := sdktest.Open(t, t.TempDir(), "")
	owner := sdktest.Owner
	owner.Via = sdk.ViaCLI
	sdktest.Must(r, api.Import, owner, api.ImportInput{File: r.Write("list.md", "## Rotate logs (every 4 hours)\nrun: `true`\n")})
	sdktest.Equal(t, sdktest.Must(r, api.Tick, owner, api.TickInput{Job: "Rotate logs"}).Ran[0].Status, api.Done)
}
