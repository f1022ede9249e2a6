package proof

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	notes "ganglion/plugins/experiment-notes/api"

	"ganglion/sdk/sdktest"
)

func TestManyProcessesWriteAtOnce(t *testing.T) {
	root := t.TempDir()
	gateway := start(t, root)
	var writing sync.WaitGroup
	tokens := make([][][]string, sized(4, 20))
	for writer := range tokens {
		p := start(t, root)
		writing.Go(func() {
			for _, s := range stores {
				tokens[writer] = append(tokens[writer], s.fill(p, writer, sized(2, 9)))
				gateway.must("event.tick", `{}`)
			}
		})
	}
	writing.Wait()
	if t.Failed() {
		return
	}
	for i, s := range stores {
		var all []string
		for _, own := range tokens {
			all = append(all, own[i]...)
		}
		s.check(gateway, all, all[:len(all)-1]...)
	}
}

const forgottenNote = "tokforgottenz"

// filled is a state folder with some records in every store.
func filled(t *testing.T, root string) (tokens map[string][]string) {
	p := start(t, root)
	tokens = map[string][]string{}
	defer p.stop()
	p.must("say", `{"text": "Next month I am moving to a flat near the river"}`) // It waits for the model.
	for _, s := range stores {
		tokens[s.name] = s.fill(p, 0, 8)
	}
	p.must("event.tool_use", `{"tool": "exec", "command": "make", "exit_code": 2}`)
	p.must("memory.forget", `{"query": %q}`, stores[0].fill(p, 8, 1)[0])
	p.must("notes.forget", `{"id": %q}`, decoded[notes.Note](p, "notes.log", stores[2].input, forgottenNote).ID)
	p.must("heartbeat.tick", `{"job": %q}`, tokens["jobs"][0])
	for _, s := range stores {
		s.check(p, tokens[s.name])
	}
	return tokens
}

func filesIn(root string) (names []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func contentOf(root string) (all []byte) {
	for _, name := range filesIn(root) {
		content, _ := os.ReadFile(filepath.Join(root, name)) // A passing file holds nothing.
		all = append(all, content...)
	}
	return all
}

const garbage = "\x00\xff\"}garbled\xfe\x00"

// eachDamage cuts short or garbles each of the files, at a random point.
func eachDamage(t *testing.T, root string, names []string, rounds int, try func(t *testing.T, name string, damaged []byte)) {
	random := rand.New(rand.NewPCG(*seed, 3))
	for round := range rounds {
		for i, name := range names {
			content, _ := os.ReadFile(filepath.Join(root, name)) // It was just listed.
			at := random.IntN(len(content))
			cut := (round+i)%2 == 0
			damaged := content[:at]
			if !cut {
				damaged = slices.Concat(damaged, []byte(garbage), content[min(at+len(garbage), len(content)):])
			}
			t.Run(name, func(t *testing.T) { try(t, name, damaged) })
		}
	}
}

func TestDamageIsNamedKeptAndConfined(t *testing.T) {
	template := t.TempDir()
	tokens := filled(t, template)
	eachDamage(t, template, filesIn(template), sized(1, 40), func(t *testing.T, name string, damaged []byte) {
		root := copyOf(t, template)
		writeFile(t, filepath.Join(root, name), damaged)
		checkDamage(start(t, root), name, damaged, tokens)
	})
}

// A garbled line of a log costs no record, but it may have been all that kept a forgotten one away.
func TestAGarbledLogIsNamed(t *testing.T) {
	root := t.TempDir()
	filled(t, root)
	p := start(t, root)
	sdktest.Lacks(t, p.must("doctor", `{}`), ".jsonl")
	logs := slices.DeleteFunc(filesIn(root), func(name string) bool { return filepath.Ext(name) != ".jsonl" })
	sdktest.Holds(t, logs, "tombstones.jsonl", "ledger.jsonl", "outbox.jsonl", "heartbeat/history.jsonl", "learning/turns.jsonl")
	for _, name := range logs {
		path := filepath.Join(root, name)
		content, _ := os.ReadFile(path) // It was just listed.
		writeFile(t, path, slices.Concat([]byte(garbage), content))
		sdktest.Holds(t, p.must("doctor", `{}`), path)
		writeFile(t, path, content)
	}
}

// checkDamage allows a store to lose what was overwritten or cut off. A cut can look like an edit by hand, so only garbage must be named.
func checkDamage(p *pack, name string, damaged []byte, tokens map[string][]string) {
	t := p.t
	diagnosis := p.must("doctor", `{}`)
	garbled := bytes.Contains(damaged, []byte(garbage))
	for _, s := range stores {
		lost, err := s.missing(p, tokens[s.name])
		isKey := strings.HasSuffix(name, ".age-key") && s.name == "P0"
		switch {
		case len(lost) == 0 && err == nil:
			continue
		case !strings.HasPrefix(name, s.folder) && !isKey || strings.Contains(name, ".index"):
			t.Errorf("%s lost %v: %v", s.name, lost, err)
		case (garbled || err != nil) && !strings.Contains(diagnosis, filepath.Base(name)):
			t.Errorf("%s lost %v (%v), and doctor says:\n%s", s.name, lost, err, diagnosis)
		case err == nil && garbled && !isKey && len(lost) > 2:
			t.Errorf("%s lost %v", s.name, lost)
		}
		if _, err := p.call(s.write, s.input, s.token(1, 0)); err == nil {
			if lost, err := s.missing(p, []string{s.token(1, 0)}); len(lost) > 0 && !strings.Contains(fmt.Sprint(err), filepath.Base(name)) {
				t.Errorf("%s lost a later write: %v", s.name, err)
			}
		}
		if garbled && !bytes.Contains(contentOf(p.root), []byte(garbage)) {
			t.Errorf("a write to %s did away with the damaged part", s.name)
		}
	}
}
