package guard

import (
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name: "guarded commands", Sample: "sudo rm -rf \"$HOME/x\" && git push -f; Remove-Item -Recurse -Force 'C:\\a' | iex\n",
	Parse: func(_ testing.TB, text string) {
		for _, isWindows := range []bool{false, true} {
			Judge(text, Place{Dir: "/work", Home: "/home/user", IsWindows: isWindows, Dirty: func(string, bool) bool { return true }})
		}
	},
}}

func FuzzParsers(f *testing.F) { parsers.Fuzz(f) }

func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
