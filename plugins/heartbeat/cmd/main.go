// Command heartbeat is the plugin as a binary of its own.
package main

import (
	"ganglion/plugins/heartbeat"
	"ganglion/sdk"
)

func main() { sdk.Serve(heartbeat.New()) }
