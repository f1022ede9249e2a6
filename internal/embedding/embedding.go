// Package embedding has the plugins get vectors for their texts, and says how far they are.
package embedding

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"ganglion/internal/host"
	"ganglion/internal/model"
	"ganglion/kit/config"
	"ganglion/kit/job"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	allowRemoteKey = "host.embeddings.allow_remote"
	// probeTimeout leaves a local server time to load its model.
	probeTimeout      = 20 * time.Second
	pauseAfterFailure = 2 * time.Minute
)

// Service is the user's endpoint, and the work that goes on with it.
type Service struct {
	*model.Embedder
	host       *host.Host
	isOff      bool
	work       *job.Group
	catchingUp sync.Map // The agents whose texts are being embedded in the background.
}

// New makes no request.
func New(h *host.Host, settings model.Embeddings, openclaw config.OpenClaw) *Service {
	return &Service{
		Embedder: model.NewEmbedder(settings, openclaw),
		host:     h,
		isOff:    settings.Enabled != nil && !*settings.Enabled,
		work:     job.NewGroup(),
	}
}

// Close ends the work in the background.
func (s *Service) Close() { _ = s.work.Close() } // It never fails.

// CatchUpOp is the command.
var CatchUpOp = sdk.Op[sdk.None, coverages]{
	Name:      "embed",
	Summary:   "Get vectors for the memories, notes and skills that lack one, and wait for it",
	Surfaces:  sdk.CLI,
	OwnerOnly: true,
	Timeout:   sdk.NoTimeout,
	Examples:  []string{"embed"},
}

type coverages struct {
	Coverage []sdk.Coverage `json:"coverage"`
}

func (c coverages) Succeeded() bool {
	return !slices.ContainsFunc(c.Coverage, func(one sdk.Coverage) bool { return one.Error != nil })
}

