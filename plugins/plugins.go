// Package plugins lists the plugins that ship in the ganglion binary.
package plugins

import (
	loop "ganglion/plugins/autoresearch-loop"
	notes "ganglion/plugins/experiment-notes"
	memory "ganglion/plugins/memory-system"
	"ganglion/sdk"
)

// All gives a fresh value of each.
func All() []sdk.Plugin { return []sdk.Plugin{memory.New(), notes.New(), loop.New()} }
