package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"ganglion/internal/policy"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestNoticeWaitsForTheGateway(t *testing.T) {
	terminal := sdktest.New(t, `{}`)
	for _, notice := range []sdk.Notice{{Text: "half way", Topic: "run"}, {Text: "stand-up"}, {Text: "done", Topic: "run"}} {
		sdktest.Equal(t, sdktest.Must(terminal, sdk.Notify, sdktest.Owner, notice).Sent, false)
	}
	gateway, openclaw := sdktest.InGateway(t, terminal.Root, `{}`)
	openclaw.FailSends(errors.New("the channel is down"))
	gateway.Tick()
	openclaw.FailSends(nil)
	gateway.Tick()
	gateway.Tick()
	sdktest.Equal(t, openclaw.Sent(), []string{"stand-up", "done"})
}

func TestNoticeWithNoChatRidesOnTheOwnersNextTurn(t *testing.T) {
	r := sdktest.New(t, `{}`)
	sdktest.Must(r, sdk.Notify, sdktest.Owner, sdk.Notice{Text: "the loop has ended"})
	for _, caller := range []sdk.Caller{sdktest.Stranger, sdktest.OwnerInGroup} {
		sdktest.Lacks(t, r.Say(caller, "hello").Context, "loop")
	}
	sdktest.Holds(t, r.Say(sdktest.Owner, "hello").Context, "the loop has ended")
	sdktest.Lacks(t, r.Say(sdktest.Owner, "hello").Context, "loop")
}

type commandInput struct {
	Command string `json:"command,omitempty"`
}

var commandOp = sdk.Op[commandInput, sdk.None]{
	Name:         "runner.run",
	Summary:      "Run",
	Surfaces:     sdk.Everywhere,
	RunsCommands: true,
	Approve:      []string{"command"},
}

func runner() sdk.Plugin {
	doNothing := func(sdk.None, context.Context, sdk.Caller, commandInput) (sdk.None, error) { return sdk.None{}, nil }
	return sdk.Define(sdk.Definition[sdk.None, sdk.None]{
		ID: "runner", Groups: map[string]string{"runner": "Runs"},
		Start:    func(sdk.Env, sdk.None, sdk.Host) (sdk.None, error) { return sdk.None{}, nil },
		Handlers: []sdk.Handler[sdk.None]{sdk.Handle(commandOp, doNothing)},
	})
}

func TestNoWayRoundTheExecPolicy(t *testing.T) {
	r, openclaw := sdktest.InGateway(t, t.TempDir(), `{}`)
	via := func(route sdk.Route, approved bool) sdk.Caller {
		caller := sdktest.Owner
		caller.Via = route
		caller.Approved = approved
		return caller
	}
	question := func(command string) string {
		input, _ := json.Marshal(commandInput{command})
		return r.Approval(t.Context(), sdk.Request{Op: commandOp.Name, Caller: via(sdk.ViaTool, false), Input: input}).Description
	}
	sdktest.Must(r, commandOp, via(sdk.ViaChat, false), commandInput{"make"})
	sdktest.Must(r, commandOp, via(sdk.ViaTool, false), commandInput{})
	sdktest.Refused(r, sdk.Denied, commandOp, via(sdk.ViaTool, false), commandInput{"make"})
	sdktest.Holds(t, question("make && make > log"), `command="make && make > log"`)
	sdktest.Equal(t, []string{question(""), question(strings.Repeat("x", 600) + "; hidden")}, []string{"", ""})

	for _, written := range []string{
		`{"needs_approval": true}`,
		`{"config": {"tools": {"exec": {"mode": "ask"}}}}`,
		`{"config": {"tools": {"deny": ["group:runtime"]}}}`,
		`{"config": {"tools": {"allow": ["read", "ganglion_*"]}}}`,
		`{"config": {"tools": {"profile": "messaging"}}}`,
		`{"config": {"agents": {"entries": {"main": {"sandbox": {"mode": "all"}}}}}}`,
	} {
		openclaw.Policy = policy.Exec{}
		_ = json.Unmarshal([]byte(written), &openclaw.Policy)
		for _, route := range []sdk.Route{sdk.ViaChat, sdk.ViaExec, sdk.ViaTool} {
			sdktest.Refused(r, sdk.Denied, commandOp, via(route, route != sdk.ViaTool), commandInput{})
		}
		sdktest.Must(r, commandOp, via(sdk.ViaTool, true), commandInput{"make"})
		sdktest.Must(r, commandOp, via(sdk.ViaCLI, false), commandInput{"make"})
	}
}
