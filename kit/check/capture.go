package check

import (
	"io"
	"os"
	"strings"

	"ganglion/kit/run"
)

// keptBytes of a stream's start are kept, and as many of its end.
const keptBytes = 4 << 20

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "")

// capture keeps a stream within bounds.
type capture struct {
	start []byte
	end   *run.Tail
	size  int
}

func newCapture() *capture { return &capture{end: run.NewTail(keptBytes)} }

// captureFile takes a missing file for an empty one.
func captureFile(path string) *capture {
	c := newCapture()
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(c, file) // What could be read is of use.
		_ = file.Close()
	}
	return c
}

func (c *capture) Write(p []byte) (int, error) {
	c.size += len(p)
	room := min(len(p), keptBytes-len(c.start))
	c.start = append(c.start, p[:room]...)
	_, err := c.end.Write(p[room:])
	return len(p), err
}

func (c *capture) overflowed() bool { return c.size > 2*keptBytes }

// text is plain lines, each with its line break.
func (c *capture) text(encoding string) string {
	start := string(c.start)
	end := string(c.end.Bytes())
	if c.overflowed() {
		// Half a line could read as another number.
		start = start[:strings.LastIndexAny(start, "\r\n")+1] + "…"
		end = end[max(0, strings.IndexAny(end, "\r\n")):]
	}
	text := lineBreaks.Replace(run.Uncoloured(run.Decode(start+end, encoding)))
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
