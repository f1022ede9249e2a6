// Package erase has every plugin drop its copies of words that the owner has had forgotten.
package erase

import (
	"context"
	"slices"
	"sync"

	"ganglion/internal/host"
	"ganglion/internal/outbox"
	"ganglion/kit/erasure"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Eraser serves sdk.Erase.
type Eraser struct {
	Host   *host.Host
	Outbox *outbox.Outbox
}

// Erase asks all plugins at once, and names each that fails, so that a forget never passes for whole when it is not.
func (e Eraser) Erase(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (all sdk.Leftovers, _ error) {
	if !caller.Owner {
		return all, sdk.Fail(sdk.Denied,
			lang.T("only the owner's words are erased from every plugin", "只有主人的内容才会从所有插件中删除"),
			lang.Text{})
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
	gather("host", sdk.Leftovers{}, e.Host.Erasures().Note(caller.Agent))
	var asking sync.WaitGroup
	for _, keeper := range e.Host.Keepers(sdk.OnForget.Name, caller.Agent) {
		asking.Go(func() {
			left, err := host.AskAfterQueue(ctx, keeper, sdk.OnForget, caller, in)
			gather(keeper.Plugin.ID(), left, err)
		})
	}
	if !in.Outdated {
		gather("outbox", sdk.Leftovers{}, e.Outbox.Erase(ctx, caller, erasure.All(in)))
	}
	asking.Wait()
	slices.Sort(all.Places)
	slices.Sort(all.Failures)
	return all, nil
}
