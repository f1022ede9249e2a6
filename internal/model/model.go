// Package model reaches a model where there is no Gateway to ask, and an embeddings endpoint anywhere.
package model

import (
	"cmp"
	"context"
	"strings"

	"ganglion/kit/run"
	"ganglion/kit/run/git"
	"ganglion/kit/run/local"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxReplyBytes = 4 << 20

// Backend serves sdk.Complete and sdk.RunAgent.
type Backend interface {
	Complete(ctx context.Context, caller sdk.Caller, in sdk.Completion) (sdk.ModelReply, error)
	RunAgent(ctx context.Context, caller sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error)
}

// Standalone is an agent command, an endpoint, or both. The command wins.
type Standalone struct {
	AgentCmd string
	Endpoint Endpoint
}

// Complete implements Backend.
func (s Standalone) Complete(ctx context.Context, _ sdk.Caller, in sdk.Completion) (sdk.ModelReply, error) {
	s.AgentCmd = cmp.Or(in.AgentCmd, s.AgentCmd)
	switch {
	case s.AgentCmd != "":
		return s.run(ctx, strings.TrimLeft(in.System+"\n\n"+in.Prompt, "\n"), in.Dir)
	case s.Endpoint.BaseURL != "":
		return s.Endpoint.complete(ctx, in)
	}
	return sdk.ModelReply{}, sdk.Fail(sdk.Unavailable, lang.T("no model can be reached outside OpenClaw", "在 OpenClaw 之外没有可用的模型"),
		lang.T(
			"Pass --agent-cmd, or set host.agent_cmd or host.endpoint in the config.",
			"请使用 --agent-cmd，或在配置中设置 host.agent_cmd 或 host.endpoint。"))
}

// RunAgent implements Backend.
func (s Standalone) RunAgent(ctx context.Context, _ sdk.Caller, in sdk.AgentTurn) (sdk.ModelReply, error) {
	s.AgentCmd = cmp.Or(in.AgentCmd, s.AgentCmd)
	if s.AgentCmd == "" {
		return sdk.ModelReply{}, sdk.Fail(sdk.Unavailable,
			lang.T("no agent can be reached outside OpenClaw", "在 OpenClaw 之外没有可用的智能体"),
			lang.T("Pass --agent-cmd, or set host.agent_cmd in the config.", "请使用 --agent-cmd，或在配置中设置 host.agent_cmd。"))
	}
	return s.run(ctx, in.Prompt, in.Dir)
}

func (s Standalone) run(ctx context.Context, brief, dir string) (sdk.ModelReply, error) {
	stdout := run.NewTail(maxReplyBytes)
	receipt, err := local.Run(ctx, run.Command{Shell: s.AgentCmd, Dir: dir, Env: git.Environ(), Stdin: brief, Stdout: stdout})
	if err != nil {
		return sdk.ModelReply{}, err
	}
	if receipt.ExitCode != 0 {
		return sdk.ModelReply{}, sdk.Fail(sdk.Failed,
			lang.T("the agent command exited with %d: %s", "智能体命令的退出码为 %d：%s", receipt.ExitCode, strings.TrimSpace(receipt.Output)),
			lang.T("Run `%s` by hand, with a prompt on its standard input.", "请手动运行 `%s`，并从标准输入提供提示词。", s.AgentCmd))
	}
	text := stdout.String()
	return sdk.ModelReply{Text: strings.TrimSpace(text), Truncated: len(text) >= maxReplyBytes}, nil
}
