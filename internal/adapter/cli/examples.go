package cli

import (
	"runtime"
	"strings"

	"ganglion/kit/text/words"
)

var isNotEmpty = words.NewPattern(`"test -s ([^"]+)"`)

// forThisSystem words the commands inside an example for the shell that will run them.
func forThisSystem(example string) string {
	if runtime.GOOS != "windows" {
		return example
	}
	return isNotEmpty().ReplaceAllString(strings.ReplaceAll(example, ".sh ", ".bat "), `"(Get-Item $1).Length -gt 0"`)
}
