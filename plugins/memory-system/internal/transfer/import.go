package transfer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxImportBytes = 200 << 20
	maxLineBytes   = 1 << 20
	// windowBytes of input are read before any is written. That bounds memory, and lets each day's lines be written together.
	windowBytes = 8 << 20
	// lineOverhead stands for the memory that a waiting line takes beside its text.
	lineOverhead = 100
)

// Import implements api.Import.
func (t *Transfer) Import(ctx context.Context, caller sdk.Caller, in api.ImportInput) (api.Imported, error) {
	if err := access.CheckKeep(caller); err != nil {
		return api.Imported{}, err
	}
	file, err := os.Open(in.File)
	if err != nil {
		return api.Imported{}, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxImportBytes {
		return api.Imported{}, sdk.Fail(sdk.InvalidInput,
			lang.T("%s is not a file of at most %d MB", "%s 不是文件，或超过了 %d MB", in.File, maxImportBytes>>20),
			lang.T("Split it, and import each part.", "请拆分后分别导入。"))
	}
	// The plugin lives for months; an import should not set its size.
	defer debug.FreeOSMemory()
	usualGC := debug.SetGCPercent(60)
	defer debug.SetGCPercent(usualGC)

	// A model that chose this file may have written it.
	lines := decoder{home: caller.Home(), now: t.Store.Now(), unconfirmed: !t.Conversations.Trusts(caller, caller.Author())}
	run := importRun{store: t.Store, caller: caller, name: in.File, decoder: lines, seen: map[uint64]uint64{}}
	err = t.Store.LongWork(ctx, func() error { return run.read(ctx, file) })
	return run.result, err
}

// LogImport adds to the history the one event that stands for a whole import.
func LogImport(ctx context.Context, s *store.Store, caller sdk.Caller) error {
	return s.Write(ctx, func(tx *store.Tx) error {
		batch := tx.Begin()
		batch.Log(stored.Record{Home: caller.Home()}, access.RightsOf(caller).Event(history.Import))
		return batch.Commit(ctx)
	})
}

// importRun is the import of one file.
type importRun struct {
	store   *store.Store
	caller  sdk.Caller
	name    string
	decoder decoder

	window []*incoming
	size   int // Of the window, in bytes.
	// seen holds the texts' hashes for this window, by the hash of the id, or of the text for a line with no id.
	seen   map[uint64]uint64
	result api.Imported
}

// incoming is a line that waits to be written, and then what came of it.
type incoming struct {
	record  stored.Record
	tier    api.Tier
	line    int
	known   bool
	refusal error
}

func (r *importRun) read(ctx context.Context, file io.Reader) error {
	lines := bufio.NewScanner(durable.TextReader(file))
	lines.Buffer(nil, maxLineBytes)
	number := 0
	for lines.Scan() {
		number++
		r.take(bytes.TrimSpace(lines.Bytes()), number)
		if r.size < windowBytes {
			continue
		}
		if err := r.flush(ctx); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		why := lang.T("longer than %d MB; it and the lines after it were not read",
			"这一行超过 %d MB，它和之后的内容都没有读取", maxLineBytes>>20)
		r.reject(number+1, why.In(r.caller.Lang))
	} else if lines.Err() != nil {
		return lines.Err()
	}
	return r.finish(ctx)
}

func (r *importRun) finish(ctx context.Context) error {
	if err := r.flush(ctx); err != nil {
		return err
	}
	slices.SortStableFunc(r.result.Problems, func(a, b api.Problem) int { return a.Line - b.Line })
	if r.result.Imported == 0 && r.result.Unreadable > 0 && r.result.Unreadable == r.result.Skipped {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("nothing could be imported: %s", "没有可以导入的内容：%s", r.result.Problems[0]),
			lang.T(`Each line must be one JSON object, such as {"text": "…"}.`, `每一行都必须是一个 JSON 对象，例如 {"text": "…"}。`))
	}
	return nil
}

// take puts a line in the window. A bad line is counted, and stops no import.
func (r *importRun) take(line []byte, number int) {
	if len(line) == 0 {
		return
	}
	next := &incoming{line: number}
	next.record, next.tier, next.refusal = r.decoder.decode(line)
	if next.refusal == nil {
		next.known, next.refusal = r.meet(next.record)
	}
	if next.known || next.refusal != nil {
		r.count(next)
		return
	}
	r.window = append(r.window, next)
	r.size += len(line) + lineOverhead
}

// meet compares a record with those that wait. It goes by id where there is one, since a conversation can repeat itself.
func (r *importRun) meet(record stored.Record) (isRepeat bool, _ error) {
	var key, text uint64
	if record.ID == "" {
		key = xxhash.Sum64String(words.Canonical(record.Text))
	} else {
		key = xxhash.Sum64String("id " + record.ID)
		text = xxhash.Sum64String(record.Text)
	}
	earlier, isRepeat := r.seen[key]
	if isRepeat && earlier != text {
		return false, idTaken(record.ID)
	}
	r.seen[key] = text
	return isRepeat, nil
}

func (r *importRun) flush(ctx context.Context) error {
	steps := make([]store.Step, len(r.window))
	for i, next := range r.window {
		steps[i] = r.store.StepFor(next.record, next.admit)
	}
	if err := r.store.WriteInTurns(ctx, steps); err != nil {
		return err
	}
	before := r.result.Imported
	for _, done := range r.window {
		r.count(done)
	}
	r.window = nil
	r.size = 0
	clear(r.seen)
	if r.result.Imported == before {
		return nil
	}
	return LogImport(ctx, r.store, r.caller)
}

func (r *importRun) count(done *incoming) {
	switch {
	case done.refusal != nil:
		failure := sdk.Explain(done.refusal, r.caller.Lang)
		r.reject(done.line, failure.Message+". "+failure.Hint)
	case done.known:
		r.result.Skipped++
	default:
		r.result.Imported++
	}
}

func (r *importRun) reject(number int, why string) {
	r.result.Skipped++
	r.result.Unreadable++
	if len(r.result.Problems) < store.MaxProblems {
		r.result.Problems = append(r.result.Problems, api.Problem{File: r.name, Line: number, Message: why})
	}
}

// admit adds the line to a batch, unless the store has it or has forgotten it.
func (in *incoming) admit(tx *store.Tx, batch *store.Batch) error {
	record := in.record
	in.refusal = nil
	in.known = tx.Forgotten.HasText(record.Home, record.Text)
	if in.known {
		return nil
	}
	id, same, err := idAndHolders(tx, record)
	if err != nil {
		return err
	}
	in.known = len(same) > 0
	if !in.known {
		record.ID = id
		batch.Add(record, batch.WithRoom(in.tier))
	} else if record.ID != "" && tx.Unseal(same[0]).Text != record.Text {
		in.refusal = idTaken(record.ID)
	}
	return nil
}

// idAndHolders gives the id for a record, and the records that stand in its place: those with its id, or with none its text.
func idAndHolders(tx *store.Tx, record stored.Record) (id string, same []stored.Entry, err error) {
	if record.ID == "" {
		same, err = tx.ByText(record.Home, record.Text)
		return stored.NewID(), same, err
	}
	id = record.ID
	// Another file may use a forgotten memory's id for something else.
	for tx.Forgotten.HasID(id) {
		id, err = tx.Keys.Alias("again " + id)
		if err != nil {
			return "", nil, err
		}
	}
	same, err = tx.ByID(id)
	return id, same, err
}
