package host

import (
	"crypto/rand"

	"ganglion/kit/config"
	"ganglion/kit/durable"
)

// Erasures tells whether something was erased during a turn, by this process or another. That turn's words may then be the very
// ones that had to go, and observers must not get them afterwards.
type Erasures struct{ root string }

// An ErasureMark changes with each erasure for an agent.
type ErasureMark string

// Erasures gives those of the host's state folder.
func (h *Host) Erasures() Erasures { return Erasures{h.options.Root} }

func (e Erasures) file(agent string) string {
	return config.Paths{Root: e.root}.Own("cache", "erased", agent)
}

// Note records an erasure.
func (e Erasures) Note(agent string) error {
	return durable.WriteCache(e.file(agent), []byte(rand.Text()))
}

// Mark gives the present mark.
func (e Erasures) Mark(agent string) ErasureMark {
	mark, _ := durable.Read(e.file(agent)) // One that cannot be read could not be written either, which the erasure reports.
	return ErasureMark(mark)
}
