package intent

import (
	"strings"
	"unicode/utf8"

	"ganglion/plugins/persona/api"
	"ganglion/sdk/lang"
)

// size is about how many words a text has.
func size(text string) int {
	if lang.Of(text) == lang.Chinese {
		return (utf8.RuneCountInString(text) + 1) / 2
	}
	return len(strings.Fields(text))
}

// guess tries the most particular signs first. An order outranks the courtesy or the temper that comes with it.
func guess(text string, feeling int) api.Intent {
	const short = 12
	work := ordersWork.In(text)
	act := ordersAct.In(text)
	question := asks.In(text)
	request := requests.In(text) && (work || act)
	switch {
	case greets.In(text) && size(text) <= 6 && !work:
		return api.Chat
	case !request && putsRight(text):
		return api.Correction
	case gripes.In(text) && !request && !work && (feeling <= 0 || !thanks.In(text)):
		return api.Complaint
	case size(text) <= short && !question && onlyConfirms(text):
		return api.Confirm
	case cancels.In(text) && size(text) <= short+4 && !question && !work:
		return api.Cancel
	case wantsFacts.In(text), question && !request && !work:
		return api.Question
	case work && (!question || request || size(text) > short) || act && (joined.In(text) || size(text) > short+3):
		return api.Task
	case question && !request:
		return api.Question
	}
	return remarkOf(text, feeling, act || request)
}

// putsRight takes a gripe for a correction only if it gives a figure.
func putsRight(text string) bool {
	if !corrects.In(hedges().ReplaceAllString(text, "")) || strings.HasSuffix(text, "?") {
		return false
	}
	return !gripes.In(text) || strings.ContainsAny(text, "0123456789")
}

// onlyConfirms is false for "ok, thanks" and for "ok, never mind".
func onlyConfirms(text string) bool {
	return confirms.In(text) && !thanks.In(text) && !cancels.In(strings.TrimLeft(confirms().ReplaceAllString(text, ""), " ,"))
}

func remarkOf(text string, feeling int, orders bool) api.Intent {
	toUs := !aboutMe.In(text) && (aboutUs.In(text) || size(text) <= 6)
	switch {
	case orders && (feeling == 0 || requests.In(text)):
		return api.Command
	case thanks.In(text) || feeling > 0 && toUs:
		return api.Praise
	case feeling < 0 && toUs:
		return api.Complaint
	case orders:
		return api.Command
	}
	return api.Chat
}
