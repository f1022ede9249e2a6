package persona

import (
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Config is the plugin's section of the config.
type Config struct {
	Bootstrap struct {
		System
		Offer bool `json:"offer,omitempty" jsonschema:"default=true" jsonschema_description:"Offer it once, to an agent that has no identity."`
	} `json:"bootstrap,omitempty" jsonschema_description:"The guided set-up, and the identity that it gives the model."`
	Emotion   System `json:"emotion,omitempty" jsonschema_description:"Mood, energy, connection, stress and XP."`
	Input     System `json:"input,omitempty" jsonschema_description:"Intent, sentiment and dates, for emotion and corrections."`
	Cognition struct {
		System
		Guard bool `json:"guard,omitempty" jsonschema:"default=false" jsonschema_description:"Send destructive commands to OpenClaw's approval flow."`
	} `json:"cognition,omitempty" jsonschema_description:"Learning from feedback, pointing to task-tree, and the command guard."`
	Output struct {
		System
		Style       string `json:"style,omitempty" jsonschema:"enum=direct,enum=friendly,enum=formal,enum=casual,enum=technical" jsonschema_description:"The style, until the set-up or your feedback gives one."`
		FailureLine bool   `json:"failure_line,omitempty" jsonschema:"default=false" jsonschema_description:"Add a line under a reply whose last real command still fails."`
	} `json:"output,omitempty" jsonschema_description:"Style and receipts."`
}

// System is the switch of one of the five.
type System struct {
	Enabled bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"Whether it has any effect."`
}

var features = []sdk.Feature{
	{Name: "guard", Key: "cognition.guard", Question: lang.T(
		"Ask you before the agent runs a destructive command? With nobody there to approve, it does not run.",
		"智能体运行危险命令前先请你批准吗？没人批准时命令不会运行。")},
	{Name: "failure-line", Key: "output.failure_line", Question: lang.T(
		"Add a line under a reply whose last command failed?",
		"最后一条命令失败时，在回复下方加一行说明吗？")},
}

// turnedOff is the error for an operation whose system is off.
func turnedOff(system string) error {
	return sdk.Fail(sdk.Disabled,
		lang.T("persona's %s is turned off", "persona 的 %s 已关闭", system),
		lang.T("Set persona.%s.enabled to true.", "请把 persona.%s.enabled 设为 true。", system))
}
