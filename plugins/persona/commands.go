package persona

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/redact"
	"ganglion/kit/run/git"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/guard"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// statusTimeout is within the hook's. A repository that takes longer counts as having work to lose.
const statusTimeout = 1500 * time.Millisecond

func (c *call) judge(in api.JudgeInput) (api.Judgement, error) {
	dir, err := config.Resolve(cmp.Or(c.caller.Dir, c.caller.Workspace), cmp.Or(in.Dir, "."))
	home, _ := os.UserHomeDir() // With none, ~ is outside the work folder all the same.
	place := guard.Place{Dir: filepath.ToSlash(dir), Home: filepath.ToSlash(home), Dirty: c.isDirty}
	for _, folder := range []string{dir, c.caller.Workspace} {
		// Standing in the home folder does not make all of it the agent's.
		if below, _ := filepath.Rel(folder, home); folder != "" && !filepath.IsLocal(below) {
			place.Work = append(place.Work, filepath.ToSlash(folder))
		}
	}
	reason := c.say(guard.Judge(in.Command, place))
	return api.Judgement{Ask: reason != "", Reason: reason}, err
}

func (c *call) isDirty(dir string, untracked bool) bool {
	changes, err := git.Tree{Dir: filepath.FromSlash(dir), Timeout: statusTimeout}.Run(c.ctx, "status", "--porcelain", "--untracked-files="+map[bool]string{true: "normal", false: "no"}[untracked])
	return changes != "" || err != nil
}

func (c *call) onCommand(command sdk.Command) (sdk.Question, error) {
	if !c.config.Cognition.Enabled || !c.config.Cognition.Guard {
		return sdk.Question{}, nil
	}
	judgement, err := c.judge(api.JudgeInput{Command: command.Line, Dir: command.Dir})
	if !judgement.Ask {
		return sdk.Question{}, err
	}
	description := lang.Clip(redact.Secrets(judgement.Reason), 160) + "\n" + lang.Clip(redact.Secrets(command.Line), 320)
	return sdk.Question{Title: c.say(lang.T("Ganglion: this command looks destructive", "Ganglion：这条命令可能造成破坏")), Description: description}, nil
}
