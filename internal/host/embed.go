package host

import (
	"context"
	"slices"
	"strings"
	"time"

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

var catchUpOp = sdk.Op[sdk.None, coverages]{
	Name: "embed", Summary: "Get vectors for the memories, notes and skills that lack one, and wait for it", Surfaces: sdk.CLI, OwnerOnly: true, Timeout: sdk.NoTimeout, Examples: []string{"embed"},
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
		if lines = append(lines, describeCoverage(one).In(language)); one.Error != nil {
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

func (h *Host) coverage(ctx context.Context, caller sdk.Caller, in sdk.CatchUp) coverages {
	return coverages{slices.AppendSeq([]sdk.Coverage{}, emit(ctx, h, sdk.OnEmbed, caller, &in))}
}

func (h *Host) catchUp(ctx context.Context, caller sdk.Caller, _ sdk.None) (coverages, error) {
	if h.embedder.ID() == "" {
		why, hint := h.whyKeywordsAlone()
		return coverages{}, sdk.Fail(sdk.Unavailable, why, hint)
	}
	return h.coverage(ctx, caller, sdk.CatchUp{}), ctx.Err()
}

// catchUpLater lets a tick end while the work goes on, one run for each agent at a time.
func (h *Host) catchUpLater(caller sdk.Caller) {
	if h.embedder.ID() == "" {
		return
	}
	if _, running := h.catchingUp.LoadOrStore(caller.Agent, true); !running {
		h.work.Go(func(ctx context.Context) {
			defer h.catchingUp.Delete(caller.Agent)
			if !h.coverage(ctx, caller, sdk.CatchUp{Background: true}).Succeeded() { // doctor shows what is left, and why.
				_ = job.Sleep(ctx, pauseAfterFailure) // It ends early with the host.
			}
		})
	}
}

// newEmbedder reads memory.search once, since OpenClaw restarts its Gateway when that changes.
func (h *Host) newEmbedder() *model.Embedder {
	whole, _ := h.wholeConfig() // doctor reports a file that cannot be read.
	return model.NewEmbedder(h.settings.Host.Embeddings, whole)
}

func (h *Host) embed(ctx context.Context, caller sdk.Caller, in sdk.Texts) (sdk.Vectors, error) {
	return h.embedder.Embed(ctx, caller, in)
}

// embedderFeatures asks about a remote endpoint only where there is one.
func (h *Host) embedderFeatures() []sdk.Feature {
	if h.embedder.Host() == "" || !h.embedder.Remote() {
		return nil
	}
	return []sdk.Feature{{Name: "remote-embeddings", Key: allowRemoteKey, Question: lang.T(
		"Send memories, notes and each message to %s, to recall by meaning? P0 and secrets are never sent.", "把记忆、笔记和每条消息发给 %s，以便按语义回忆吗？P0 和密钥绝不会发送。", h.embedder.Host())}}
}

func (h *Host) whyKeywordsAlone() (why, hint lang.Text) {
	e, off := h.embedder, lang.T("Recall is by keywords alone: ", "目前只按关键词回忆：")
	setOne := lang.T("To recall by meaning too, set base_url and model under %s.host.embeddings.", "如需同时按语义回忆，请设置 %s.host.embeddings 下的 base_url 和 model。", config.SectionPath)
	switch enabled := h.settings.Host.Embeddings.Enabled; {
	case enabled != nil && !*enabled:
		return off.Then(lang.T("host.embeddings.enabled is false", "host.embeddings.enabled 为 false")), lang.T("Set it to true to recall by meaning too.", "设为 true 即可同时按语义回忆。")
	case e.Malformed():
		return off.Then(lang.T("the embeddings endpoint's address does not start with http:// or https://", "向量接口的地址不是以 http:// 或 https:// 开头")), setOne
	case e.AwaitsConsent():
		return off.Then(lang.T("%s is not on this machine, and is sent nothing", "%s 不在本机，不会向它发送任何内容", e.Host())),
			lang.T("To recall by meaning through it, run `ganglion setup --accept remote-embeddings`.", "如需通过它按语义回忆，请运行 `ganglion setup --accept remote-embeddings`。")
	case e.Provider != "":
		return off.Then(lang.T("OpenClaw's provider %q gives no OpenAI-compatible address", "OpenClaw 的提供方 %q 没有兼容 OpenAI 的地址", e.Provider)), setOne
	}
	return off.Then(lang.T("no embeddings endpoint is set", "没有设置向量接口")), setOne
}

func (h *Host) checkEmbedder(ctx context.Context, caller sdk.Caller, d *diagnosis) {
	if h.embedder.ID() == "" {
		severity := sdk.Fine
		if h.embedder.Malformed() {
			severity = sdk.Warning
		}
		why, hint := h.whyKeywordsAlone()
		d.add("embeddings", severity, why, hint)
		return
	}
	h.probeEmbedder(ctx, "embeddings", d)
	for _, one := range h.coverage(ctx, caller, sdk.CatchUp{CountOnly: true}).Coverage {
		var hint lang.Text
		if one.Waiting > 0 {
			hint = lang.T("The Gateway embeds the rest in the background; `ganglion embed` does it now.", "Gateway 会在后台处理其余部分；`ganglion embed` 可立即处理。")
		}
		if one.Error != nil {
			d.AddFailure(d.language, "embedded_"+one.Kind, sdk.Warning, one.Error)
		} else {
			d.add("embedded_"+one.Kind, sdk.Fine, describeCoverage(one), hint)
		}
	}
}

func (h *Host) probeEmbedder(ctx context.Context, check string, d *diagnosis) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	e, started := h.embedder, time.Now()
	dimensions, err := e.Probe(ctx)
	took := time.Since(started)
	works := lang.T("Recall by meaning uses %q at %s: %d dimensions, in %d ms", "按语义回忆使用 %q（%s）：%d 维，用时 %d 毫秒", e.Model(), e.Host(), dimensions, took.Milliseconds())
	switch {
	case err != nil:
		d.AddFailure(d.language, check, sdk.Warning, err)
	case took > e.Patience():
		d.add(check, sdk.Warning, works, lang.T("A turn waits only %d ms for it (host.embeddings.timeout_ms). Keep the model loaded.", "每轮对话只等待 %d 毫秒（host.embeddings.timeout_ms）。请让模型常驻内存。", e.Patience().Milliseconds()))
	default:
		d.add(check, sdk.Fine, works, lang.Text{})
	}
}
