package setup

import (
	"context"
	"os"
	"strings"

	"ganglion/internal/terminal"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Command serves Op.
type Command struct {
	// ConfigError is what is wrong with our part of the config. It stops all but an uninstall.
	ConfigError error
	OpenClaw    config.OpenClaw
	Terminal    terminal.Terminal
	Features    func() []sdk.Feature
	Expenses    func() []sdk.Expense
	// CheckVersion fails if a built-in plugin does not run on this OpenClaw.
	CheckVersion func(ctx context.Context) (string, error)
	// Diagnose runs doctor on the config as it is by then.
	Diagnose func(ctx context.Context, caller sdk.Caller) (sdk.Findings, error)
}

// Op is the command.
var Op = sdk.Op[setupInput, setupReport]{
	Name:      "setup",
	Summary:   "Install or upgrade the plugin in OpenClaw, and verify; or uninstall it",
	Surfaces:  sdk.CLI,
	OwnerOnly: true,
	Timeout:   sdk.NoTimeout,
	Examples:  []string{"setup", "setup --yes --owner telegram:123456 --accept reports,guard", "setup --uninstall"},
}

type setupInput struct {
	Choices
	Yes       bool `json:"yes,omitempty" jsonschema_description:"Ask nothing. What no flag gives stays as it is."`
	DryRun    bool `json:"dry_run,omitempty" jsonschema_description:"Show what would change, and change nothing."`
	Uninstall bool `json:"uninstall,omitempty" jsonschema_description:"Remove the plugin and undo setup's changes. Your data stays."`
}

type setupReport struct {
	OK       bool          `json:"ok"`
	Changed  bool          `json:"changed"`
	Plan     *Plan         `json:"plan,omitempty"`
	Removal  *Removal      `json:"removal,omitempty"`
	Findings []sdk.Finding `json:"findings,omitempty"`
	text     lang.Text
}

func (r setupReport) Succeeded() bool { return r.OK }

func (r setupReport) Render(language lang.Code) string { return r.text.In(language) }

// change is a Plan or a Removal.
type change interface {
	IsEmpty() bool
	Describe() lang.Text
	Apply(ctx context.Context, progress func(lang.Text)) error
}

var unchanged = lang.T("Nothing was changed.", "没有做任何改动。")

// Run implements Op.
func (c Command) Run(ctx context.Context, caller sdk.Caller, in setupInput) (report setupReport, err error) {
	if in.Uninstall {
		return c.uninstall(ctx, caller, in)
	}
	if c.ConfigError != nil {
		return report, c.ConfigError
	}
	if _, err := c.CheckVersion(ctx); err != nil {
		return report, err
	}
	request := Request{
		Choices:  in.Choices,
		Config:   c.OpenClaw,
		Package:  os.Getenv("GANGLION_PACKAGE"),
		Features: c.Features(),
		Expenses: c.Expenses(),
	}
	if c.Terminal.CanAsk(caller) && !in.Yes && !in.DryRun {
		request.Ask = func(question lang.Text) string { return c.Terminal.Ask(ctx, question.In(caller.Lang)).Text }
	}
	plan, err := NewPlan(ctx, request)
	if err != nil {
		return report, err
	}
	report, err = c.carryOut(ctx, caller, in, plan)
	report.Plan = &plan
	if err == nil && report.OK && !in.DryRun {
		err = c.verify(ctx, caller, &report)
	}
	if len(plan.Left) > 0 && report.OK {
		report.text = lang.Lines(
			report.text,
			lang.T(
				"Off until you run `setup --accept NAME`: %s",
				"以下功能保持关闭，可用 `setup --accept 名称` 开启：%s",
				strings.Join(plan.Left, ", ")))
	}
	return report, err
}

// carryOut shows a change, and makes it once the owner agrees.
func (c Command) carryOut(ctx context.Context, caller sdk.Caller, in setupInput, planned change) (setupReport, error) {
	show := func(text lang.Text) { c.Terminal.Show(text.In(caller.Lang)) }
	switch {
	case planned.IsEmpty():
		return setupReport{OK: true, text: lang.T("Nothing needs changing.", "无需任何改动。")}, nil
	case in.DryRun:
		return setupReport{OK: true, text: lang.Lines(planned.Describe(), unchanged)}, nil
	case !in.Yes && !c.Terminal.CanAsk(caller):
		needsYes := lang.T(
			"There is no terminal to ask in. If the owner agrees, run this again with --yes.",
			"当前没有可以询问的终端。主人同意后，请加上 --yes 重新运行。")
		return setupReport{text: lang.Lines(planned.Describe(), unchanged, needsYes)}, nil
	}
	show(planned.Describe())
	if !in.Yes && !c.Terminal.Agrees(ctx, lang.T("Go on?", "继续吗？").In(caller.Lang)) {
		return setupReport{text: unchanged}, ctx.Err()
	}
	return setupReport{OK: true, Changed: true}, planned.Apply(ctx, show)
}

// verify has OpenClaw load the plugin, and runs doctor on the config as it now is.
func (c Command) verify(ctx context.Context, caller sdk.Caller, report *setupReport) error {
	c.Terminal.Show(lang.T("Verifying…", "正在验证…").In(caller.Lang))
	found, err := c.Diagnose(ctx, caller)
	found.AddFailure(caller.Lang, "hooks", sdk.Broken, Loads(ctx))
	report.OK = !found.HasBroken()
	report.Findings = found.Findings
	report.text = lang.Lines(report.text, lang.Plain(found.Render(caller.Lang)))
	if report.OK && report.Changed {
		report.text = lang.Lines(report.text,
			lang.T(
				"\nReady. Restart the Gateway (openclaw gateway restart), and tell your agent: Remember that I am allergic to peanuts",
				"\n已就绪。请重启 Gateway（openclaw gateway restart），然后对智能体说：记住 我对花生过敏"),
			lang.T(
				"For the `ganglion` command, put %s on your PATH. `ganglion import` brings in your old tools' data.",
				"把 %s 加入 PATH 即可使用 `ganglion` 命令。`ganglion import` 可以导入旧工具的数据。",
				c.OpenClaw.Own("bin")))
	}
	return err
}

func (c Command) uninstall(ctx context.Context, caller sdk.Caller, in setupInput) (setupReport, error) {
	if _, err := config.LoadFrom(c.OpenClaw.Paths); err != nil {
		return setupReport{}, err
	}
	removal, err := NewRemoval(ctx, c.OpenClaw, c.ConfigError != nil)
	if err != nil {
		return setupReport{}, err
	}
	report, err := c.carryOut(ctx, caller, in, removal)
	report.Removal = &removal
	if report.Changed {
		report.text = lang.T(
			"Uninstalled. Your data is still in %s. `clawhub uninstall ganglion` removes the skill, if you have it.",
			"已卸载。你的数据仍在 %s。如果还装有技能，可用 `clawhub uninstall ganglion` 移除。",
			c.OpenClaw.Own())
	}
	return report, err
}