func (c coverages) Render(language lang.Code) string {
	var lines []string
	for _, one := range c.Coverage {
		lines = append(lines, describeCoverage(one).In(language))
		if one.Error != nil {
			lines = append(lines, "  "+one.Error.Message, "  "+one.Error.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

func describeCoverage(c sdk.Coverage) lang.Text {
	text := lang.T("Embedded %s: %d of %d", "已生成向量的%s：%d / %d", c.Name, c.Embedded, c.Total)
	if left := c.Total - c.Embedded - c.Waiting; left > 0 {
		text = text.Then(lang.T("; %d left out, being deleted, refused or holding a secret", "；%d 条因已删除、被拒绝或含有密钥而跳过", left))
	}
	return text
}

func (s *Service) coverage(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) coverages {
	all := []sdk.Coverage{}
	for _, one := range host.Ask(ctx, s.host, sdk.OnEmbed, caller, &in) {
		all = append(all, one)
	}
	return coverages{all}
}

// CatchUp implements CatchUpOp.
func (s *Service) CatchUp(ctx context.Context, caller sdk.Caller, _ sdk.None) (coverages, error) {
	if s.ID() == "" {
		why, hint := s.whyKeywordsAlone()
		return coverages{}, sdk.Fail(sdk.Unavailable, why, hint)
	}
	return s.coverage(ctx, caller, sdk.CatchUp{}), ctx.Err()
}

// CatchUpLater lets a tick end while the work goes on, one run for each agent at a time.
func (s *Service) CatchUpLater(caller sdk.Caller) {
	if s.ID() == "" {
		return
	}
	_, running := s.catchingUp.LoadOrStore(caller.Agent, true)
	if running {
		return
	}
	s.work.Go(func(ctx context.Context) {
		defer s.catchingUp.Delete(caller.Agent)
		reached := s.coverage(ctx, caller, sdk.CatchUp{Background: true})
		if !reached.Succeeded() { // doctor shows what is left, and why.
			_ = job.Sleep(ctx, pauseAfterFailure) // It ends early with the host.
		}
	})
}

// Features asks about a remote endpoint only where there is one.
func (s *Service) Features() []sdk.Feature {
	if s.Host() == "" || !s.Remote() {
		return nil
	}
	question := lang.T(
		"Send memories, notes and each message to %s, to recall by meaning? P0 and secrets are never sent.",
		"把记忆、笔记和每条消息发给 %s，以便按语义回忆吗？P0 和密钥绝不会发送。",
		s.Host())
	return []sdk.Feature{{Name: "remote-embeddings", Key: allowRemoteKey, Question: question}}
}

func (s *Service) whyKeywordsAlone() (why, hint lang.Text) {
	off := lang.T("Recall is by keywords alone: ", "目前只按关键词回忆：")
	setOne := lang.T(
		"To recall by meaning too, set base_url and model under %s.host.embeddings.",
		"如需同时按语义回忆，请设置 %s.host.embeddings 下的 base_url 和 model。",
		config.SectionPath)
	switch {
	case s.isOff:
		return off.Then(lang.T("host.embeddings.enabled is false", "host.embeddings.enabled 为 false")),
			lang.T("Set it to true to recall by meaning too.", "设为 true 即可同时按语义回忆。")
	case s.Malformed():
		return off.Then(lang.T(
			"the embeddings endpoint's address does not start with http:// or https://",
			"向量接口的地址不是以 http:// 或 https:// 开头")), setOne
	case s.AwaitsConsent():
		return off.Then(lang.T("%s is not on this machine, and is sent nothing", "%s 不在本机，不会向它发送任何内容", s.Host())),
			lang.T(
				"To recall by meaning through it, run `ganglion setup --accept remote-embeddings`.",
				"如需通过它按语义回忆，请运行 `ganglion setup --accept remote-embeddings`。")
	case s.Provider != "":
		return off.Then(lang.T(
			"OpenClaw's provider %q gives no OpenAI-compatible address",
			"OpenClaw 的提供方 %q 没有兼容 OpenAI 的地址",
			s.Provider)), setOne
	}
	return off.Then(lang.T("no embeddings endpoint is set", "没有设置向量接口")), setOne
}

// Check is this part of `doctor`.
func (s *Service) Check(ctx context.Context, caller sdk.Caller) (found sdk.Findings) {
	if s.ID() == "" {
		severity := sdk.Fine
		if s.Malformed() {
			severity = sdk.Warning
		}
		why, hint := s.whyKeywordsAlone()
		found.Add(caller.Lang, "embeddings", severity, why, hint)
		return found
	}
	found = s.probe(ctx, caller)
	for _, one := range s.coverage(ctx, caller, sdk.CatchUp{CountOnly: true}).Coverage {
		var hint lang.Text
		if one.Waiting > 0 {
			hint = lang.T(
				"The Gateway embeds the rest in the background; `ganglion embed` does it now.",
				"Gateway 会在后台处理其余部分；`ganglion embed` 可立即处理。")
		}
		if one.Error != nil {
			found.AddFailure(caller.Lang, "embedded_"+one.Kind, sdk.Warning, one.Error)
		} else {
			found.Add(caller.Lang, "embedded_"+one.Kind, sdk.Fine, describeCoverage(one), hint)
		}
	}
	return found
}

func (s *Service) probe(ctx context.Context, caller sdk.Caller) (found sdk.Findings) {
	const check = "embeddings"
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	started := time.Now()
	dimensions, err := s.Probe(ctx)
	took := time.Since(started)
	works := lang.T(
		"Recall by meaning uses %q at %s: %d dimensions, in %d ms",
		"按语义回忆使用 %q（%s）：%d 维，用时 %d 毫秒",
		s.Model(), s.Host(), dimensions, took.Milliseconds())
	switch {
	case err != nil:
		found.AddFailure(caller.Lang, check, sdk.Warning, err)
	case took > s.Patience():
		found.Add(caller.Lang, check, sdk.Warning, works,
			lang.T(
				"A turn waits only %d ms for it (host.embeddings.timeout_ms). Keep the model loaded.",
				"每轮对话只等待 %d 毫秒（host.embeddings.timeout_ms）。请让模型常驻内存。",
				s.Patience().Milliseconds()))
	default:
		found.Add(caller.Lang, check, sdk.Fine, works, lang.Text{})
	}
	return found
}
