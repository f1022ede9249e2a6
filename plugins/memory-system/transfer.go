package memory

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxImportBytes = 200 << 20
	maxLineBytes   = 1 << 20
	maxIDLength    = 200
	// importWindowBytes of input are read before any is written. That bounds memory, and lets each day's lines be written together.
	importWindowBytes = 8 << 20
)

// scalar is a string that a spreadsheet or a script may have written as a number.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '-' || data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(s))
}

func (s scalar) trimmed() string { return strings.TrimSpace(string(s)) }

// importLine takes the plain fields, and the rest of what export writes.
type importLine struct {
	ID           scalar   `json:"id"`
	Text         scalar   `json:"text"`
	Time         scalar   `json:"time"`
	Speaker      scalar   `json:"speaker"`
	Session      scalar   `json:"session"`
	Type         scalar   `json:"type"`
	Privacy      scalar   `json:"privacy"`
	Tags         []string `json:"tags"`
	Emotion      *float64 `json:"emotion"`
	Important    bool     `json:"important"`
	Unconfirmed  bool     `json:"unconfirmed"`
	Status       scalar   `json:"status"`
	SupersededBy string   `json:"superseded_by"`
	Tier         api.Tier `json:"tier"`
}

// importer is one run of import.
type importer struct {
	*visit
	name        string
	unconfirmed bool
	window      []*incoming
	windowBytes int
	// seen holds the texts' hashes for this window, by the hash of the id, or of the text for a line with no id.
	seen   map[uint64]uint64
	result api.Imported
}

// incoming is a line that waits to be written, and then what came of it.
type incoming struct {
	record  store.Record
	tier    api.Tier
	line    int
	known   bool
	refusal error
}

