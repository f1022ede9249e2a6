package guard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/plugins/task-tree/internal/board"
	"ganglion/sdk/sdktest"
)

func TestAFingerprintSeesAChangeInAFileOfAnySize(t *testing.T) {
	for _, size := range []int{10, maxPinnedBytes + 1} {
		check := board.Check{Dir: t.TempDir(), Line: "pytest"}
		for name, fingerprint := range map[string]func(board.Check) string{"test_app.py": Terms, "app.py": Code} {
			path := filepath.Join(check.Dir, name)
			sdktest.NoError(t, os.WriteFile(path, []byte(strings.Repeat("#", size)), 0o600))
			before := fingerprint(check)
			sdktest.Equal(t, fingerprint(check), before)
			sdktest.NoError(t, os.WriteFile(path, []byte(strings.Repeat("#", size+1)), 0o600))
			if fingerprint(check) == before {
				t.Errorf("a change in %s of %d bytes went unseen", name, size)
			}
		}
	}
}
