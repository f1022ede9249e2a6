package check

import (
	"slices"
	"strings"
	"testing"
)

func TestFollow(t *testing.T) {
	files := map[string]string{
		"check.sh":     "# make sure\nsh build.sh && sh ci/all.sh",
		"build.sh":     "cc app.c",
		"ci/all.sh":    `sh "$(dirname "$0")/unit.sh"; sh check.sh`,
		"ci/unit.sh":   "pytest",
		"sub/Makefile": "include rules.mk",
		"sub/rules.mk": "t:\n\tgo test",
		"package.json": `{"scripts": {"test": "jest"}}`,
		"run_tests.py": "import unittest",
		"app.py":       "import unittest",
	}
	folder := Folder{Has: func(name string) bool { return files[name] != "" }, Read: func(name string) string { return files[name] }}
	for line, want := range map[string][2]string{
		"sh check.sh":                                     {"check.sh ci/unit.sh ci/all.sh", "**/test_*.py"},
		"nice -n 5 timeout -k 1 60 sh build.sh":           {"build.sh", ""},
		"/usr/bin/env -u X A=1 taskset -c 0,1 ./build.sh": {"build.sh", ""},
		"sudo -u ci uv run --with x python3 app.py":       {"app.py", ""},
		"make -C sub t":                                   {"sub/Makefile sub/rules.mk", "**/*_test.go"},
		"cd sub && make t":                                {"sub/Makefile sub/rules.mk", "**/*_test.go"},
		"npm test":                                        {"package.json", "**/*.{test,spec,bench}.*"},
		"python3 run_tests.py":                            {"run_tests.py", "**/test_*.py"},
		"python3 app.py":                                  {"app.py", ""},
	} {
		followed := folder.Follow(line)
		names, globs := followed.Files, TestGlobs(followed.Tools())
		if got := [2]string{strings.Join(names, " "), append(slices.Clone(globs), "")[0]}; got != want {
			t.Errorf("%s gives %q", line, got)
		}
	}
}

func TestStepsAreInTheOrderOfTheirRunning(t *testing.T) {
	files := map[string]string{
		"package.json": `{"scripts": {"lint": "eslint .", "types": "tsc", "pretest": "npm run types && npm run lint", "test": "jest"}}`,
		"Makefile": "GO ?= go\n.PHONY: all\nall: vet test ## both\ncover:\n\tgo test -cover | tail -1\n" +
			"test:\n\t@$(GO) test \\\n./...\nvet:\n\tsh lint.sh\n",
		"lint.sh": "#!/bin/sh\nset -e\ngo vet | tee log; make vet",
	}
	folder := Folder{Has: func(name string) bool { return files[name] != "" }, Read: func(name string) string { return files[name] }}
	for line, want := range map[string]string{
		"npm test && prettier -c .": "tsc; eslint .; jest; prettier -c .",
		"make":                      "go vet | tee log; go test  ./...",
		"make -j2 test":             "go test  ./...",
	} {
		if got := strings.Join(folder.Follow(line).Steps, "; "); got != want {
			t.Errorf("%s gives %q", line, got)
		}
	}
}
