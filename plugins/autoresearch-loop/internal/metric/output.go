package metric

import (
	"bytes"
	"strings"

	"ganglion/kit/run"
)

// Output keeps the lines of one stream that could hold a metric, however much else is printed.
type Output struct {
	Spec
	Encoding string

	partial []byte
	lines   []string
}

// Write takes the stream in pieces of any size.
func (o *Output) Write(p []byte) (int, error) {
	for rest := p; len(rest) > 0; {
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 {
			o.extendLine(rest)
			break
		}
		o.extendLine(rest[:end])
		o.endLine()
		rest = rest[end+1:]
	}
	return len(p), nil
}

// extendLine drops what passes the longest line.
func (o *Output) extendLine(p []byte) {
	room := maxLineBytes - len(o.partial)
	o.partial = append(o.partial, p[:min(len(p), room)]...)
}

func (o *Output) endLine() {
	line := run.Decode(string(o.partial), o.Encoding)
	o.partial = o.partial[:0]
	if strings.Contains(line, "\x1b") {
		line = colour().ReplaceAllString(line, "")
	}
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if len(o.lines) <= maxLines && o.couldHoldMetric(line) {
		o.lines = append(o.lines, line)
	}
}

func (o *Output) couldHoldMetric(line string) bool {
	_, labelled := o.labelled(line)
	return labelled || declared.In(line) || benchmark.In(line) || o.Pattern != nil && o.Pattern.MatchString(line)
}

// Lines ends the stream.
func (o *Output) Lines() []string {
	o.endLine()
	return o.lines
}
