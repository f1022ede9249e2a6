// Package routines holds the built-in jobs, each a jobs.Routine. The docs and the config call them rhythms.
package routines

import (
	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/runner"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A step is one part of a routine. It gives a line for the receipt, and may do so with an error too.
type step struct {
	name lang.Text
	run  func() (lang.Text, error)
}

// runSteps goes on after a step that fails, and the run is then partial.
func runSteps(routine string, language lang.Code, steps ...step) api.Ran {
	ran := api.Ran{Status: api.Done, Receipt: sdk.Receipt{Command: "(" + routine + ")"}}
	var lines []lang.Text
	for _, next := range steps {
		line, err := next.run()
		lines = append(lines, line)
		if err != nil {
			cause := sdk.Explain(err, language).Message
			lines = append(lines, next.name.Then(lang.T(" could not run: %s", "未能运行：%s", cause)))
			ran.Status = api.Partial
			ran = ran.Because(next.name.Then(lang.T(" could not run", "未能运行")), language)
		}
	}
	ran.Receipt.Output = lang.Clip(redact.Secrets(lang.Lines(lines...).In(language)), runner.ReplyCharacters)
	return ran
}
