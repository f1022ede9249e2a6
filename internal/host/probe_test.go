//go:build unix

package host_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

type probeConfig struct {
	Level int `json:"level,omitempty" jsonschema:"minimum=1,maximum=9,default=3"`
}

type order struct {
	Do   string `json:"do"`
	Text string `json:"text,omitempty"`
}

type report struct {
	PID  int    `json:"pid"`
	Text string `json:"text"`
}

func probeOp(id string) sdk.Op[order, report] {
	return sdk.Op[order, report]{Name: id + ".obey", Summary: "Do as told", Surfaces: sdk.Everywhere}
}

var (
	alpha, beta = probeOp("alpha"), probeOp("beta")
	alphaRead   = sdk.Op[order, report]{Name: "alpha.read", Summary: "Safe to repeat", ReadOnly: true}
	alphaOwners = sdk.Op[order, report]{Name: "alpha.run", Summary: "For the owner", RunsCommands: true}
)

type probe struct {
	id     string
	config probeConfig
	host   sdk.Host
}

func (p *probe) obey(ctx context.Context, caller sdk.Caller, in order) (report, error) {
	out := report{PID: os.Getpid(), Text: in.Text}
	switch in.Do {
	case "level":
		out.Text = fmt.Sprint(p.config.Level)
	case "panic":
		panic("as told")
	case "exit":
		os.Exit(3)
	case "exit once":
		if os.Mkdir(in.Text, 0o700) == nil {
			os.Exit(3)
		}
	case "wait":
		_, hasDeadline := ctx.Deadline()
		_ = os.WriteFile(in.Text+".started", nil, 0o600)
		<-ctx.Done()
		return out, os.WriteFile(in.Text, fmt.Append(nil, "ended, with a deadline: ", hasDeadline), 0o600)
	case "spawn":
		child := exec.Command("sleep", "600")
		if err := child.Start(); err != nil {
			return out, err
		}
		go func() {
			_, _ = local.Run(context.Background(), run.Command{Shell: `sleep 600 & echo $! >tmp; mv tmp pid; wait`, Dir: in.Text})
		}()
		out.Text = fmt.Sprint(child.Process.Pid)
	case "ask beta":
		return beta.Call(ctx, p.host, caller, order{Do: "echo", Text: caller.Sender})
	case "ask alpha":
		return alpha.Call(ctx, p.host, caller, in)
	case "complete":
		reply, err := sdk.Complete.Call(ctx, p.host, caller, sdk.Completion{Prompt: in.Text})
		out.Text = reply.Text
		return out, err
	case "run agent":
		reply, err := sdk.RunAgent.Call(ctx, p.host, caller, sdk.AgentTurn{Prompt: "brief", Dir: in.Text})
		out.Text = reply.Text
		return out, err
	}
	return out, nil
}

func (p *probe) onMessage(_ context.Context, _ sdk.Caller, message sdk.Message) (sdk.Verdict, error) {
	if p.id == "alpha" && message.Text == "beta" {
		panic("as told")
	}
	return sdk.Verdict{Handled: message.Text == p.id, Reply: p.id}, nil
}

func (p *probe) onPrompt(_ context.Context, _ sdk.Caller, prompt sdk.Prompt) (sdk.Attachment, error) {
	if prompt.Text == "greedy" {
		return sdk.Attachment{Context: strings.Repeat(p.id[:1], 2500)}, nil
	}
	return sdk.Attachment{Context: fmt.Sprint(p.id, prompt.Budget)}, nil
}

func newProbe(id string, promptOrder int, calls []string, more ...sdk.Op[order, report]) sdk.Plugin {
	handlers := []sdk.Handler[*probe]{sdk.Handle(sdk.OnMessage, (*probe).onMessage), sdk.Handle(sdk.OnPrompt, (*probe).onPrompt).At(promptOrder)}
	for _, op := range append(more, probeOp(id)) {
		handlers = append(handlers, sdk.Handle(op, (*probe).obey))
	}
	return sdk.Define(sdk.Definition[probeConfig, *probe]{
		ID: id, Groups: map[string]string{id: "A probe"}, Calls: calls, Handlers: handlers,
		Start: func(_ sdk.Env, config probeConfig, h sdk.Host) (*probe, error) { return &probe{id, config, h}, nil },
	})
}

func TestMain(m *testing.M) {
	sdktest.Register(
		newProbe("alpha", 2, []string{alpha.Name, beta.Name, sdk.Complete.Name, sdk.RunAgent.Name}, alphaRead, alphaOwners),
		newProbe("beta", 1, nil),
		runner(),
	)
	if len(os.Args) == 3 && os.Args[1] == "doomed-host" {
		h := sdktest.Open(new(testing.T), os.Args[2], "") // It is killed, and never cleaned up.
		out, err := alpha.Call(context.Background(), h, sdktest.Owner, order{Do: "spawn", Text: os.Args[2]})
		fmt.Println(out.PID, out.Text, err)
		time.Sleep(time.Hour)
	}
	os.Exit(m.Run())
}
