package host

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/internal/adapter/openclaw"
	"ganglion/internal/adapter/openclaw/setup"
	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const recentFaults = 24 * time.Hour

var doctorOp = sdk.Op[sdk.None, diagnosis]{
	Name: "doctor", Summary: "Check the set-up, start each plugin, and list recent faults", Surfaces: sdk.CLI, OwnerOnly: true, Examples: []string{"doctor"},
}

type diagnosis struct {
	OK bool `json:"ok"`
	sdk.Findings
	language lang.Code
}

func (d diagnosis) Succeeded() bool { return d.OK }

func (d diagnosis) Render(lang.Code) string {
	marks := map[sdk.Severity]string{sdk.Fine: "✓", sdk.Warning: "!", sdk.Broken: "✗"}
	var lines []string
	for _, finding := range d.Findings.Findings {
		lines = append(lines, marks[finding.Severity]+" "+finding.Message)
		if finding.Hint != "" {
			lines = append(lines, "  "+finding.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

func (d *diagnosis) add(check string, severity sdk.Severity, message, hint lang.Text) {
	d.Add(d.language, check, severity, message, hint)
}

func (d *diagnosis) addError(check string, err error) {
	d.AddFailure(d.language, check, sdk.Broken, err)
}

func (d *diagnosis) include(found sdk.Findings) {
	d.Findings.Findings = append(d.Findings.Findings, found.Findings...)
}

func (h *Host) doctor(ctx context.Context, caller sdk.Caller, none sdk.None) (diagnosis, error) {
	d := diagnosis{language: caller.Lang}
	if h.configError != nil {
		d.addError("config", h.configError)
	} else {
		whole, err := h.wholeConfig()
		d.addError("config", err)
		d.include(setup.Inspect(whole, caller.Lang))
		h.checkVersion(ctx, whole, &d)
		h.checkPlugins(ctx, &d)
		h.checkEmbedder(ctx, caller, &d)
		for found := range emit(ctx, h, sdk.OnCheckup, caller, &none) {
			d.include(found)
		}
		h.checkLogs(caller, &d)
		h.checkFaults(&d)
	}
	d.OK = !slices.ContainsFunc(d.Findings.Findings, func(f sdk.Finding) bool { return f.Severity == sdk.Broken })
	return d, ctx.Err()
}

// wholeConfig reads the file inside OpenClaw, whose entry sends only our part.
func (h *Host) wholeConfig() (config.OpenClaw, error) {
	if h.options.Inside == nil {
		return h.options.OpenClaw, nil
	}
	return config.LoadFrom(h.options.OpenClaw.Paths)
}

func (h *Host) checkVersion(ctx context.Context, installed config.OpenClaw, d *diagnosis) {
	if h.options.Inside != nil || !installed.Exists {
		return // Inside, each plugin has been checked against the running version.
	}
	version, err := h.supportedVersion(ctx)
	switch {
	case sdk.HasCode(err, sdk.InvalidConfig):
		d.addError("openclaw_version", err)
	case err != nil:
		d.add("openclaw_version", sdk.Warning, lang.T("OpenClaw's version is unknown: ", "无法得知 OpenClaw 的版本：").Then(sdk.Wording(err, d.language)), lang.Text{})
	default:
		d.add("openclaw_version", sdk.Fine, lang.T("OpenClaw %s is supported", "支持 OpenClaw %s", version), lang.Text{})
	}
}

// supportedVersion asks OpenClaw's command for its version, and fails with InvalidConfig if a built-in plugin does not run on it.
func (h *Host) supportedVersion(ctx context.Context) (string, error) {
	version, err := openclaw.Version(ctx)
	for _, m := range h.plugins[1:] {
		if err == nil && !m.outside {
			err = sdk.FailOn(sdk.InvalidConfig, m.skill.RunsOn(manifest.Versions{OpenClaw: version}))
		}
	}
	return version, err
}

func (h *Host) checkPlugins(ctx context.Context, d *diagnosis) {
	for _, m := range h.plugins[1:] {
		id, err := m.descriptor.ID, m.problem
		if !m.enabled {
			d.add(id, sdk.Fine, lang.T("%s is turned off", "%s 已关闭", id), lang.Text{})
			continue
		}
		if err == nil {
			_, err = m.supervisor.ensure(ctx)
		}
		if err != nil {
			d.addError(id, err)
			continue
		}
		d.add(id, sdk.Fine, lang.T("%s %s starts", "%s %s 可以启动", id, m.skill.Version), lang.Text{})
	}
}

// checkLogs covers every plugin's logs, since their readers all pass over a damaged line in silence.
func (h *Host) checkLogs(caller sdk.Caller, d *diagnosis) {
	for _, folder := range []string{h.options.OpenClaw.Own(), h.agentFile(caller, "")} {
		logs, _ := doublestar.Glob(os.DirFS(folder), "{*,*/*}.jsonl") // The pattern is sound.
		for _, name := range logs {
			path := filepath.Join(folder, name)
			damage, err := durable.DamageIn(path)
			if d.AddFailure(d.language, "logs", sdk.Warning, err); damage.Numbers != nil {
				d.add("logs", sdk.Warning, lang.T("Lines of %s that cannot be read: %d. The first is line %d", "%s 中有 %d 行无法读取，第一处在第 %d 行", path, len(damage.Numbers), damage.Numbers[0]),
					lang.T("They are passed over. Mend or delete them; if one recorded a forget, forget that again.", "这些行会被跳过。请修复或删除它们；如果其中记录的是一次遗忘，请再遗忘一次。"))
			}
		}
	}
}

func (h *Host) checkFaults(d *diagnosis) {
	faults, err := h.faults.read()
	d.addError("faults", err)
	faults = slices.DeleteFunc(faults, func(f fault) bool { return time.Since(f.Time).Abs() > recentFaults })
	if len(faults) > 0 {
		last := faults[len(faults)-1]
		d.add("faults", sdk.Warning, lang.T("Faults in the last day: %d. The latest, at %s: %s %s", "过去一天有 %d 次故障。最近一次在 %s：%s %s", len(faults), last.Time.Format(time.RFC3339), last.Plugin, last.Message),
			lang.T("All are in %s.", "完整记录见 %s。", h.faults.path))
	}
}
