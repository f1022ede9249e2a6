// Command autoresearch-loop is the plugin as a binary of its own.
package main

import (
	loop "ganglion/plugins/autoresearch-loop"
	"ganglion/sdk"
)

func main() { sdk.Serve(loop.New()) }
