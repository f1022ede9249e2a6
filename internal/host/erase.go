package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// keepers gives the hooks of an event that is about stored data. A plugin that is off still has its files.
func (h *Host) keepers(event, agent string) (hooks []hook) {
	for _, m := range h.plugins {
		at := slices.IndexFunc(m.descriptor.Operations, func(op sdk.Operation) bool { return op.Name == event })
		if at >= 0 && m.problem == nil && (m.supervisor.pid() != 0 || h.hasData(m, agent)) {
			hooks = append(hooks, hook{m, m.descriptor.Operations[at].Spec})
		}
	}
	return hooks
}

// hasData holds too for a plugin that does not say where its data is.
func (h *Host) hasData(m *member, agent string) bool {
	return len(m.descriptor.Data) == 0 || slices.ContainsFunc(m.descriptor.Data, func(place string) bool {
		_, err := os.Stat(filepath.Join(h.options.OpenClaw.Root, strings.ReplaceAll(place, "{agent}", agent)))
		return err == nil
	})
}

// askKeeper leaves no process behind of a plugin that is off.
func askKeeper[In, Out any](ctx context.Context, keeper hook, event sdk.Op[In, Out], caller sdk.Caller, in In) (Out, error) {
	if !keeper.plugin.enabled {
		defer keeper.plugin.supervisor.rest()
	}
	return event.Call(ctx, keeper, caller, in)
}

// erase asks all plugins at once, and names each that fails, so that a forget never passes for whole when it is not.
func (h *Host) erase(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (all sdk.Leftovers, _ error) {
	if !caller.Owner {
		return all, sdk.Fail(sdk.Denied, lang.T("only the owner's words are erased from every plugin", "只有主人的内容才会从所有插件中删除"), lang.Text{})
	}
	var mu sync.Mutex
	gather := func(id string, left sdk.Leftovers, err error) {
		mu.Lock()
		defer mu.Unlock()
		all.Erased = append(all.Erased, left.Erased...)
		all.Places = append(all.Places, left.Places...)
		if err != nil {
			all.Failures = append(all.Failures, id+": "+sdk.Explain(err, caller.Lang).Message)
		}
	}
	var asking sync.WaitGroup
	for _, keeper := range h.keepers(sdk.OnForget.Name, caller.Agent) {
		asking.Go(func() {
			left, err := askKeeper(ctx, keeper, sdk.OnForget, caller, in)
			gather(keeper.plugin.descriptor.ID, left, err)
		})
	}
	if !in.Outdated {
		gather("outbox", sdk.Leftovers{}, h.eraseOwn(ctx, caller, erasure.All(in)))
	}
	asking.Wait()
	slices.Sort(all.Places)
	slices.Sort(all.Failures)
	return all, nil
}

// eraseOwn covers the messages that wait for the owner or the model.
func (h *Host) eraseOwn(ctx context.Context, caller sdk.Caller, phrases erasure.Phrases) error {
	h.reminders.mask(caller, phrases)
	if _, err := os.Stat(h.agentFile(caller, damagedFile)); err != nil && !h.hasOutbox(caller) {
		return nil
	}
	unlock, err := durable.Lock(ctx, h.agentFile(caller, outboxLock))
	if err != nil {
		return err
	}
	defer unlock()
	return errors.Join(phrases.Scrub(h.agentFile(caller, outboxFile), "text"), phrases.Scrub(h.agentFile(caller, damagedFile), "text"))
}

// memoryCommand is our own command, run by the agent, with words that the owner may be having forgotten or sealed.
var memoryCommand = words.NewPattern(`(?s)(\bganglion(?:\.mjs|\.exe)?["']?(?: +--[\w-]+(?:[ =][\w./-]+)??)* +(?:say|memory +(?:forget|save|correct|search))) .*`)

// withoutMemories keeps those words from the plugins that log commands, which hear of this one only after the erasing.
func withoutMemories(result sdk.ToolResult) sdk.ToolResult {
	if strings.Contains(result.Command, "ganglion") && memoryCommand.In(result.Command) {
		result.Command = memoryCommand().ReplaceAllString(result.Command, "$1 …")
		result.Output = ""
	}
	return result
}

func (h *Host) toolResult(ctx context.Context, caller sdk.Caller, result sdk.ToolResult) (sdk.Attachment, error) {
	return gather(sdk.OnToolResult)(h, ctx, caller, withoutMemories(result))
}

func (h *Host) toolUse(ctx context.Context, caller sdk.Caller, use sdk.ToolUse) (sdk.None, error) {
	use.ToolResult = withoutMemories(use.ToolResult)
	return broadcast(sdk.OnToolUse)(h, ctx, caller, use)
}
