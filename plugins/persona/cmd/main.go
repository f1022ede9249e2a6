// Command persona is the plugin as a binary of its own.
package main

import (
	"ganglion/plugins/persona"
	"ganglion/sdk"
)

func main() { sdk.Serve(persona.New()) }
