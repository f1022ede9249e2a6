package store

import (
	"bytes"
	"encoding/binary"
	"strings"

	"ganglion/kit/run/command"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/signature"
	"ganglion/sdk/lang"
)

// indexFormat changes with the labels, the keys and package signature.
const indexFormat = "notes-4"

// Keys in the index. The first four are followed by a value.
const (
	idKey         = "id "
	errorKey      = "error "
	subjectKey    = "subject "
	replacesKey   = "replaces "
	unreadableKey = "unreadable"
	hashedIDKey   = "hashed id"
)

// The bits of a document's label.
const (
	isLesson = 1 << iota
	advises
	isUnreadable
)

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
	doc.Time = TimeOf(record)
	doc.Label = 0
	doc.Keys = []string{idKey + record.ID}
	if failure != "" || record.Agent != "" && command != "" {
		doc.Keys = append(doc.Keys, errorKey+signature.Of(command, failure).Key)
	}
	if failure != "" && fix != "" {
		doc.Keys = append(doc.Keys, subjectKey+subjectOf(command))
	}
	if terms := quoteTerms(cutter, failure); record.Agent == "" && len(terms) > 0 {
		doc.Keys = append(doc.Keys, quoteKey(terms[:min(len(terms), quoteKeyTerms)]))
	}
	if record.Replaces != "" {
		doc.Keys = append(doc.Keys, replacesKey+record.Replaces)
	}
	if record.Source != "" {
		doc.Label |= isLesson
	}
	if fix != "" || record.Lesson != "" {
		doc.Label |= advises
	}
}

func subjectOf(line string) string { return command.Parse(line).Subject() }

// A note logged by hand may quote only a part of an error. It is indexed by the first terms of its quotation.
const (
	quoteKeyTerms = 8
	maxQuoteTerms = 100
)

func quoteTerms(cutter *words.Cutter, text string) (terms []words.Term) {
	for _, token := range cutter.Cut(nil, lang.Clip(text, 1000)) {
		if (token.Kind == words.Word || token.Kind == words.Character) && len(terms) < maxQuoteTerms {
			terms = append(terms, token.Term)
		}
	}
	return terms
}

func quoteKey(terms []words.Term) string {
	key := []byte("quote ")
	for _, term := range terms {
		key = binary.LittleEndian.AppendUint32(key, uint32(term))
	}
	return string(key)
}
