package proof

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ganglion/sdk/sdktest"
)

const inNamespace = "GANGLION_PROOF_NAMESPACE"

// fault is something that goes wrong with a disk, until mend is called.
type fault struct {
	cause  string // What a refusal must say.
	strike func(t *testing.T, disk string) (mend func())
}

var diskFaults = []fault{
	{"no space left", func(t *testing.T, disk string) func() {
		filler := filepath.Join(disk, "filler")
		sdktest.Holds(t, os.WriteFile(filler, make([]byte, 5<<20), 0o600), "no space left")
		return func() { sdktest.Equal(t, os.Remove(filler), nil) }
	}},
	{"read-only", func(t *testing.T, disk string) func() {
		remount := func(flags uintptr) {
			sdktest.NoError(t, syscall.Mount("", disk, "", syscall.MS_REMOUNT|syscall.MS_BIND|flags, ""))
		}
		remount(syscall.MS_RDONLY)
		return func() { remount(0) }
	}},
}

// onSmallDisks gives each fault a disk of 4 MB. To mount them, the test runs itself again in a namespace.
func onSmallDisks(t *testing.T, test func(t *testing.T, disk string, f fault)) {
	if os.Getenv(inNamespace) == "" {
		unshare := []string{"--map-root-user", "--mount"}
		if exec.Command("unshare", append(unshare, "mount", "-t", "tmpfs", "none", t.TempDir())...).Run() != nil {
			t.Skip("this system lets no test mount a disk")
		}
		t.Parallel()
		again := exec.Command("unshare", append(unshare, os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", "-binary", *binary)...)
		again.Env = append(os.Environ(), inNamespace+"=1")
		if output, err := again.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	for _, f := range diskFaults {
		t.Run(f.cause, func(t *testing.T) {
			disk := filepath.Join(t.TempDir(), "disk")
			sdktest.NoError(t, errors.Join(os.Mkdir(disk, 0o700), syscall.Mount("none", disk, "tmpfs", 0, "size=4m")))
			t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) }) // It goes with the namespace anyway.
			test(t, disk, f)
		})
	}
}

func (f fault) checkNamedIn(t *testing.T, refusal any) {
	t.Helper()
	sdktest.Holds(t, strings.ToLower(fmt.Sprint(refusal)), f.cause)
}

func TestAFailingDiskRefusesWritesAndLosesNothing(t *testing.T) {
	onSmallDisks(t, func(t *testing.T, disk string, f fault) {
		tokens := filled(t, disk)
		mend := f.strike(t, disk)
		p := start(t, disk)
		for _, s := range stores {
			var err error
			n := 0
			for ; err == nil && n < 100; n++ {
				_, err = p.call(s.write, s.input, s.token(1, n))
				if err == nil {
					tokens[s.name] = append(tokens[s.name], s.token(1, n))
				}
			}
			f.checkNamedIn(t, err)
			s.check(p, tokens[s.name], s.token(1, n-1))
		}
		mend()
		for _, p := range []*pack{p, start(t, disk)} {
			for _, s := range stores {
				tokens[s.name] = append(tokens[s.name], s.fill(p, p.host.Process.Pid, 1)...)
				s.check(p, tokens[s.name])
			}
			sdktest.Holds(t, p.must("doctor", `{}`), "are readable and indexed")
		}
	})
}

func TestALoopGoesOnAfterAFailingDisk(t *testing.T) {
	onSmallDisks(t, func(t *testing.T, disk string, f fault) {
		run := beginRun(start(t, disk))
		run.keep(99)
		run.edit(98)
		mend := f.strike(t, disk)
		_, err := run.call("loop.step", `{"id": %q}`, run.id)
		f.checkNamedIn(t, err)
		run.checkHistory(99)
		mend()
		run.keep(98)
		run.checkHistory(99, 98)
	})
}

func TestVectorsCatchUpAfterAFailingDisk(t *testing.T) {
	onSmallDisks(t, func(t *testing.T, disk string, f fault) {
		p := withVectors(t, disk)
		p.must("memory.import", `{"file": %q}`, oldRecords(p, "old.jsonl", exported).file)
		mend := f.strike(t, disk)
		f.checkNamedIn(t, fmt.Sprint(p.call("embed", `{}`)))
		checkRecallByMeaning(p)
		mend()
		checkVectorsCatchUp(p)
	})
}
