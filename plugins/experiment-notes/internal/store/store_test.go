package store

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/signature"
	"ganglion/sdk/sdktest"
)

func write(t *testing.T, s *Store, work func(*Tx) error) {
	t.Helper()
	sdktest.NoError(t, s.Write(t.Context(), work))
}

func add(t *testing.T, s *Store, record api.Record) (id string) {
	t.Helper()
	write(t, s, func(tx *Tx) error {
		added, err := tx.Add(record)
		id = added.ID
		return err
	})
	return id
}

func mark(t *testing.T, s *Store, kind ledger.Kind, id string) {
	t.Helper()
	write(t, s, func(tx *Tx) error { return tx.Ledger.Mark(kind, id) })
}

func read(t *testing.T, s *Store, find func(*Tx) ([]api.Note, error)) (notes []api.Note) {
	t.Helper()
	sdktest.NoError(t, s.Read(t.Context(), func(tx *Tx) (err error) {
		notes, err = find(tx)
		return err
	}))
	return notes
}

// all gives the notes that the agent "main" sees.
func all(t *testing.T, s *Store) []api.Note {
	t.Helper()
	return read(t, s, func(tx *Tx) (notes []api.Note, err error) {
		_, err = tx.Each("main", func(note api.Note) { notes = append(notes, note) })
		return notes, err
	})
}

func tasks(notes []api.Note) (tasks []string) {
	for _, note := range notes {
		tasks = append(tasks, note.Task)
	}
	return tasks
}

func experiments(t *testing.T, s *Store) string {
	t.Helper()
	content, err := durable.Read(filepath.Join(s.SharedDir(), Experiments))
	sdktest.NoError(t, err)
	return string(content)
}

func holding(t *testing.T, content string) *Store {
	t.Helper()
	s := Open(t.TempDir(), "")
	sdktest.NoError(t, durable.Write(filepath.Join(s.SharedDir(), Experiments), []byte(content)))
	return s
}

func failure(task, command, output, fix string) api.Record {
	return api.Record{Task: task, Attempt: &api.Attempt{Command: command}, Result: &api.Result{Error: output, Fix: fix}}
}

func TestDecode(t *testing.T) {
	record, ok := Decode([]byte("\uFEFF"+`{"task": "t", "outcome": " Success ", "tags": ["a", ""], "source": "x"}`+"\r\n"), Experiments)
	sdktest.Equal(t, ok, true)
	plain, _ := Decode([]byte(`{"task": "t", "outcome": " Success ", "tags": ["a", ""], "source": "x"}`), Experiments)
	sdktest.Holds(t, plain.ID, "exp_")
	sdktest.Equal(t, record, api.Record{ID: plain.ID, Task: "t", Outcome: "success", Tags: []string{"a"}})
	lesson, _ := Decode([]byte(`{"lesson": "l"}`), Lessons)
	sdktest.Equal(t, lesson.Source, Distilled)
	for _, line := range []string{"", "[1]", `{"id": "a"}`, `{"task": "t`, "{\"task\": \"\xff\"}"} {
		if _, ok := Decode([]byte(line), Experiments); ok {
			t.Errorf("%q was taken for a note", line)
		}
	}
}

func TestAnErrorFindsItsNotesTheMostHelpfulFirst(t *testing.T) {
	s := Open(t.TempDir(), "")
	helpful := add(t, s, failure("older", "python a.py", "ModuleNotFoundError: No module named 'yaml'", "pip install pyyaml"))
	add(t, s, failure("newer", "python b.py", "ModuleNotFoundError: No module named 'yaml'", "use the venv"))
	add(t, s, failure("another error", "python a.py", "ModuleNotFoundError: No module named 'toml'", "pip install toml"))
	mark(t, s, ledger.Helped, helpful)
	sig := signature.Of("python c.py", "ModuleNotFoundError: No module named 'yaml'")
	found := read(t, s, func(tx *Tx) ([]api.Note, error) { return tx.OnError("main", sig) })
	sdktest.Equal(t, tasks(found), []string{"older", "newer"})
}

func TestANoteLoggedByHandIsFoundByAPartOfItsError(t *testing.T) {
	s := Open(t.TempDir(), "")
	add(t, s, failure("by hand", "npm ci", "No Lockfile", "pnpm"))
	automatic := failure("automatic", "npm ci", "no lockfile", "pnpm")
	automatic.Agent = "main"
	add(t, s, automatic)
	found := read(t, s, func(tx *Tx) ([]api.Note, error) { return tx.Quoting("main", "npm error there is no lockfile here") })
	sdktest.Equal(t, tasks(found), []string{"by hand"})
}

func TestRankLooksPastNotesThatTheAgentMayNotUse(t *testing.T) {
	s := holding(t, strings.Repeat(`{"task": "deploy", "agent": "other"}`+"\n", 100))
	add(t, s, api.Record{Task: "deploy the shop to the staging cluster"})
	mark(t, s, ledger.Retired, add(t, s, api.Record{Task: "deploy retired"}))
	mark(t, s, ledger.Withheld, add(t, s, api.Record{Task: "deploy withheld"}))
	add(t, s, api.Record{Task: "deploy lesson", Lesson: "back up first", Source: Distilled})
	for scope, want := range map[Scope]string{AllExperiments: "deploy the shop to the staging cluster", Advice: "deploy lesson"} {
		found := read(t, s, func(tx *Tx) ([]api.Note, error) {
			notes, _, err := tx.Rank("main", Query{Text: "deploy", Scope: scope, Limit: 2})
			return notes, err
		})
		sdktest.Equal(t, tasks(found), []string{want})
	}
}

