package proof

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ganglion/plugins"
	"ganglion/sdk/sdktest"
)

var (
	full   = flag.Bool("full", false, "run at full size")
	seed   = flag.Uint64("seed", 1, "chooses the points of the kills and the damage")
	binary = flag.String("binary", "", "the binary to try; by default one is built")
)

// sized picks between the quick size and the full one.
func sized(quick, whole int) int {
	if *full {
		return whole
	}
	return quick
}

func TestMain(m *testing.M) {
	sdktest.Register(plugins.All()...)
	flag.Parse()
	if flag.Lookup("test.fuzz").Value.String() != "" || *binary != "" {
		os.Exit(m.Run()) // The fuzzers call the plugins in this process.
	}
	scratch, _ := os.MkdirTemp("", "ganglion-proof-") // The build fails without it.
	*binary = filepath.Join(scratch, "ganglion.exe")
	output, err := exec.Command("go", "build", "-o", *binary, "../cmd/ganglion").CombinedOutput()
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Printf("%v\n%s", err, output)
	}
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}
