package proof

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

// The go command keeps another module out of our internal packages, so this shows that the example needs none.
func TestTheExamplePassesItsTestsInAModuleOfItsOwn(t *testing.T) {
	module := t.TempDir()
	sdktest.NoError(t, os.CopyFS(module, os.DirFS("../examples/word-count")))
	clone, err := filepath.Abs("..")
	sdktest.NoError(t, err)
	// Our own lists stand in for `go mod tidy`, which would ask the network.
	ours, modErr := os.ReadFile("../go.mod")
	sums, sumErr := os.ReadFile("../go.sum")
	sdktest.NoError(t, errors.Join(modErr, sumErr))
	theirs := bytes.Replace(ours, []byte("module ganglion"), []byte("module example.test/word-count"), 1)
	writeFile(t, filepath.Join(module, "go.mod"), fmt.Appendf(theirs, "\nrequire ganglion v0.0.0\n\nreplace ganglion => %q\n", clone))
	writeFile(t, filepath.Join(module, "go.sum"), sums)

	test := exec.Command("go", "test", "-v", ".")
	test.Dir = module
	output, err := test.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	sdktest.Holds(t, string(output), "PASS: TestTheTallyOutlastsARestart")
}

// The entry builds again when a file in one of its source folders has changed.
func TestTheEntryWatchesEveryFolderOfTheBinary(t *testing.T) {
	entry, err := os.ReadFile("../entry/binary.js")
	sdktest.NoError(t, err)
	packages, err := exec.Command("go", "list", "-deps", "../cmd/ganglion").Output()
	sdktest.NoError(t, err)
	for name := range strings.FieldsSeq(string(packages)) {
		if ours, ok := strings.CutPrefix(name, "ganglion/"); ok {
			folder, _, _ := strings.Cut(ours, "/")
			sdktest.Holds(t, regexp.MustCompile(`sourceFolders = .*`).FindString(string(entry)), strconv.Quote(folder))
		}
	}
}