func (v *visit) importFile(in api.ImportInput) (api.Imported, error) {
	if err := v.mayKeep(); err != nil {
		return api.Imported{}, err
	}
	file, err := os.Open(in.File)
	if err != nil {
		return api.Imported{}, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxImportBytes {
		return api.Imported{}, sdk.Fail(sdk.InvalidInput, lang.T("%s is not a file of at most %d MB", "%s 不是文件，或超过了 %d MB", in.File, maxImportBytes>>20), lang.T("Split it, and import each part.", "请拆分后分别导入。"))
	}
	// The plugin lives for months; an import should not set its size.
	defer debug.FreeOSMemory()
	defer debug.SetGCPercent(debug.SetGCPercent(60))
	unlock, err := v.store.LockLongWork(v.ctx)
	if err != nil {
		return api.Imported{}, err
	}
	defer unlock()
	// A model that chose this file may have written it.
	m := importer{visit: v, name: in.File, unconfirmed: v.caller.FromModel() && v.inConversation(), seen: map[uint64]uint64{}}
	lines := bufio.NewScanner(durable.TextReader(file))
	lines.Buffer(nil, maxLineBytes)
	number := 0
	for lines.Scan() {
		number++
		if err := m.take(bytes.TrimSpace(lines.Bytes()), number); err != nil {
			return m.result, err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		m.reject(number+1, lang.T("longer than %d MB; it and the lines after it were not read", "这一行超过 %d MB，它和之后的内容都没有读取", maxLineBytes>>20).In(v.caller.Lang))
	} else if lines.Err() != nil {
		return m.result, lines.Err()
	}
	return m.result, m.finish()
}

func (m *importer) finish() error {
	if err := m.flush(); err != nil {
		return err
	}
	slices.SortStableFunc(m.result.Problems, func(a, b api.Problem) int { return a.Line - b.Line })
	if m.result.Imported == 0 && m.result.Unreadable > 0 && m.result.Unreadable == m.result.Skipped {
		return sdk.Fail(sdk.InvalidInput, lang.T("nothing could be imported: %s", "没有可以导入的内容：%s", m.result.Problems[0]),
			lang.T(`Each line must be one JSON object, such as {"text": "…"}.`, `每一行都必须是一个 JSON 对象，例如 {"text": "…"}。`))
	}
	return nil
}

func (m *importer) flush() error {
	steps := make([]store.Step, len(m.window))
	for i, next := range m.window {
		steps[i] = m.store.StepFor(next.record, func(batch *store.Batch) error { return m.admit(batch, next) })
	}
	if err := m.store.WriteInTurns(m.ctx, steps); err != nil {
		return err
	}
	before := m.result.Imported
	for _, done := range m.window {
		m.count(done)
	}
	m.window, m.windowBytes = nil, 0
	clear(m.seen)
	if m.result.Imported == before {
		return nil
	}
	return m.logImport()
}

func (v *visit) logImport() error {
	return v.store.Write(v.ctx, func() error {
		batch := v.store.Begin()
		batch.Log(store.Record{Home: v.caller.Home()}, v.event(store.ActionImport, string(v.caller.Via)))
		return batch.Commit()
	})
}

func (m *importer) count(done *incoming) {
	switch {
	case done.refusal != nil:
		failure := sdk.Explain(done.refusal, m.caller.Lang)
		m.reject(done.line, failure.Message+". "+failure.Hint)
	case done.known:
		m.result.Skipped++
	default:
		m.result.Imported++
	}
}

func (m *importer) reject(number int, why string) {
	m.result.Skipped++
	if m.result.Unreadable++; len(m.result.Problems) < maxListedProblems {
		m.result.Problems = append(m.result.Problems, api.Problem{File: m.name, Line: number, Message: why})
	}
}

func (m *importer) take(line []byte, number int) error {
	if len(line) == 0 {
		return nil
	}
	next := &incoming{line: number}
	if next.record, next.tier, next.refusal = m.decode(line); next.refusal == nil {
		next.known, next.refusal = m.isRepeat(next.record)
	}
	if next.known || next.refusal != nil {
		m.count(next)
		return nil //nolint:nilerr // One bad line is counted, and stops no import.
	}
	m.window = append(m.window, next)
	m.windowBytes += len(line) + lineOverhead
	if m.windowBytes >= importWindowBytes {
		return m.flush()
	}
	return nil
}

// lineOverhead stands for the memory that a waiting line takes beside its text.
const lineOverhead = 100

func badLine(message, hint lang.Text) error { return sdk.Fail(sdk.InvalidInput, message, hint) }

func (m *importer) decode(line []byte) (record store.Record, tier api.Tier, err error) {
	var in importLine
	if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
		return record, tier, badLine(lang.T("not UTF-8 text", "不是 UTF-8 文本"), lang.T("Save the file as UTF-8.", "请把文件另存为 UTF-8。"))
	}
	if err := json.Unmarshal(bytes.TrimSuffix(line, []byte(",")), &in); err != nil {
		return record, tier, badLine(lang.T("not a memory in JSON: %v", "不是 JSON 格式的记忆：%v", err), lang.T("Put one object on each line.", "请每行写一个对象。"))
	}
	record = store.Record{
		ID: in.ID.trimmed(), Text: string(in.Text), Time: m.now, Origin: store.OriginImport, Home: m.caller.Home(),
		Type: api.Type(strings.ToLower(in.Type.trimmed())), Privacy: api.Privacy(strings.ToUpper(in.Privacy.trimmed())),
		Tags: in.Tags, Emotion: in.Emotion, Important: in.Important, Speaker: in.Speaker.trimmed(), Session: in.Session.trimmed(),
		Unconfirmed: in.Unconfirmed || m.unconfirmed,
	}
	if record.ID == "" && record.Speaker+record.Session != "" {
		// Two people, or two conversations, can say the same.
		record.ID = fmt.Sprintf("m_%016x", xxhash.Sum64String(strings.Join([]string{record.Speaker, record.Session, in.Time.trimmed(), in.Text.trimmed()}, "\n")))
	}
	if record.Type == "" {
		if record.Type = api.Semantic; record.Session != "" {
			record.Type = api.Episodic
		}
	}
	if in.Time.trimmed() != "" {
		if record.Time, err = when.Parse(in.Time.trimmed(), m.zone); err != nil {
			return record, tier, err
		}
	}
	if err := tidy(&record); err != nil {
		return record, tier, err
	}
	if !store.IsType(record.Type) || !store.IsLevel(record.Privacy) || record.Weight() < 0 || record.Weight() > 1 || len(record.ID) > maxIDLength {
		return record, tier, badLine(lang.T("type, privacy, emotion or id is out of range", "type、privacy、emotion 或 id 超出范围"),
			lang.T("Use episodic, semantic, procedural or self; P0 to P4; 0 to 1; at most %d bytes.", "应分别为 episodic、semantic、procedural 或 self；P0 到 P4；0 到 1；不超过 %d 字节。", maxIDLength))
	}
	if status := api.Status(strings.ToLower(in.Status.trimmed())); status == api.Dormant || status == api.Superseded {
		record.Status, record.SupersededBy = status, in.SupersededBy
	}
	switch {
	case in.Tier == api.Cold || record.Status == api.Superseded:
		return record, api.Cold, nil
	case belongsInHot(record) || in.Tier == api.Hot && mayBeHot(record):
		return record, api.Hot, nil
	}
	return record, api.Warm, nil
}

func idTaken(id string) error {
	return badLine(lang.T("the id %q belongs to another text", "编号 %q 已被另一条内容占用", id), lang.T("Change the id, or leave it out.", "请修改或去掉这个编号。"))
}

// isRepeat compares a line with those that wait. It goes by id where the line has one, since a conversation can repeat itself.
func (m *importer) isRepeat(record store.Record) (bool, error) {
	key, text := xxhash.Sum64String("id "+record.ID), xxhash.Sum64String(record.Text)
	if record.ID == "" {
		key, text = xxhash.Sum64String(words.Canonical(record.Text)), 0
	}
	earlier, repeated := m.seen[key]
	if repeated && earlier != text {
		return false, idTaken(record.ID)
	}
	m.seen[key] = text
	return repeated, nil
}

// admit adds a line to a batch, unless the store has it or has forgotten it.
func (m *importer) admit(batch *store.Batch, next *incoming) (err error) {
	record := next.record
	// Another file may use a forgotten memory's id for something else.
	for record.ID != "" && m.store.Buried(record.ID) && err == nil {
		record.ID, err = m.store.Alias("again " + record.ID)
	}
	var same []store.Entry
	switch {
	case err != nil:
	case record.ID == "":
		record.ID = store.NewID()
		same, err = m.store.ByText(record.Home, record.Text)
	default:
		if same, err = m.store.ByID(record.ID); len(same) > 0 && m.store.Unseal(same[0]).Text != record.Text {
			next.refusal = idTaken(next.record.ID)
		}
	}
	if m.store.Forgot(record.Home, record.Text) {
		next.known, next.refusal = true, nil
	} else if next.known = len(same) > 0; err == nil && !next.known {
		batch.Add(record, batch.WithRoom(next.tier))
	}
	return err
}
