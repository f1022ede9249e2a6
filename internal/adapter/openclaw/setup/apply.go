package setup

import (
	"context"
	"strings"

	"ganglion/internal/adapter/openclaw"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func lock(ctx context.Context, c config.OpenClaw) (unlock func(), err error) {
	return durable.Lock(ctx, c.Own(".setup.lock"))
}

// Apply carries the plan out. After a failure, a new plan goes on from there.
func (p Plan) Apply(ctx context.Context, progress func(lang.Text)) error {
	c := p.request.Config
	unlock, err := lock(ctx, c)
	if err != nil {
		return err
	}
	defer unlock()
	if err := record(c, p); err != nil {
		return err
	}
	if p.Install != "" {
		progress(lang.T("Installing…", "正在安装…"))
		if err := install(ctx, p.request.Package); err != nil {
			return err
		}
	}
	if len(p.Changes) > 0 {
		progress(lang.T("Changing the config…", "正在修改配置…"))
	}
	// OpenClaw lets nobody change settings that were there before the install until it has loaded the plugin once.
	if entry := c.Plugins.Entries.Ganglion; entry != nil && entry.Config != nil && !entry.Hooks.AllowConversationAccess {
		_ = Loads(ctx) // It fails for want of the access that comes next.
	}
	if err := openclaw.Configure(ctx, p.Changes); err != nil || c.At(config.SectionPath) != nil {
		return err
	}
	return durable.Remove(c.StandbyFile())
}

// Loads has OpenClaw load the plugin, and fails unless the hook that answers messages is among those it allows.
func Loads(ctx context.Context) error {
	report, err := openclaw.Run(ctx, "", "plugins", "inspect", "ganglion", "--runtime", "--json")
	if err == nil && !strings.Contains(report, `"before_agent_reply"`) {
		err = sdk.Fail(sdk.Failed,
			lang.T("OpenClaw did not load Ganglion's hooks", "OpenClaw 没有加载 Ganglion 的钩子"),
			lang.T("See: openclaw plugins inspect ganglion --runtime", "请查看：openclaw plugins inspect ganglion --runtime"))
	}
	return err
}
