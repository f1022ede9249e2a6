package runner

import (
	"fmt"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// Only a reader can tell "Sam posts it at 9" from "post it at 9". The job's own turn does, so it costs no further call.
const (
	whetherMeant = "The job below was imported from the user's file, and they have not confirmed it. Before anything else, read its name and its text%s. " +
		"If those words say that you are not to do it at present (it is put off, over, out of season, only an idea, or someone else's), " +
		"use no tool, and reply only ON_HOLD: followed by those words, copied exactly. The user is then asked. " +
		"A condition that each run should check is no such thing.\n\n"
	andTheTop = ", and the top of that file, which is %q"
)

var saysOnHold = words.NewPattern("(?m)^[\\s*`]*(?:(?i:on_hold)|ON[ -]HOLD)[\\s*`:：–—-]*(.*)")

func (a attempt) askWhetherMeant() string {
	switch {
	case a.unconfirmed == nil:
		return ""
	case a.unconfirmed.Top == "":
		return fmt.Sprintf(whetherMeant, "")
	}
	return fmt.Sprintf(whetherMeant, fmt.Sprintf(andTheTop, a.unconfirmed.Top))
}

// whyOnHold quotes the model only if the user did write those words.
func (a attempt) whyOnHold(reply string) lang.Text {
	quote := strings.Trim(saysOnHold().FindStringSubmatch(reply)[1], " \r*`\"“”「」")
	written := words.Fold(a.job.Name + "\n" + a.job.Prompt + "\n" + a.unconfirmed.Top)
	if quote == "" || !strings.Contains(written, words.Fold(quote)) {
		return lang.T("the model takes it for a job that is not in use, so it waits for your yes", "模型认为它目前不用做，所以等你确认")
	}
	return lang.T("“%s” may mean that it is not in use, so it waits for your yes", "“%s”可能表示它目前不用做，所以等你确认", lang.Clip(quote, 100))
}
