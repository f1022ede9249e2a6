package turn

import (
	"sync"

	"ganglion/internal/host"
	"ganglion/sdk"
)

// maxOpenTurns bounds the turns whose end is never reported, as it is not for one that a hook has answered.
const maxOpenTurns = 1000

// beginnings holds the erasure mark at which each open turn began. A turn that it has lost counts as begun before any erasure.
type beginnings struct {
	mu    sync.Mutex
	marks map[openTurn]host.ErasureMark
}

type openTurn struct {
	person
	run string
}

func (b *beginnings) note(caller sdk.Caller, mark host.ErasureMark) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.marks == nil || len(b.marks) >= maxOpenTurns {
		b.marks = map[openTurn]host.ErasureMark{}
	}
	b.marks[openTurn{personOf(caller), caller.Run}] = mark
}

func (b *beginnings) take(caller sdk.Caller) host.ErasureMark {
	b.mu.Lock()
	defer b.mu.Unlock()
	turn := openTurn{personOf(caller), caller.Run}
	defer delete(b.marks, turn)
	return b.marks[turn]
}
