// Package load checks a plugin, built in or outside, and readies it for the host.
package load

import (
	"encoding/json"
	"io"
	"os"

	"ganglion/internal/faults"
	"ganglion/internal/host"
	"ganglion/internal/settings"
	"ganglion/internal/supervisor"
	"ganglion/kit/config"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Builtin is a plugin that ships in our binary.
type Builtin struct {
	Plugin  sdk.Plugin // Only described here; it runs in Command's process.
	Skill   string     // Its SKILL.md.
	Command []string
}

// Loader has what all plugins are started with.
type Loader struct {
	Host            *host.Host
	Paths           config.Paths
	OpenClawVersion string  // "" outside OpenClaw.
	Env             sdk.Env // All but Config.
	Faults          *faults.Log
	Stderr          io.Writer
}

// Builtin takes the plugin's section of the config, which is nil when the config is bad.
func (l Loader) Builtin(builtin Builtin, descriptor sdk.Descriptor, section json.RawMessage) *host.Plugin {
	p := &host.Plugin{Descriptor: descriptor, Enabled: settings.IsOn(section)}
	p.Skill, p.Problem = l.checkSkill(descriptor.ID, builtin.Skill)
	if p.Problem == nil {
		l.supervise(p, supervisor.Launch{Command: builtin.Command, Environ: os.Environ()}, section)
	}
	return p
}

func (l Loader) checkSkill(id, markdown string) (manifest.Skill, error) {
	skill, err := manifest.ParseSkill(markdown)
	if err == nil && skill.Name != id {
		err = &manifest.Problem{
			Field:   "name",
			Message: lang.T("SKILL.md names %q, and the config names %q", "SKILL.md 中的名称是 %q，配置中的是 %q", skill.Name, id),
			Mend:    lang.T("Use the plugin's own name as its id.", "请用插件自己的名称作为 id。"),
		}
	}
	if err == nil {
		err = skill.RunsOn(manifest.Versions{Ganglion: sdk.Version, OpenClaw: l.OpenClawVersion})
	}
	return skill, sdk.FailOn(sdk.InvalidConfig, err)
}

func (l Loader) supervise(p *host.Plugin, launch supervisor.Launch, section json.RawMessage) {
	p.Config = section
	launch.Env = l.Env
	launch.Env.Config = section
	launch.Stderr = l.Stderr
	launch.Callback = l.Host.CallbackFor(p)
	p.Process = supervisor.New(p.ID(), launch, l.Faults)
}
