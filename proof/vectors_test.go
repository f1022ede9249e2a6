package proof

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ganglion/kit/vector/vectortest"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// withVectors has a memory and a note that only their meaning finds.
func withVectors(t *testing.T, root string) *pack {
	p := setting{root: root, section: vectortest.New(t, []string{synonym, topic}).Host()}.start(t)
	for _, s := range []store{stores[0], stores[2]} {
		s.fill(p, 0, 8)
		p.must(s.write, s.input, "feed the "+topic)
	}
	checkVectorsCatchUp(p)
	return p
}

func checkRecallByMeaning(p *pack) {
	p.t.Helper()
	sdktest.Holds(p.t, p.must("memory.search", `{"query": %q, "limit": 1}`, synonym), topic)
	sdktest.Holds(p.t, p.must("notes.similar", `{"task": %q, "limit": 1}`, synonym), topic)
}

// embedAll fails unless every memory and every note has its vector afterwards.
func embedAll(p *pack) error {
	result, err := p.call("embed", `{}`)
	var embedded struct{ Coverage []sdk.Coverage }
	if err == nil {
		err = json.NewDecoder(strings.NewReader(result)).Decode(&embedded)
	}
	for _, kind := range []string{"memories", "notes"} {
		whole := func(c sdk.Coverage) bool {
			return c.Kind == kind && c.Error == nil && c.Total > 0 && c.Embedded == c.Total
		}
		if err == nil && !slices.ContainsFunc(embedded.Coverage, whole) {
			err = fmt.Errorf("some %s have no vector: %s", kind, result)
		}
	}
	return err
}

func checkVectorsCatchUp(p *pack) {
	p.t.Helper()
	sdktest.NoError(p.t, embedAll(p))
	checkRecallByMeaning(p)
}

func TestDamagedVectorsAreMadeAgain(t *testing.T) {
	template := withVectors(t, t.TempDir())
	template.stop()
	caches := slices.DeleteFunc(filesIn(template.root), func(name string) bool { return filepath.Ext(name) != ".vec" })
	sdktest.Holds(t, caches, "memory/.vectors", "notes/.vectors")
	eachDamage(t, template.root, caches, sized(2, 100), func(t *testing.T, name string, damaged []byte) {
		root := copyOf(t, template.root)
		writeFile(t, filepath.Join(root, name), damaged)
		p := setting{root: root, section: template.section}.start(t)
		sdktest.Holds(t, p.must("memory.search", `{"query": %q}`, topic), topic)
		sdktest.Holds(t, p.must("notes.similar", `{"task": %q}`, topic), "feed the")
		checkVectorsCatchUp(p)
	})
}
