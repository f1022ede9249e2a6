// Package doctor checks the set-up, the plugins and their logs.
package doctor

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/internal/adapter/openclaw"
	"ganglion/internal/adapter/openclaw/setup"
	"ganglion/internal/embedding"
	"ganglion/internal/faults"
	"ganglion/internal/host"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const recentFaults = 24 * time.Hour

// Op is the command.
var Op = sdk.Op[sdk.None, Diagnosis]{
	Name: "doctor", Summary: "Check the set-up, start each plugin, and list recent faults",
	Surfaces: sdk.CLI, OwnerOnly: true, Examples: []string{"doctor"},
}

// Diagnosis is its result.
type Diagnosis struct {
	OK bool `json:"ok"`
	sdk.Findings
}

// Succeeded implements sdk.Outcome.
func (d Diagnosis) Succeeded() bool { return d.OK }

// Doctor has what is checked.
type Doctor struct {
	Host      *host.Host
	Embedding *embedding.Service
	Faults    *faults.Log
	Paths     config.Paths
	// Config reads the whole of OpenClaw's config, and ConfigError is what is wrong with our part.
	Config      func() (config.OpenClaw, error)
	ConfigError error
	IsInside    bool // Whether the host runs inside OpenClaw.
}

// Diagnose implements Op.
func (d Doctor) Diagnose(ctx context.Context, caller sdk.Caller, none sdk.None) (Diagnosis, error) {
	var all sdk.Findings
	if d.ConfigError != nil {
		all.AddFailure(caller.Lang, "config", sdk.Broken, d.ConfigError)
		return Diagnosis{Findings: all}, ctx.Err()
	}
	whole, err := d.Config()
	all.AddFailure(caller.Lang, "config", sdk.Broken, err)
	all.Include(setup.Inspect(whole, caller.Lang))
	all.Include(d.checkVersion(ctx, caller, whole))
	all.Include(d.checkPlugins(ctx, caller))
	all.Include(d.Embedding.Check(ctx, caller))
	for _, found := range host.Ask(ctx, d.Host, sdk.OnCheckup, caller, &none) {
		all.Include(found)
	}
	all.Include(d.checkLogs(caller))
	all.Include(d.checkFaults(caller))
	nameAgent(all, caller.Agent)
	return Diagnosis{OK: !all.HasBroken(), Findings: all}, ctx.Err()
}

var ourCommand = words.NewPattern("`ganglion [^`]*")

// nameAgent makes the commands in the hints act on the agent that was checked, and not on the default one.
func nameAgent(found sdk.Findings, agent string) {
	if agent == "" || agent == "main" {
		return
	}
	for i, finding := range found.Findings {
		found.Findings[i].Hint = ourCommand().ReplaceAllString(finding.Hint, "$0 --agent "+agent)
	}
}

func (d Doctor) checkVersion(ctx context.Context, caller sdk.Caller, installed config.OpenClaw) (found sdk.Findings) {
	if d.IsInside || !installed.Exists {
		return found // Inside, each plugin has been checked against the running version.
	}
	version, err := d.SupportedVersion(ctx)
	switch {
	case sdk.HasCode(err, sdk.InvalidConfig):
		found.AddFailure(caller.Lang, "openclaw_version", sdk.Broken, err)
	case err != nil:
		found.Add(caller.Lang, "openclaw_version", sdk.Warning,
			lang.T("OpenClaw's version is unknown: ", "无法得知 OpenClaw 的版本：").Then(sdk.Wording(err, caller.Lang)),
			lang.Text{})
	default:
		found.Add(caller.Lang, "openclaw_version", sdk.Fine, lang.T("OpenClaw %s is supported", "支持 OpenClaw %s", version), lang.Text{})
	}
	return found
}

// SupportedVersion asks OpenClaw's command for its version, and fails with InvalidConfig if a built-in plugin does not run on it.
func (d Doctor) SupportedVersion(ctx context.Context) (string, error) {
	version, err := openclaw.Version(ctx)
	for _, p := range d.Host.Plugins() {
		if err == nil && !p.Outside {
			err = sdk.FailOn(sdk.InvalidConfig, p.Skill.RunsOn(manifest.Versions{OpenClaw: version}))
		}
	}
	return version, err
}

func (d Doctor) checkPlugins(ctx context.Context, caller sdk.Caller) (found sdk.Findings) {
	for _, p := range d.Host.Plugins() {
		id := p.ID()
		if !p.Enabled {
			found.Add(caller.Lang, id, sdk.Fine, lang.T("%s is turned off", "%s 已关闭", id), lang.Text{})
			continue
		}
		err := p.Problem
		if err == nil {
			err = p.Process.Start(ctx)
		}
		if err != nil {
			found.AddFailure(caller.Lang, id, sdk.Broken, err)
			continue
		}
		found.Add(caller.Lang, id, sdk.Fine, lang.T("%s %s starts", "%s %s 可以启动", id, p.Skill.Version), lang.Text{})
	}
	return found
}

// checkLogs covers every plugin's logs, since their readers all pass over a damaged line in silence.
func (d Doctor) checkLogs(caller sdk.Caller) (found sdk.Findings) {
	for _, folder := range []string{d.Paths.Own(), d.Paths.Own("agents", caller.Agent)} {
		logs, _ := doublestar.Glob(os.DirFS(folder), "{*,*/*,memory/learning/*}.jsonl") // The pattern is sound.
		for _, name := range logs {
			path := filepath.Join(folder, name)
			damage, err := durable.DamageIn(path)
			found.AddFailure(caller.Lang, "logs", sdk.Warning, err)
			if damage.Numbers != nil {
				found.Add(caller.Lang, "logs", sdk.Warning,
					lang.T(
						"Lines of %s that cannot be read: %d. The first is line %d",
						"%s 中有 %d 行无法读取，第一处在第 %d 行",
						path, len(damage.Numbers), damage.Numbers[0]),
					lang.T(
						"They are passed over. Mend or delete them; if one recorded a forget, forget that again.",
						"这些行会被跳过。请修复或删除它们；如果其中记录的是一次遗忘，请再遗忘一次。"))
			}
		}
	}
	return found
}

func (d Doctor) checkFaults(caller sdk.Caller) (found sdk.Findings) {
	recent, err := d.Faults.Read()
	found.AddFailure(caller.Lang, "faults", sdk.Broken, err)
	recent = slices.DeleteFunc(recent, func(f faults.Fault) bool { return time.Since(f.Time).Abs() > recentFaults })
	if len(recent) > 0 {
		last := recent[len(recent)-1]
		found.Add(caller.Lang, "faults", sdk.Warning,
			lang.T(
				"Faults in the last day: %d. The latest, at %s: %s %s",
				"过去一天有 %d 次故障。最近一次在 %s：%s %s",
				len(recent), last.Time.Format(time.RFC3339), last.Plugin, last.Message),
			lang.T("All are in %s.", "完整记录见 %s。", d.Faults.Path))
	}
	return found
}
