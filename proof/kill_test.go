//go:build unix

package proof

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var pidField = regexp.MustCompile(`"pid":(\d+)`)

// killer returns what SIGKILLs the plugins that are running now, the host, or both.
func (p *pack) killer(random *rand.Rand) func() {
	var victims []int
	for _, match := range pidField.FindAllStringSubmatch(p.must("plugins.list", `{}`), -1) {
		pid, _ := strconv.Atoi(match[1])
		victims = append(victims, pid)
	}
	victims = [][]int{victims, {p.host.Process.Pid}, append(victims, p.host.Process.Pid)}[random.IntN(3)]
	return func() {
		for _, pid := range victims {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

// interrupt kills at a random point of work, which would take about as long as usual, and reports whether that made it fail.
func (p *pack) interrupt(random *rand.Rand, usual time.Duration, work func() error) bool {
	timer := time.AfterFunc(time.Duration(random.Float64()*float64(usual)), p.killer(random))
	err := work()
	timer.Stop()
	p.stop()
	return err != nil
}

func TestKillsDuringWritesLoseNothingAcknowledged(t *testing.T) {
	const roomy, burst = 150, 40 // Together within the 200 jobs of a checklist.
	for _, s := range stores {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*seed, 1))
			p := start(t, t.TempDir())
			var acknowledged, doubtful []string
			kills, total := 0, 0
			for round := 0; kills < sized(4, 1000); round++ {
				if len(acknowledged) > roomy {
					p.stop()
					p = start(t, t.TempDir())
					acknowledged = nil
					doubtful = nil
				}
				began := time.Now()
				acknowledged = append(acknowledged, s.fill(p, round, 1)...)
				killed := p.interrupt(random, 2*time.Since(began), func() error {
					for n := 1; n < burst; n++ {
						token := s.token(round, n)
						if _, err := p.call(s.write, s.input, token); err != nil {
							doubtful = append(doubtful, token)
							return err
						}
						acknowledged = append(acknowledged, token)
						total++
					}
					return nil
				})
				if killed {
					kills++
				}
				p = start(t, p.root)
				s.check(p, acknowledged, doubtful...)
			}
			t.Logf("%d kills during a write, among %d acknowledged writes", kills, total)
		})
	}
}

// longWork is an operation that rewrites many records.
type longWork struct {
	store
	op, input string
	// prepare fills a state folder, and gives the tokens that are acknowledged before the work and those that it brings.
	prepare func(p *pack) (before, brought []string)
}

var longWorks = map[string]longWork{
	"cleanup": {stores[0], "memory.cleanup", `{}`, func(p *pack) (before, _ []string) {
		old := oldRecords(p, "old.jsonl", exported)
		p.must("memory.import", `{"file": %q}`, old.file)
		return old.tokens, nil
	}},
	"memory import": {stores[0], "memory.import", `{"file": "ROOT/old.jsonl"}`, func(p *pack) (before, brought []string) {
		return stores[0].fill(p, 0, 5), oldRecords(p, "old.jsonl", exported).tokens
	}},
	"import": {stores[0], "import", `{}`, func(p *pack) (before, brought []string) {
		const line = `{"content": %q, "timestamp": "2020-01-%02dT09:00:00.000Z"}`
		return stores[0].fill(p, 0, 5), oldRecords(p, "workspace/memory/daily/2020-01-01.jsonl", line).tokens
	}},
	"sync": {stores[2], "sync", `{"remote": "ROOT/remote.git"}`, func(p *pack) (before, brought []string) {
		remote := filepath.Join(p.root, "remote.git")
		if err := exec.Command("git", "init", "--bare", remote).Run(); err != nil {
			p.t.Fatal(err)
		}
		other := start(p.t, p.t.TempDir())
		brought = stores[2].fill(other, 1, 20)
		other.must("sync", `{"remote": %q}`, remote)
		other.stop()
		return stores[2].fill(p, 0, 20), brought
	}},
}

func TestKillsDuringLongWorkLoseNothingAndItCanBeRepeated(t *testing.T) {
	for name, work := range longWorks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(*seed, 2))
			template := start(t, t.TempDir())
			before, brought := work.prepare(template)
			template.stop()
			run := func(p *pack) error {
				result, err := p.call(work.op, "%s", strings.ReplaceAll(work.input, "ROOT", p.root))
				if err == nil && strings.Contains(result, `"errors"`) {
					return fmt.Errorf("%.500s", result)
				}
				return err
			}
			var usual time.Duration
			for kills := 0; kills < sized(2, 1000) && !t.Failed(); {
				t.Run("", func(t *testing.T) {
					p := start(t, copyOf(t, template.root))
					work.check(p, before)
					if usual > 0 && p.interrupt(random, usual, func() error { return run(p) }) {
						kills++
					}
					p = start(t, p.root)
					work.check(p, before)
					began := time.Now()
					if err := run(p); err != nil {
						t.Fatal(err)
					}
					if usual == 0 {
						usual = time.Since(began)
					}
					work.check(p, append(brought, before...))
				})
			}
		})
	}
}

func TestKillsDuringEmbeddingLeaveVectorsThatCatchUp(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 4))
	template := withVectors(t, t.TempDir())
	template.must("memory.import", `{"file": %q}`, oldRecords(template, "old.jsonl", exported).file)
	template.stop()
	var usual time.Duration
	for kills := 0; kills < sized(2, 1000) && !t.Failed(); {
		t.Run("", func(t *testing.T) {
			p := setting{root: copyOf(t, template.root), section: template.section}.start(t)
			checkRecallByMeaning(p)
			if usual == 0 {
				began := time.Now()
				p.must("embed", `{}`)
				usual = time.Since(began)
			} else if p.interrupt(random, usual, func() error { return embedAll(p) }) {
				kills++
			}
			checkVectorsCatchUp(p.start(t))
		})
	}
}
