package turn

import (
	"slices"
	"strings"
	"sync"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxNoticed       = 1000 // People.
	noticesEach      = 3
	noticeCharacters = 400
)

// notices holds what the model must hear on a person's next turn. They stay in memory, since the disk may be what failed.
type notices struct {
	mu       sync.Mutex
	byPerson map[person][]string
}

type person struct{ agent, home, key string }

func personOf(caller sdk.Caller) person { return person{caller.Agent, caller.Home(), caller.Person()} }

func (n *notices) add(caller sdk.Caller, text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byPerson == nil || len(n.byPerson) >= maxNoticed {
		n.byPerson = map[person][]string{}
	}
	text = lang.Clip(text, noticeCharacters)
	if waiting := n.byPerson[personOf(caller)]; text != "" && !slices.Contains(waiting, text) {
		n.byPerson[personOf(caller)] = append(waiting[max(0, len(waiting)+1-noticesEach):], text)
	}
}

func (n *notices) take(caller sdk.Caller) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	waiting := n.byPerson[personOf(caller)]
	if len(waiting) == 0 {
		return ""
	}
	delete(n.byPerson, personOf(caller))
	return sdk.Fence("notice", "From Ganglion, on what this person asked of it.", strings.Join(waiting, "\n"))
}
