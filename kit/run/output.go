package run

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/simplifiedchinese"

	"ganglion/kit/text/words"
)

// Tail keeps the last bytes written to it.
type Tail struct {
	mu    sync.Mutex
	limit int
	bytes []byte
}

// NewTail keeps limit bytes.
func NewTail(limit int) *Tail { return &Tail{limit: limit} }

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes = append(t.bytes, p...)
	if len(t.bytes) > 2*t.limit {
		t.bytes = t.bytes[:copy(t.bytes, t.bytes[len(t.bytes)-t.limit:])]
	}
	return len(p), nil
}

// Bytes is a copy of what is kept.
func (t *Tail) Bytes() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.bytes[max(0, len(t.bytes)-t.limit):])
}

// String is always valid UTF-8.
func (t *Tail) String() string { return Decode(string(t.Bytes()), "utf-8") }

// Decode turns output in an encoding, utf-8 or gbk, into text. It replaces what it cannot decode.
func Decode(output, encoding string) string {
	if encoding == "gbk" {
		text, _ := simplifiedchinese.GB18030.NewDecoder().String(output)
		return text
	}
	return strings.ToValidUTF8(output, "\uFFFD")
}

// terminalCode is an escape sequence that sets a colour, moves the cursor or makes a link.
var terminalCode = words.NewPattern(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([AB0])`)

// Uncoloured removes what a program printed for a terminal to obey.
func Uncoloured(output string) string { return terminalCode().ReplaceAllString(output, "") }

// Last gives the end of some output, where its verdict or its error is, and marks the cut.
func Last(output string, characters int) string {
	runes := []rune(strings.TrimSpace(output))
	if len(runes) <= characters {
		return string(runes)
	}
	return "…" + string(runes[len(runes)-characters+1:])
}

// LastLine is the last line of output that is not blank.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	return output[strings.LastIndexByte(output, '\n')+1:]
}