func TestATornLineIsNamedAndErasedOnlyForItsWords(t *testing.T) {
	s := holding(t, `{"task": "whole walrus"}`+"\n"+`{"task": "torn walrus`+"\n"+`{"task": "torn otter`+"\n")
	write(t, s, func(tx *Tx) error { return tx.EraseTorn(erasure.Of("walrus")) })
	write(t, s, func(tx *Tx) error {
		sdktest.Equal(t, tx.Unreadable(), []string{filepath.Join(s.SharedDir(), Experiments) + ":3"})
		return nil
	})
	sdktest.Lacks(t, experiments(t, s), "torn walrus")
	sdktest.Equal(t, tasks(all(t, s)), []string{"whole walrus"})
}

func TestADeletedLineThatComesBackIsHiddenAndErasedAgain(t *testing.T) {
	const line = `{"task": "the safe opens with 4821"}` + "\n"
	s := holding(t, line)
	id := all(t, s)[0].ID
	write(t, s, func(tx *Tx) error { return tx.Delete(t.Context(), id) })
	entries, err := durable.Read(filepath.Join(s.OwnDir(), ledger.File))
	sdktest.NoError(t, err)
	sdktest.Lacks(t, string(entries), id)

	sdktest.NoError(t, durable.Append(filepath.Join(s.SharedDir(), Experiments), []byte(line)))
	sdktest.Equal(t, all(t, s), nil)
	write(t, s, func(tx *Tx) error { return tx.EraseDeleted(t.Context()) })
	sdktest.Equal(t, strings.TrimSpace(experiments(t, s)), "")
}

// modelNote is what the property test expects of one note.
type modelNote struct {
	api.Note
	deleted, replaced, pruned bool
	forgiven                  int
}

func (m *modelNote) mark(kind ledger.Kind) {
	switch kind {
	case ledger.Seen:
		m.Count++
	case ledger.Helped:
		m.Helped++
	case ledger.Failed:
		m.Failed++
	case ledger.Shared:
		m.Shared = true
	case ledger.Withheld:
		m.Withheld = true
	case ledger.Retired:
		m.pruned = true
	case ledger.Restored:
		m.pruned = false
		m.Withheld = false
		m.forgiven = m.Failed
	}
	m.Retired = m.pruned || m.Failed-m.forgiven-m.Helped >= 2
}

// Two stores on one folder stand for two processes. Whichever writes, both must show what a plain list would,
// and no byte of the shared file may move.
func TestStoresAgreeWithAModel(t *testing.T) {
	kinds := []ledger.Kind{ledger.Seen, ledger.Helped, ledger.Failed, ledger.Shared, ledger.Withheld, ledger.Retired, ledger.Restored}
	sdktest.PropertyTimes(t, 30, func(rt *rapid.T) {
		root := t.TempDir()
		stores := []*Store{Open(root, ""), Open(root, "")}
		var model []*modelNote
		for step := range rapid.IntRange(1, 20).Draw(rt, "steps") {
			s := stores[rapid.IntRange(0, 1).Draw(rt, "store")]
			before := experiments(t, s)
			action, target := "add", (*modelNote)(nil)
			if len(model) > 0 {
				action = rapid.SampledFrom([]string{"add", "mark", "mark", "mark", "replace", "delete", "reopen"}).Draw(rt, "action")
				target = model[rapid.IntRange(0, len(model)-1).Draw(rt, "note")]
			}
			switch action {
			case "add", "replace":
				record := api.Record{Task: fmt.Sprintf("task <%d>", step), Agent: rapid.SampledFrom([]string{"", "main", "other"}).Draw(rt, "agent")}
				if action == "replace" {
					record.Replaces = target.ID
					target.replaced = true
				}
				write(t, s, func(tx *Tx) (err error) {
					record, err = tx.Add(record)
					return err
				})
				model = append(model, &modelNote{Note: api.Note{Record: record, Count: 1}})
			case "mark":
				kind := rapid.SampledFrom(kinds).Draw(rt, "kind")
				mark(t, s, kind, target.ID)
				target.mark(kind)
			case "delete":
				write(t, s, func(tx *Tx) error { return tx.Delete(t.Context(), target.ID) })
				deleteFrom(model, target.ID)
			case "reopen":
				stores[0] = Open(root, "")
			}
			checkAgainst(rt, model, before, experiments(t, s))
			for _, s := range stores {
				if got, want := all(t, s), visible(model, "main"); !reflect.DeepEqual(got, want) {
					rt.Fatalf("got %+v, want %+v", got, want)
				}
			}
		}
	})
}

// deleteFrom follows the chain of replaced notes as far as their lines still stand.
func deleteFrom(model []*modelNote, id string) {
	for _, note := range model {
		if note.ID == id && !note.deleted {
			note.deleted = true
			deleteFrom(model, note.Replaces)
		}
	}
}

func visible(model []*modelNote, agent string) (notes []api.Note) {
	for _, note := range model {
		if !note.deleted && !note.replaced && (note.Agent == "" || note.Agent == agent || note.Shared) {
			notes = append(notes, note.Note)
		}
	}
	return notes
}

func checkAgainst(t *rapid.T, model []*modelNote, before, after string) {
	for i := range len(before) {
		if i >= len(after) || after[i] != before[i] && after[i] != ' ' {
			t.Fatalf("byte %d moved:\n%s\n%s", i, before, after)
		}
	}
	for _, note := range model {
		if strings.Contains(after, note.Task) == note.deleted {
			t.Fatalf("%s, deleted: %v, in\n%s", note.Task, note.deleted, after)
		}
	}
}
