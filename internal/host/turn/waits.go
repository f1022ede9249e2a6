package turn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ganglion/internal/host"
	"ganglion/kit/durable"
	"ganglion/sdk"
)

// waits is whose answers the plugins await. It is on disk, since the answer may come to another process.
type waits struct{ dir string }

type wait struct {
	Plugin string    `json:"plugin"`
	Home   string    `json:"home"`
	Person string    `json:"person"`
	Until  time.Time `json:"until"`
}

func (w wait) isFor(caller sdk.Caller) bool {
	return w.Home == caller.Home() && w.Person == caller.Person()
}

func (w waits) logOf(agent string) durable.Log[wait] {
	return durable.Log[wait]{Path: filepath.Join(w.dir, agent+".jsonl")}
}

func (w waits) pluginsAwaiting(caller sdk.Caller) (ids []string) {
	all, _ := w.logOf(caller.Agent).Read() // Then the answer goes to the model.
	for _, one := range all {
		if one.isFor(caller) && time.Now().Before(one.Until) {
			ids = append(ids, one.Plugin)
		}
	}
	return ids
}

// Await implements sdk.Await.
func (t *Turns) Await(ctx context.Context, caller sdk.Caller, in sdk.Awaited) (sdk.None, error) {
	plugin, log := host.CallingPlugin(ctx), t.waits.logOf(caller.Agent)
	if _, err := os.Stat(log.Path); in.Until.IsZero() && errors.Is(err, os.ErrNotExist) {
		return sdk.None{}, nil
	}
	return sdk.None{}, log.Rewrite(ctx, func(all []wait) ([]wait, error) {
		all = slices.DeleteFunc(all, func(w wait) bool { return w.Plugin == plugin && w.isFor(caller) })
		all = append(all, wait{Plugin: plugin, Home: caller.Home(), Person: caller.Person(), Until: in.Until})
		return slices.DeleteFunc(all, func(w wait) bool { return w.Until.Before(time.Now()) }), nil
	})
}
