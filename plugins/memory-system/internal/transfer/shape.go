package transfer

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxLineBytes = 1 << 20
	// maxWholeBytes is the limit of a JSON document and of a list, which are read whole.
	maxWholeBytes = 64 << 20
	// headBytes of a file tell its shape.
	headBytes = 64 << 10
)

// An entry is one memory of a file, or something that stands in the place of one.
type entry struct {
	line int
	// One of these is set.
	json    []byte
	item    *importLine
	refusal error
	leftOut lang.Text // Why a line, such as a heading, is no memory.
	dropped string    // A member of the file that is beside its memories.
}

var (
	opensJSON     = words.NewPattern(`(?m)^[ \t]*(?:\{|\[\s*[{"]|\[\s*\]\s*\z)`)
	opensDocument = words.NewPattern(`^\s*(?:\[?\s*\{[ \t\r]*\n|\[[ \t]*[{"]|\{[^\n]*"(?i:` + wrappers + `)"\s*:\s*\[)`)
	wholeObject   = words.NewPattern(`(?m)^[ \t]*\{.*\},?[ \t\r]*$`)
	hasBullet     = words.NewPattern(`(?m)^[ \t]*(?:[-*•]|\d+\.) `)
	opensWords    = words.NewPattern(`^[ \t]*\{+[^"':{}\n]*\}+ *[^\s,]`)
	// frame is what stands around memories that were pasted, or written one to a line in an array.
	frame = words.NewPattern("^(?:```\\w*|[\\[\\]]|)$")
)

// readEntries gives each entry of JSON Lines, a JSON document or a plain list to take.
func readEntries(file io.Reader, take func(entry) error) error {
	text := bufio.NewReaderSize(durable.TextReader(file), headBytes)
	head, _ := text.Peek(headBytes) // A shorter file is all head, and a failure comes again below.
	at := opensJSON().FindIndex(head)
	if at != nil && isOfAList(head, at[0]) {
		at = nil
	}
	if at != nil && !opensDocument().Match(head[at[0]:]) && isLines(head[at[0]:]) {
		return readLines(text, take)
	}
	whole, err := io.ReadAll(io.LimitReader(text, maxWholeBytes+1))
	switch {
	case err != nil:
		return err
	case len(whole) > maxWholeBytes:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("a list or a JSON document may have %d MB", "列表或 JSON 文档不能超过 %d MB", maxWholeBytes>>20),
			lang.T("Split it, or write one JSON object on each line.", "请拆分，或改成每行一个 JSON 对象。"))
	case at == nil:
		return readList(whole, take)
	}
	return readDocument(whole, at[0], take)
}

// isOfAList reports a brace that is part of what a list says: one under a bullet, or one such as "{name} is …".
func isOfAList(head []byte, at int) bool {
	return hasBullet().Match(head[:at]) || opensWords().Match(head[at:])
}

// isLines reports whether some line is an object, or the first is too long to tell.
func isLines(head []byte) bool {
	return wholeObject().Match(head) || head[0] == '{' && !bytes.Contains(head, []byte("\n"))
}

func readLines(text io.Reader, take func(entry) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLineBytes)
	number := 0
	for lines.Scan() {
		number++
		line := bytes.TrimSuffix(bytes.TrimSpace(lines.Bytes()), []byte(","))
		if !bytes.HasPrefix(line, []byte("{")) && frame().Match(line) {
			continue
		}
		if err := take(entry{line: number, json: line}); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return take(entry{line: number + 1, refusal: badLine(
			lang.T("longer than %d MB; it and the lines after it were not read", "这一行超过 %d MB，它和之后的内容都没有读取", maxLineBytes>>20),
			lang.T("Shorten it.", "请缩短这一行。"))})
	}
	return lines.Err()
}
