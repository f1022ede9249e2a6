package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"ganglion/sdk/sdktest"
)

func sized(count, size int) (binaries []binary) {
	for i := range count {
		binaries = append(binaries, binary{platform: fmt.Sprint("system-", i), packed: bytes.Repeat([]byte{byte(i)}, size)})
	}
	return binaries
}

func TestLimitsFailThePackage(t *testing.T) {
	for cause, binaries := range map[string][]binary{"10 MB a file": sized(1, maxFileBytes+1), "50 MB in all": sized(5, maxFileBytes)} {
		_, skill, err := assemble(os.DirFS("../.."), binaries)
		sdktest.NoError(t, err)
		sdktest.Holds(t, fmt.Sprint(skill.checkLimits()), cause)
	}
}

func TestPackingAgainGivesTheSameBytesAndLeavesNothingOld(t *testing.T) {
	sums := func(out string, binaries []binary) string {
		plugin, skill, err := assemble(os.DirFS("../.."), binaries)
		sdktest.NoError(t, err)
		sdktest.NoError(t, write(out, plugin, skill))
		listed, _ := os.ReadFile(filepath.Join(out, "SHA256SUMS"))
		return string(listed)
	}
	used := t.TempDir()
	sums(used, sized(2, 100))
	again := sums(used, sized(1, 100))
	sdktest.Equal(t, again, sums(t.TempDir(), sized(1, 100)))
	sdktest.Holds(t, again, "skill/ganglion/plugin/bin/system-0.br")
	sdktest.Lacks(t, again, ".test.js")
	left, _ := os.ReadDir(filepath.Join(used, skillFolder, "plugin/bin"))
	sdktest.Equal(t, len(left), 1)
}
