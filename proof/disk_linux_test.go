package proof

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/internal/hosttest"
)

// smallDisk mounts 4 MB in a namespace of its own, and gives its folder and what changes the mount's options.
func smallDisk(t *testing.T) (root string, remount func(options string)) {
	point, holder := t.TempDir(), exec.Command("unshare", "--map-root-user", "--mount", "sh")
	in, _ := holder.StdinPipe() // Neither fails before Start.
	out, _ := holder.StdoutPipe()
	if err := holder.Start(); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _, _ = in.Close(), holder.Wait() })
	answers := bufio.NewScanner(out)
	mount := func(arguments string) bool {
		_, _ = fmt.Fprintf(in, "mount %s '%s'; echo $?\n", arguments, point) // No answer comes if it fails.
		return answers.Scan() && answers.Text() == "0"
	}
	if !mount("-t tmpfs -o size=4m none") {
		t.Skip("this system lets no test mount a disk")
	}
	return fmt.Sprintf("/proc/%d/root%s", holder.Process.Pid, point), func(options string) { hosttest.Equal(t, mount("-o remount,bind,"+options), true) }
}

// writeUntilRefused checks that the refusal names its cause, and that what is there can still be read.
func writeUntilRefused(t *testing.T, root, cause string, writer int, tokens map[string][]string) {
	p := start(t, root)
	defer p.stop()
	for _, s := range stores {
		var err error
		n := 0
		for ; err == nil && n < 100; n++ {
			if _, err = p.call(s.write, s.input, s.token(writer, n)); err == nil {
				tokens[s.name] = append(tokens[s.name], s.token(writer, n))
			}
		}
		if !strings.Contains(fmt.Sprint(err), cause) {
			t.Errorf("%s: %v", s.name, err)
		}
		s.check(p, tokens[s.name], s.token(writer, n-1))
	}
}

func checkRecovery(t *testing.T, root string, writer int, tokens map[string][]string) {
	p := start(t, root)
	defer p.stop()
	for _, s := range stores {
		tokens[s.name] = append(tokens[s.name], s.fill(p, writer, 1)...)
		s.check(p, tokens[s.name])
	}
	hosttest.Holds(t, p.must("doctor", `{}`), "are readable and indexed")
}

func TestAFullDiskRefusesAndLosesNothing(t *testing.T) {
	root, _ := smallDisk(t)
	tokens, filler := filled(t, root), filepath.Join(root, "filler")
	hosttest.Holds(t, os.WriteFile(filler, make([]byte, 5<<20), 0o600), "no space left")
	writeUntilRefused(t, root, "no space left", 1, tokens)
	hosttest.Equal(t, os.Remove(filler), nil)
	checkRecovery(t, root, 2, tokens)
}

func TestAReadOnlyFolderRefusesAndCanBeRead(t *testing.T) {
	root, remount := smallDisk(t)
	tokens := filled(t, root)
	remount("ro")
	writeUntilRefused(t, root, "read-only", 1, tokens)
	remount("rw")
	checkRecovery(t, root, 2, tokens)
}
