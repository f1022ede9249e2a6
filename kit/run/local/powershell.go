package local

import "ganglion/kit/text/words"

var (
	asksPowerShell = words.NewPattern(`(?i)\btest-path\b|\s-(?:eq|ne|gt|ge|lt|le|match|like|contains)\s`)
	endsInFalse    = words.NewPattern(`(?:\A|\n)False\s*\z`)
)

// answersNo reports a test in PowerShell that came out false. That prints "False" and exits with 0, so as a check it could not fail.
func answersNo(line, output string) bool { return asksPowerShell.In(line) && endsInFalse.In(output) }
