package host

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/internal/config"
	"ganglion/internal/openclaw"
	"ganglion/internal/setup"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const recentFaults = 24 * time.Hour

var doctorOp = sdk.Op[sdk.None, diagnosis]{
	Name: "doctor", Summary: "Check the set-up, start each plugin, and list recent faults", Surfaces: sdk.CLI, OwnerOnly: true, Examples: []string{"doctor"},
}

type diagnosis struct {
	OK       bool          `json:"ok"`
	Findings []sdk.Finding `json:"findings"`
	language lang.Code
}

func (d diagnosis) Succeeded() bool { return d.OK }

func (d diagnosis) Render(lang.Code) string {
	marks := map[sdk.Severity]string{sdk.Fine: "✓", sdk.Warning: "!", sdk.Broken: "✗"}
	var lines []string
	for _, finding := range d.Findings {
		lines = append(lines, marks[finding.Severity]+" "+finding.Message)
		if finding.Hint != "" {
			lines = append(lines, "  "+finding.Hint)
		}
	}
	return strings.Join(lines, "\n")
}

func (d *diagnosis) add(check string, severity sdk.Severity, message, hint lang.Text) {
	d.Findings = append(d.Findings, sdk.NewFinding(d.language, check, severity, message, hint))
}

func (d *diagnosis) addError(check string, err error) {
	failure := sdk.Explain(err, d.language)
	d.add(check, sdk.Broken, lang.Plain(failure.Message), lang.Plain(failure.Hint))
}

func (h *Host) doctor(ctx context.Context, caller sdk.Caller, none sdk.None) (diagnosis, error) {
	d := diagnosis{language: caller.Lang}
	if h.configError != nil {
		d.addError("config", h.configError)
	} else {
		whole, err := h.wholeConfig()
		if err != nil {
			d.addError("config", err)
		}
		d.Findings = append(d.Findings, setup.Inspect(whole, caller.Lang)...)
		h.checkVersion(ctx, whole, &d)
		h.checkPlugins(ctx, &d)
		h.checkEmbedder(ctx, caller, &d)
		for found := range emit(ctx, h, sdk.OnCheckup, caller, &none) {
			d.Findings = append(d.Findings, found.Findings...)
		}
		h.checkFaults(&d)
	}
	d.OK = !slices.ContainsFunc(d.Findings, func(f sdk.Finding) bool { return f.Severity == sdk.Broken })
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

func (h *Host) checkFaults(d *diagnosis) {
	faults, err := h.faults.read()
	if err != nil {
		d.addError("faults", err)
	}
	faults = slices.DeleteFunc(faults, func(f fault) bool { return time.Since(f.Time) > recentFaults })
	if len(faults) > 0 {
		last := faults[len(faults)-1]
		d.add("faults", sdk.Warning, lang.T("Faults in the last day: %d. The latest, at %s: %s %s", "过去一天有 %d 次故障。最近一次在 %s：%s %s", len(faults), last.Time.Format(time.RFC3339), last.Plugin, last.Message),
			lang.T("All are in %s.", "完整记录见 %s。", h.faults.path))
	}
}
