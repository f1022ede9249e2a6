package cli

import (
	"context"
	"fmt"
	"reflect"
	"sync"

	"ganglion/internal/pack"
	"ganglion/kit/config"
	"ganglion/sdk"
)

// livePack is a pack that follows the config file, for a command that goes on serving while someone mends that.
type livePack struct {
	build func(pack.Options) *pack.Pack

	mu      sync.RWMutex // Calls hold it for reading, so a pack is closed only between them.
	options pack.Options
	current *pack.Pack
}

func newLivePack(ctx context.Context, options pack.Options) *livePack {
	build := func(options pack.Options) *pack.Pack { return pack.New(ctx, options) }
	return &livePack{build: build, options: options, current: build(options)}
}

// Call implements sdk.Host.
func (l *livePack) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	l.follow()
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.current.Call(ctx, request)
}

// Workspace gives an agent's folder, by the config as it is now.
func (l *livePack) Workspace(agent string) (string, error) {
	return l.follow().Workspace(agent)
}

// follow reads the config, and makes the pack anew if that has changed.
func (l *livePack) follow() config.OpenClaw {
	read, err := config.Load()
	isCurrent := func() bool {
		return reflect.DeepEqual(read, l.options.OpenClaw) && fmt.Sprint(err) == fmt.Sprint(l.options.ConfigError)
	}
	l.mu.RLock()
	unchanged := isCurrent()
	l.mu.RUnlock()
	if unchanged {
		return read
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !isCurrent() {
		l.current.Close()
		l.options.OpenClaw = read
		l.options.ConfigError = err
		l.current = l.build(l.options)
	}
	return read
}

// Close stops the plugins.
func (l *livePack) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current.Close()
}
