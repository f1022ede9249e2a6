// Package book keeps the notes: expnote.py's two files, in which no line ever moves, and our ledger of their standing.
package book

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/kit/vector"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/signature"
)

// The shared files.
const (
	Experiments = "experiments.jsonl"
	Lessons     = "lessons.jsonl"
)

// indexFormat changes with the labels, the keys and package signature.
const indexFormat = "notes-3"

// Keys in the index.
const (
	unreadableKey = "unreadable"
	hashedIDKey   = "hashed id"
)

// The bits of a document's label.
const (
	isLesson = 1 << iota
	advises
	isUnreadable
)

// Book is the notes of every agent. Use it inside Read or Write.
type Book struct {
	search.Gate
	shared, own string
	index       *search.Index
	vectors     *vector.Cache
	stamps      [2]search.File
	ledger      ledger
	keys        *digest.Keys
	ring        digest.Ring
}

// Open touches no file. The embedder is sdk.Env's.
func Open(root, embedder string) *Book {
	b := &Book{shared: filepath.Join(root, "memory", "experiments"), own: filepath.Join(root, "ganglion", "notes")}
	b.keys = digest.Open(root)
	// expnote.py takes no lock, and needs none for an append.
	b.Gate = search.NewGate(filepath.Join(b.own, ".lock"), b.refresh)
	b.index = search.New(search.Options{Root: b.shared, Dir: filepath.Join(b.own, ".index"), Format: indexFormat, Parse: parse})
	b.vectors = vector.Open(filepath.Join(b.own, ".vectors"), embedder)
	b.ledger.path = filepath.Join(b.own, "ledger.jsonl")
	return b
}

// Dir is the folder of what is ours alone.
func (b *Book) Dir() string { return b.own }

// PathOf is the shared file that a record belongs in.
func (b *Book) PathOf(record api.Record) string { return filepath.Join(b.shared, FileOf(record)) }

// FileOf is that file's name.
func FileOf(record api.Record) string {
	if record.Source != "" {
		return Lessons
	}
	return Experiments
}

func (b *Book) refresh(force bool) error {
	stamps := [2]search.File{search.Stat(filepath.Join(b.shared, Experiments)), search.Stat(filepath.Join(b.shared, Lessons))}
	if force || stamps != b.stamps {
		files, err := b.list()
		if err != nil {
			return err
		}
		b.index.Sync(files)
		b.stamps = stamps
	}
	err := b.ledger.refresh()
	if b.ledger.hasAliases {
		b.ring = b.keys.Existing()
	}
	return err
}

func (b *Book) list() ([]search.File, error) {
	experiments, err := search.Slices(b.shared, Experiments)
	lessons, lessonsErr := search.Slices(b.shared, Lessons)
	return append(experiments, lessons...), errors.Join(err, lessonsErr)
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
	if record.Source = cmp.Or(record.Source, "distilled"); file != Lessons {
		record.Source = ""
	}
	return record, true
}

func parse(file search.File, content []byte) (docs []search.Doc) {
	offset, cutter := 0, new(words.Cutter)
	for line := range bytes.Lines(content) {
		doc := search.Doc{Offset: offset, Size: len(line), Keys: []string{unreadableKey}, Facets: search.Facets{Label: isUnreadable}}
		offset += len(line)
		if record, ok := Decode(line, file.Of); ok {
			describe(&doc, record, cutter)
			if record.ID == idFromContent(line) {
				doc.Keys = append(doc.Keys, hashedIDKey)
			}
		} else if len(trimmed(line)) == 0 {
			continue
		}
		docs = append(docs, doc)
	}
	return docs
}

func describe(doc *search.Doc, record api.Record, cutter *words.Cutter) {
	command, failure, fix := record.Parts()
	doc.Text = strings.Join(append([]string{record.Task, command, failure, fix, record.Lesson}, record.Tags...), "\n")
	if record.Attempt != nil && record.Attempt.Description != record.Task {
		doc.Text += "\n" + record.Attempt.Description
	}
	doc.Time, doc.Label, doc.Keys = TimeOf(record), 0, []string{"id " + record.ID}
	if failure != "" || record.Agent != "" && command != "" {
		doc.Keys = append(doc.Keys, "error "+signature.Of(command, failure).Key)
	}
	if terms := quoteTerms(cutter, failure); record.Agent == "" && len(terms) > 0 {
		doc.Keys = append(doc.Keys, quoteKey(terms[:min(len(terms), quoteKeyTerms)]))
	}
	if record.Replaces != "" {
		doc.Keys = append(doc.Keys, "replaces "+record.Replaces)
	}
	if record.Source != "" {
		doc.Label |= isLesson
	}
	if fix != "" || record.Lesson != "" {
		doc.Label |= advises
	}
}

// expnoteZone is the offset that expnote.py writes, wherever it runs.
var expnoteZone = time.FixedZone("", 8*60*60)

// TimeOf is when a record was written, or the zero time.
func TimeOf(record api.Record) time.Time {
	when, _ := when.Parse(record.Timestamp, expnoteZone)
	return when
}

func newID(prefix string) string {
	var random [6]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return prefix + hex.EncodeToString(random[:])
}

// Redacted is a record with its secrets removed. Its error may repeat one that only its command labels.
func Redacted(record api.Record) api.Record {
	command, _, _ := record.Parts()
	secrets := redact.Values(command)
	return record.Rewritten(func(text string) string { return redact.Echoes(text, secrets) })
}

// Add appends a new record, with its secrets removed.
func (b *Book) Add(record api.Record) (api.Record, error) {
	record = Redacted(record)
	record.ID, record.Timestamp = newID("exp_"), time.Now().In(expnoteZone).Format("2006-01-02T15:04:05.000000-07:00")
	return record, b.Append(FileOf(record), record)
}

// Append adds records as they are.
func (b *Book) Append(file string, records ...api.Record) error {
	if err := durable.AppendLines(filepath.Join(b.shared, file), records...); err != nil {
		return err
	}
	return b.refresh(false)
}

// Unreadable gives the first hundred lines that are no notes, as path:line.
func (b *Book) Unreadable() []string {
	problems := []string{}
	for _, name := range []string{Experiments, Lessons} {
		path := filepath.Join(b.shared, name)
		content, _ := os.ReadFile(path) // refresh has opened it.
		number := 0
		for line := range bytes.Lines(content) {
			number++
			if _, ok := Decode(line, name); !ok && len(problems) < 100 && len(trimmed(line)) > 0 {
				problems = append(problems, fmt.Sprintf("%s:%d", path, number))
			}
		}
	}
	return problems
}
