// Package plugins lists the plugins that ship in the ganglion binary.
package plugins

import (
	loop "ganglion/plugins/autoresearch-loop"
	notes "ganglion/plugins/experiment-notes"
	"ganglion/plugins/heartbeat"
	memory "ganglion/plugins/memory-system"
	"ganglion/plugins/persona"
	tasks "ganglion/plugins/task-tree"
	"ganglion/sdk"
)

// All gives a fresh value of each.
func All() []sdk.Plugin {
	return []sdk.Plugin{memory.New(), notes.New(), loop.New(), heartbeat.New(), tasks.New(), persona.New()}
}
