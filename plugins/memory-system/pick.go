package memory

import (
	"strconv"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

// listLasts is how long a number can pick from a list.
const listLasts = 30 * time.Minute

// shownList is the candidates of the last forget, in the order that the person saw them.
type shownList struct {
	IDs  []string  `json:"ids"`
	Via  sdk.Route `json:"via"`
	Time time.Time `json:"time"`
	// Answered means that a message has come since, so that a bare number may be about something else.
	Answered bool `json:"answered,omitempty"`
}

func (v *visit) openList() *shownList {
	list := v.conversation().List
	if list == nil || list.Via != v.caller.Via || v.now.Sub(list.Time).Abs() > listLasts {
		return nil
	}
	return list
}

// showList takes the place of any earlier list. One that a model was given is not kept, since it may pass it on in another order.
func (v *visit) showList(candidates []api.Memory) error {
	return v.updateConversation(func(state *conversation) {
		state.List = nil
		if len(candidates) > 0 && !v.caller.FromModel() {
			state.List = &shownList{IDs: idsOf(candidates), Via: v.caller.Via, Time: v.now}
		}
	})
}

// leaveList closes the list once the talk has moved on. If that cannot be written, then nor can a forget.
func (v *visit) leaveList(message string) {
	if v.conversation().List == nil {
		return
	}
	_ = v.updateConversation(func(state *conversation) {
		state.answerList()
		if words.HasSubstance(message) {
			state.List = nil
		}
	})
}

func (c *conversation) answerList() {
	if c.List != nil {
		c.List.Answered = true
	}
}

// read is phrase.Parse, and takes a number or an ordinal for a forget while a list is open.
func (v *visit) read(message string) phrase.Phrase {
	if pick, ok := phrase.ParsePick(message); ok {
		if list := v.openList(); list != nil && (pick.Ordered || !list.Answered) {
			return phrase.Phrase{Intent: phrase.Forget, Text: message}
		}
	}
	return phrase.Parse(message)
}

// planPick forgets nothing if a number is not in the list, and shows the list again.
func (v *visit) planPick(pick phrase.Pick, list *shownList) (plan forgetPlan, err error) {
	plan = newForgetPlan()
	plan.keepsList = true
	var ids []string
	for _, place := range pick.Places {
		if place <= phrase.Last {
			place += len(list.IDs) + 1
		}
		if place < 1 || place > len(list.IDs) {
			plan.result.Unknown = append(plan.result.Unknown, strconv.Itoa(place))
		} else {
			ids = append(ids, list.IDs[place-1])
		}
	}
	if len(plan.result.Unknown) == 0 {
		plan.doomed, plan.result.Unknown, err = v.forgettable(ids)
		return plan, err
	}
	var still []store.Entry
	still, _, err = v.forgettable(list.IDs)
	plan.result.Candidates, plan.keepsList = v.listed(still), false
	return plan, err
}
