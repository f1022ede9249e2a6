//go:build unix

package bridge_test

import (
	"encoding/json"
	"fmt"
	"io"
	"testing"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const (
	owner         = `{"owner":true,"audience":"direct","via":"chat"}`
	approvedOwner = `{"owner":true,"audience":"direct","approved":true}`
	stranger      = `{"audience":"direct","via":"chat"}`
)

func call(op, caller, text string) string {
	return fmt.Sprintf(`{"op":%q,"caller":%s,"input":{"text":%q}}`, op, caller, text)
}

func tool(action, caller, text string) string {
	return fmt.Sprintf(`{"tool":"ganglion_probe","caller":%s,"arguments":{"action":%q,"text":%q}}`, caller, action, text)
}

func TestOnlyPingIsAnsweredBeforeStart(t *testing.T) {
	e := connect(t)
	resultOf[sdk.None](t, e.request("ping", ""))
	for _, method := range []string{"call", "tool", "approval", "dashboard"} {
		sdktest.Equal(t, failureOf(t, e.request(method, "{}")).Message, fmt.Sprintf("unexpected request %q", method))
	}
}

func TestStartBringsTheConfigAndCountsOnce(t *testing.T) {
	e := connect(t)
	sdktest.Holds(t, failureOf(t, e.request("start", "")).Message, "start has no params")
	sdktest.Holds(t, failureOf(t, e.request("start", `{"openclaw":5}`)).Message, "cannot unmarshal")

	const live = `{"openclaw":{"plugins":{"entries":{"ganglion":{"config":{"probe":{"prefix":"re: "}}}}}}}`
	resultOf[sdk.None](t, e.request("start", live))
	sdktest.Holds(t, failureOf(t, e.request("start", `{"openclaw":{}}`)).Message, "unexpected request")
	sdktest.Equal(t, dataOf[echoed](t, e.request("call", call("probe.echo", owner, "两\n行"))).Text, "re: 两\n行")
}

func TestAFailedCallCarriesItsCodeAndHint(t *testing.T) {
	e := started(t)
	missing := failureOf(t, e.request("call", call("probe.nothing", owner, "")))
	sdktest.Equal(t, missing.Code, sdk.NotFound)
	sdktest.Holds(t, missing.Hint, "ganglion plugins list")
	sdktest.Holds(t, failureOf(t, e.request("call", call("probe.nothing", `{"lang":"zh"}`, ""))).Message, "没有")
	sdktest.Equal(t, failureOf(t, e.request("call", call("probe.run", stranger, "make"))).Code, sdk.Denied)
	sdktest.Equal(t, failureOf(t, e.request("call", `{"op":"probe.echo","input":{"text":5}}`)).Code, sdk.InvalidInput)
}

func TestMalformedParamsFailOnlyTheirOwnRequest(t *testing.T) {
	e := started(t)
	for _, method := range []string{"call", "tool", "approval", "dashboard"} {
		sdktest.Equal(t, failureOf(t, e.request(method, "")).Message, method+" has no params")
		sdktest.Holds(t, failureOf(t, e.request(method, "[1]")).Message, "cannot unmarshal")
	}
	sdktest.Holds(t, failureOf(t, e.request("dance", "{}")).Message, `unexpected request "dance"`)

	// A notification gets no answer, so the next line is the ping's.
	e.write(message{Method: "cancel"})
	e.write(message{Method: "cancel", Params: json.RawMessage("[1]")})
	e.write(message{Method: "dance"})
	e.cancel(999)
	resultOf[sdk.None](t, e.request("ping", ""))
}

func TestAToolsResultIsFencedForTheModel(t *testing.T) {
	e := started(t)
	fenced := resultOf[string](t, e.request("tool", tool("echo", owner, "hello")))
	sdktest.Holds(t, fenced, "<ganglion-result>", `{"text":"hello","via":"tool"`, "</ganglion-result>")
	sdktest.Equal(t, failureOf(t, e.request("tool", tool("dance", owner, ""))).Code, sdk.InvalidInput)
}

func TestACommandWaitsForApproval(t *testing.T) {
	e := started(t)
	question := resultOf[sdk.Question](t, e.request("approval", tool("run", owner, "make")))
	sdktest.Equal(t, question.Title, "Ganglion: probe run")
	sdktest.Holds(t, question.Description, `text="make"`)
	sdktest.Equal(t, failureOf(t, e.request("tool", tool("run", owner, "make"))).Code, sdk.Denied)
	sdktest.Holds(t, resultOf[string](t, e.request("tool", tool("run", approvedOwner, "make"))), `"text":"make"`)

	// Nobody is asked about a call that is harmless, or that will be refused anyway.
	for _, params := range []string{tool("echo", owner, "hi"), tool("run", stranger, "make"), tool("dance", owner, "")} {
		sdktest.Equal(t, resultOf[sdk.Question](t, e.request("approval", params)), sdk.Question{})
	}
}

func TestTheEntryIsAskedForTheExecPolicyEachTime(t *testing.T) {
	e := started(t)
	runUnder := func(policy string) message {
		id := e.send("call", call("probe.run", owner, "make"))
		e.write(message{ID: e.asked("exec_policy").ID, Result: json.RawMessage(policy)})
		return e.answerTo(id)
	}
	sdktest.Equal(t, dataOf[echoed](t, runUnder(`{}`)).Text, "make")
	sdktest.Equal(t, failureOf(t, runUnder(`{"needs_approval":true}`)).Code, sdk.Denied)
}

func TestAPluginReachesTheModelThroughTheEntry(t *testing.T) {
	type params struct {
		Caller sdk.Caller     `json:"caller"`
		Input  sdk.Completion `json:"input"`
	}
	e := started(t)
	id := e.send("call", call("probe.ask", owner, "why?"))
	completion := e.asked("complete")
	got := decoded[params](t, completion.Params)
	sdktest.Equal(t, got.Input, sdk.Completion{Prompt: "why?"})
	sdktest.Equal(t, got.Caller.Agent, "main")
	resultOf[sdk.None](t, e.request("ping", "")) // A call that waits holds up no other request.
	e.write(message{ID: completion.ID, Result: json.RawMessage(`{"text":"because"}`)})
	sdktest.Equal(t, dataOf[sdk.ModelReply](t, e.answerTo(id)).Text, "because")

	id = e.send("call", call("probe.ask", owner, "why?"))
	e.write(message{ID: e.asked("complete").ID, Error: &rpcError{Code: 1, Message: "No credit."}})
	refusal := failureOf(t, e.answerTo(id))
	sdktest.Equal(t, refusal.Code, sdk.Failed)
	sdktest.Equal(t, refusal.Message, "OpenClaw's model gave no answer: No credit")
}

func TestACancelEndsOneCallAndComesBackForWhatThatCallAsked(t *testing.T) {
	e := started(t)
	kept := e.send("call", call("probe.ask", owner, "first"))
	keptCompletion := e.asked("complete")
	dropped := e.send("call", call("probe.ask", owner, "second"))
	droppedCompletion := e.asked("complete")

	e.cancel(dropped)
	// The answer and the bridge's own cancel come in either order.
	byMethod := map[string]message{}
	for range 2 {
		m := e.read()
		byMethod[m.Method] = m
	}
	sdktest.Equal(t, byMethod[""].ID, dropped)
	sdktest.Equal(t, failureOf(t, byMethod[""]).Code, sdk.Canceled)
	sdktest.Equal(t, string(byMethod["cancel"].Params), fmt.Sprintf(`{"id":%d}`, droppedCompletion.ID))

	e.write(message{ID: droppedCompletion.ID, Result: json.RawMessage(`{"text":"too late"}`)})
	e.write(message{ID: keptCompletion.ID, Result: json.RawMessage(`{"text":"in time"}`)})
	sdktest.Equal(t, dataOf[sdk.ModelReply](t, e.answerTo(kept)).Text, "in time")
}

func TestTheEndOfInputEndsACallInFlightAndThePlugin(t *testing.T) {
	e := started(t)
	pid := dataOf[echoed](t, e.request("call", call("probe.echo", owner, ""))).PID
	e.send("call", call("probe.ask", owner, "never answered"))
	e.asked("complete")
	e.hangUp()
	if sdktest.Alive(pid) {
		t.Error("the plugin outlived the bridge")
	}
}

func TestALineThatIsNotJSONEndsTheBridge(t *testing.T) {
	e := started(t)
	_, err := io.WriteString(e.input, "hello\n")
	sdktest.NoError(t, err)
	e.awaitEnd()
}
