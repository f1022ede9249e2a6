package check

import (
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

func TestScripts(t *testing.T) {
	for line, want := range map[string]string{
		"make test":                     "",
		"grep -q done report.txt":       "",
		"./verify.sh data.csv":          "verify.sh",
		"python3 -u app.py input.csv":   "app.py",
		"python3 -c 'print(1)'":         "",
		"cd sub && node run.js":         "sub/run.js",
		"bash -c 'python3 a.py'":        "a.py",
		"diff out.txt expected/out.txt": "expected/out.txt",
		"go run main.go":                "main.go",
		"python3 -m tools.score":        "tools.score tools/score.py",
	} {
		t.Run(line, func(t *testing.T) { sdktest.Equal(t, strings.Join(Scripts(line), " "), want) })
	}
}

func TestLooksLikeCheck(t *testing.T) {
	for name, want := range map[string]bool{
		"test_app.py": true, "ci/run-tests.sh": true, "Bench.js": true, "golden/a.txt": true, "out.expected": true,
		"contest.py": false, "checkout.sh": false, "test.txt": false, "unexpected.txt": false,
	} {
		t.Run(name, func(t *testing.T) { sdktest.Equal(t, LooksLikeCheck(name), want) })
	}
}

func TestFilesThatRunnersFind(t *testing.T) {
	for _, c := range []struct{ line, launchers, overrides string }{
		{"cmake .", "", ""},
		{"npm install", "", ""},
		{"make -f ci.mk", "GNUmakefile makefile Makefile ci.mk", "GNUmakefile"},
		{"cd web && npm test", "package.json web/package.json", ".npmrc web/.npmrc"},
	} {
		sdktest.Equal(t, strings.Join(LauncherFiles(c.line), " "), c.launchers)
		sdktest.Equal(t, strings.Join(OverridingFiles(c.line), " "), c.overrides)
	}
	sdktest.Equal(t, TestGlobs(toolsNamed("cargo test")), []string{"**/tests/**", "**/benches/**", "**/tests.rs"})
	sdktest.Equal(t, TestGlobs(toolsNamed("go build")), nil)
}
