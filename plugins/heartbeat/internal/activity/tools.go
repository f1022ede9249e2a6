package activity

import (
	"log/slog"
	"path"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/run/command"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxCommandCharacters = 300
	maxToolCharacters    = 60
	maxErrorCharacters   = 120
)

var skillFile = words.NewPattern(`[^\s"']*[/\\]SKILL\.md\b`)

// ToolUse counts a tool call, and keeps a command as an event. A skill counts as used whoever's turn it was.
func (r *Recorder) ToolUse(caller sdk.Caller, now time.Time, use sdk.ToolUse) {
	if skill, ok := skillRead(use); ok {
		r.addSkillUse(skill)
	}
	if !isCounted(caller) {
		slog.Debug("a tool call is not counted, since it is not in the owner's direct chat, or is incognito")
		return
	}
	r.Count(now, func(f *api.Figures) { f.Tools[lang.Clip(use.Tool, maxToolCharacters)]++ })
	slog.Debug("a tool call is counted", "command", use.Command != "")
	if use.Command != "" {
		r.addCommand(caller.Run, now, use)
	}
}

func (r *Recorder) addCommand(turn string, now time.Time, use sdk.ToolUse) {
	line := lang.Clip(redact.Secrets(use.Command), maxCommandCharacters)
	e := Event{
		Time:       now,
		Turn:       learned.Hash(turn),
		Command:    line,
		Dir:        use.Dir,
		Failed:     command.Parse(line).Failed(use.ExitCode, use.Output),
		DurationMS: use.DurationMS,
	}
	if e.Failed {
		output := redact.Echoes(use.Output, redact.Values(use.Command))
		e.Error = run.Last(lang.OneLine(output), maxErrorCharacters)
	}
	r.Count(now, func(f *api.Figures) {
		f.Commands++
		if e.Failed {
			f.FailedCommands++
		}
	})
	r.addEvent(e)
}

// skillRead gives the name of the folder whose SKILL.md a tool call has read.
func skillRead(use sdk.ToolUse) (skill string, ok bool) {
	named := use.Path + " " + use.Command
	if use.Failed || use.Tool != "read" && use.Tool != "exec" || !strings.Contains(named, "SKILL.md") {
		return "", false
	}
	file := skillFile().FindString(named)
	return path.Base(path.Dir(strings.ReplaceAll(file, `\`, "/"))), file != ""
}

func (r *Recorder) addSkillUse(skill string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unwritten.skillUses == nil {
		r.unwritten.skillUses = map[string]int{}
	}
	r.unwritten.skillUses[skill]++
}
