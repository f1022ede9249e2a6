package store

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/redact"
	"ganglion/kit/text/when"
	"ganglion/plugins/experiment-notes/api"
)

// The sources of a lesson.
const (
	Distilled  = "distilled"
	Correction = "correction"
)

// FileOf is the shared file that a record belongs in.
func FileOf(record api.Record) string {
	if record.Source != "" {
		return Lessons
	}
	return Experiments
}

func trimmed(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))) }

// Decode reads one line of a shared file. A record with no id gets one from its content.
func Decode(line []byte, file string) (record api.Record, ok bool) {
	line = trimmed(line)
	if !utf8.Valid(line) || json.Unmarshal(line, &record) != nil || record.Task == "" && record.Lesson == "" {
		return record, false
	}
	if record.ID == "" {
		record.ID = idFromContent(line)
	}
	record.Outcome = strings.ToLower(strings.TrimSpace(record.Outcome))
	record.Tags = append([]string{}, slices.DeleteFunc(record.Tags, func(tag string) bool { return tag == "" })...)
	if file == Lessons {
		record.Source = cmp.Or(record.Source, Distilled)
	} else {
		record.Source = ""
	}
	return record, true
}

// expnoteZone is the offset that expnote.py writes, wherever it runs.
var expnoteZone = time.FixedZone("", 8*60*60)

// TimeOf is when a record was written, or the zero time.
func TimeOf(record api.Record) time.Time {
	written, _ := when.Parse(record.Timestamp, expnoteZone)
	return written
}

func newID() string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return "exp_" + hex.EncodeToString(random[:])
}

// Redacted is a record with its secrets removed. Its error may repeat one that only its command labels.
func Redacted(record api.Record) api.Record {
	command, _, _ := record.Parts()
	secrets := redact.Values(command)
	return record.Rewritten(func(text string) string { return redact.Echoes(text, secrets) })
}

// idFromContent is the id of a line that has none.
func idFromContent(line []byte) string {
	return fmt.Sprintf("exp_%012x", xxhash.Sum64(trimmed(line))>>16)
}
