// Command task-tree is the plugin as a binary of its own.
package main

import (
	tasks "ganglion/plugins/task-tree"
	"ganglion/sdk"
)

func main() { sdk.Serve(tasks.New()) }
