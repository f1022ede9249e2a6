// Command memory-system is the plugin as a binary of its own.
package main

import (
	memory "ganglion/plugins/memory-system"
	"ganglion/sdk"
)

func main() { sdk.Serve(memory.New()) }
