package transfer

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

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
	// windowBytes of input are read before any is written. That bounds memory, and lets each day's lines be written together.
	windowBytes = 8 << 20
	// lineOverhead stands for the memory that a waiting line takes beside its text.
	lineOverhead = 100
)

// maxDropped is how many names of fields are told.
const maxDropped = 50

var splitIt = lang.T("Split it, and import each part.", "请拆分后分别导入。")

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
			splitIt)
	}
	// The plugin lives for months; an import should not set its size.
	defer debug.FreeOSMemory()
	usualGC := debug.SetGCPercent(60)
	defer debug.SetGCPercent(usualGC)

	// A model that chose this file may have written it.
	lines := decoder{home: caller.Home(), now: t.Store.Now(), unconfirmed: !t.Conversations.Trusts(caller, caller.Author())}
	run := importRun{store: t.Store, caller: caller, name: in.File, user: strings.TrimSpace(in.User), decoder: lines, seen: map[uint64]uint64{}}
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
	user    string // If set, only this speaker is imported.
	decoder decoder

	window []*incoming
	size   int // Of the window, in bytes.
	// seen holds the texts' hashes for this window, by the hash of the id, or of the text for a line with no id.
	seen   map[uint64]uint64
	result api.Imported
	// found counts the memories that were new or known.
	found      int
	firstFault api.Problem
	otherUser  string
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
	err := readEntries(file, func(e entry) error {
		r.take(e)
		if r.size < windowBytes {
			return nil
		}
		return r.flush(ctx)
	})
	if err == nil {
		err = r.flush(ctx)
	}
	if err != nil {
		return err
	}
	slices.Sort(r.result.Dropped)
	slices.SortStableFunc(r.result.Problems, func(a, b api.Problem) int { return a.Line - b.Line })
	return r.whyNothing()
}

// whyNothing is the failure of a file in which no memory was found.
func (r *importRun) whyNothing() error {
	switch {
	case r.found > 0:
		return nil
	case r.otherUser != "":
		return sdk.Fail(sdk.InvalidInput, lang.T("no memory is of the user %q", "没有属于用户 %q 的记忆", r.user),
			lang.T("The file names others, such as %q.", "文件中有其他用户，例如 %q。", r.otherUser))
	case r.result.Unreadable > 0:
		return sdk.Fail(sdk.InvalidInput, lang.T("nothing could be imported: %s", "没有可以导入的内容：%s", r.firstFault),
			lang.T("It takes a list of lines, a JSON array or JSON Lines.", "支持每行一条的列表、JSON 数组和 JSON Lines。"))
	}
	return sdk.Fail(sdk.InvalidInput, lang.T("%s holds no memory", "%s 中没有记忆", r.name),
		lang.T("Check that the export worked.", "请确认导出是否成功。"))
}

// take puts an entry in the window. A bad one is counted, and stops no import.
func (r *importRun) take(e entry) {
	switch {
	case e.dropped != "":
		r.drop(e.dropped)
	case e.refusal != nil:
		r.count(&incoming{line: e.line, refusal: e.refusal})
	case e.item != nil:
		r.takeMemory(*e.item, nil, e.line)
	case e.json == nil:
		r.skip(e.line, lang.T("left out, since ", "未导入：").Then(e.leftOut).In(r.caller.Lang))
	default:
		in, dropped, err := parseMemory(e.json)
		if err != nil {
			r.count(&incoming{line: e.line, refusal: err})
			return
		}
		r.takeMemory(in, dropped, e.line)
	}
}

func (r *importRun) takeMemory(in importLine, dropped []string, line int) {
	if speaker := in.Speaker.trimmed(); r.user != "" && !strings.EqualFold(speaker, r.user) {
		r.otherUser = cmp.Or(speaker, r.otherUser)
		r.result.Skipped++
		return
	}
	for _, name := range dropped {
		r.drop(name)
	}
	if r.user != "" {
		in.Speaker = "" // They are the caller.
	}
	next := &incoming{line: line}
	next.record, next.tier, next.refusal = r.decoder.decode(in)
	if next.refusal == nil {
		next.known, next.refusal = r.meet(next.record)
	}
	if next.known || next.refusal != nil {
		r.count(next)
		return
	}
	r.window = append(r.window, next)
	r.size += len(in.Text) + len(in.Quote) + lineOverhead*(2+len(in.Cues)+len(in.Tags))
}

func (r *importRun) drop(field string) {
	field = lang.Clip(field, stored.MaxTagLength)
	if len(r.result.Dropped) < maxDropped && !slices.Contains(r.result.Dropped, field) {
		r.result.Dropped = append(r.result.Dropped, field)
	}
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
		r.firstFault = cmp.Or(r.firstFault, r.skip(done.line, failure.Message+". "+failure.Hint))
		r.result.Unreadable++
	case done.known:
		r.found++
		r.result.Skipped++
	default:
		r.found++
		r.result.Imported++
	}
}

func (r *importRun) skip(line int, why string) api.Problem {
	problem := api.Problem{File: r.name, Line: line, Message: why}
	r.result.Skipped++
	if len(r.result.Problems) < store.MaxProblems {
		r.result.Problems = append(r.result.Problems, problem)
	}
	return problem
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
