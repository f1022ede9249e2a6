// Command experiment-notes is the plugin as a binary of its own.
package main

import (
	notes "ganglion/plugins/experiment-notes"
	"ganglion/sdk"
)

func main() { sdk.Serve(notes.New()) }
