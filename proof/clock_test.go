package proof

import (
	encoding "encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	notes "ganglion/plugins/experiment-notes/api"
	persona "ganglion/plugins/persona/api"
	"ganglion/sdk/sdktest"
)

// clockShift goes into Go's time package. Only the wall clock moves, as when a machine's is set.
// The file is mapped, since timers read the clock where no system call may be made.
const clockShift = `
var shift = func() *int64 {
	root, _ := syscall.Getenv("OPENCLAW_STATE_DIR")
	file, _ := open(root + "/clock")
	mapped, _ := syscall.Mmap(int(file), 0, 8, syscall.PROT_READ, syscall.MAP_SHARED)
	return (*int64)(unsafe.Pointer(&mapped[0]))
}()
`

// buildWithSettableClock stands in for setting the system's clock, which a test may not do and which no library can fake for Go.
func buildWithSettableClock(t *testing.T) string {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	sdktest.NoError(t, err)
	original := filepath.Join(strings.TrimSpace(string(goroot)), "src", "time", "time.go")
	source, err := os.ReadFile(original)
	sdktest.NoError(t, err)
	const reading = "sec, nsec, mono := runtimeNow()\n"
	sdktest.Holds(t, string(source), reading)
	patch := strings.NewReplacer("\npackage time\n", "\npackage time\nimport (\"syscall\"; \"unsafe\")\n", reading, reading+"sec += *shift\n")
	patched := patch.Replace(string(source))
	scratch := t.TempDir()
	overlay := fmt.Appendf(nil, `{"Replace": {%q: %q}}`, original, writeFile(t, filepath.Join(scratch, "time.go"), []byte(patched+clockShift)))
	built := filepath.Join(scratch, "ganglion.exe")
	overlayFile := writeFile(t, filepath.Join(scratch, "overlay.json"), overlay)
	if output, err := exec.Command("go", "build", "-overlay", overlayFile, "-o", built, "../cmd/ganglion").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return built
}

const (
	day     = 24 * time.Hour
	years30 = 30 * 365 * day
)

func (p *pack) setClock(shift time.Duration) {
	file, err := os.OpenFile(filepath.Join(p.root, "clock"), os.O_WRONLY, 0)
	sdktest.NoError(p.t, errors.Join(err, encoding.Write(file, encoding.NativeEndian, int64(shift.Seconds())), file.Close()))
}

func (p *pack) say(text string) { p.must("event.message", `{"text": %q}`, text) }

func TestAClockThatJumpsUnderARunningPack(t *testing.T) {
	if !*full {
		t.Skip("it builds everything anew; run it with -full")
	}
	built := buildWithSettableClock(t)
	running := func(t *testing.T) *pack {
		clock := writeFile(t, filepath.Join(t.TempDir(), "clock"), make([]byte, 8))
		return setting{root: filepath.Dir(clock), binary: built}.start(t)
	}

	t.Run("loses nothing", func(t *testing.T) {
		p := running(t)
		random := rand.New(rand.NewPCG(*seed, 5))
		tokens := filled(t, p.root)
		for round := range 100 {
			p.setClock([]time.Duration{time.Minute, time.Hour, day, 400 * day, years30}[random.IntN(5)] * time.Duration(random.IntN(3)-1))
			p.must("memory.cleanup", `{}`)
			p.must("event.tick", `{}`)
			for _, s := range stores {
				tokens[s.name] = append(tokens[s.name], s.fill(p, round+1, 1)...)
				if s.name != "outbox" { // The jobs' own notices take its places.
					s.check(p, tokens[s.name])
				}
			}
		}
	})
	for name, wrong := range map[string]time.Duration{"ahead": years30, "behind": -years30} {
		t.Run("goes on once it is no longer "+name, func(t *testing.T) {
			p := running(t)
			p.setClock(wrong)
			checkAfter := []func(){checkJobRuns(p), checkFactIsReplaced(p), checkNoteIsRestored(p, wrong), checkMoodSettles(p)}
			for _, check := range checkAfter {
				p.setClock(0)
				check()
			}
		})
	}
}

func checkJobRuns(p *pack) func() {
	p.must("heartbeat.add", `{"name": "hourly", "schedule": "1h", "command": "true"}`)
	p.must("heartbeat.tick", `{}`)
	return func() {
		p.must("heartbeat.tick", `{}`)
		for _, later := range []time.Duration{61 * time.Minute, 122 * time.Minute} {
			p.setClock(later)
			sdktest.Equal(p.t, strings.Count(p.must("heartbeat.tick", `{}`)+p.must("heartbeat.tick", `{}`), `"job":"hourly"`), 1)
		}
	}
}

func checkFactIsReplaced(p *pack) func() {
	p.say("记住 我住在北京")
	sdktest.Lacks(p.t, p.must("memory.export", `{}`), `"time":"`+time.Now().Format("2006")) // The clock has really moved.
	return func() {
		p.say("记住 我住在上海")
		found := p.must("memory.search", `{"query": "我住在哪里"}`)
		sdktest.Holds(p.t, found, "上海")
		sdktest.Lacks(p.t, found, "北京")
		p.must("memory.undo", `{}`)
		sdktest.Holds(p.t, p.must("memory.search", `{"query": "我住在哪里"}`), "北京")
	}
}

func checkNoteIsRestored(p *pack, wrong time.Duration) func() {
	id := decoded[notes.Note](p, "notes.log", stores[2].input, "feed the "+topic).ID
	p.setClock(wrong + 400*day)
	sdktest.Equal(p.t, decoded[notes.Pruned](p, "notes.prune", `{}`).Retired, 1)
	return func() {
		p.must("notes.restore", `{"id": %q}`, id)
		sdktest.Holds(p.t, p.must("notes.similar", `{"task": %q}`, topic), id)
	}
}

func checkMoodSettles(p *pack) func() {
	stress := func() int { return decoded[persona.Standing](p, "persona.state", `{}`).Stress }
	fail := func() { p.must("event.tool_use", `{"tool": "exec", "command": "make", "exit_code": 2}`) }
	atRest := stress()
	fail()
	return func() {
		fail()
		sdktest.Equal(p.t, stress() > atRest, true)
		p.setClock(30 * day)
		sdktest.Equal(p.t, stress(), atRest)
	}
}

// The quick part: the jumps are in the files' times and in --now.
func TestJumpingTimesLoseNothing(t *testing.T) {
	root := t.TempDir()
	tokens := filled(t, root)
	for round, shift := range []time.Duration{years30, -years30, 0} {
		now := time.Now().Add(shift)
		for _, name := range filesIn(root) {
			sdktest.NoError(t, os.Chtimes(filepath.Join(root, name), now, now))
		}
		p := start(t, root)
		for _, op := range []string{"memory.cleanup", "heartbeat.tick", "persona.state"} {
			result := p.must(op, `{"now": %q}`, now.Format(time.RFC3339))
			if op == "heartbeat.tick" && strings.Count(result, `"job":"`+tokens["jobs"][0]) > 1 {
				t.Errorf("a job caught up more than once: %s", result)
			}
		}
		for _, s := range stores {
			tokens[s.name] = append(tokens[s.name], s.fill(p, round+1, 1)...)
			s.check(p, tokens[s.name])
		}
		p.stop()
	}
}
