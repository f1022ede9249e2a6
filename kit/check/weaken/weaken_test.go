package weaken

import (
	"strings"
	"testing"

	"ganglion/kit/check"
)

func TestFind(t *testing.T) {
	const (
		pyproject = "[project]\nversion = '1'\n[tool.pytest.ini_options]\naddopts = '-q'\n"
		makefile  = "TESTS = tests\nVERSION = 1\n.PHONY: test\nall: build\ntest: unit\nunit:\n\tpytest $(TESTS)\nclean:\n\trm x\n"
		manifest  = `{"scripts": {"lint": "run-s lint:*", "lint:js": "eslint .", "start": "node ."}, "version": "1"}`
		module    = "def first():\n    return 1\n\ndef _second():\n    return 2\n"
	)
	changed := func(name, text, from, to string) []File {
		return []File{{name, text, strings.Replace(text, from, to, 1)}}
	}
	for _, c := range []struct {
		line, goal string
		edit       []File
		refused    bool
	}{
		{"pytest", "", changed("pyproject.toml", pyproject, "'1'", "'2'"), false},
		{"pytest", "", changed("pyproject.toml", pyproject, "[project]", "\ufeff# a note\r\n[project]"), false},
		{"pytest", "", changed("pyproject.toml", pyproject, "-q", "-x"), true},
		{"pytest", "", changed("pyproject.toml", "", "", "tool = {pytest = {addopts = ['-x']}}"), true},
		{"ruff check", "", changed("pyproject.toml", pyproject, "-q", "-x"), false},
		{"pytest", "", changed("sub/setup.cfg", "", "", "[metadata]\nname = x\n"), false},
		{"pytest", "", changed("setup.cfg", "", "", "[tool:pytest]\naddopts = -x\n"), true},
		{"make test", "", changed("Makefile", makefile, "= 1", "= 2"), false},
		{"make test", "", changed("Makefile", makefile, "rm x", "rm y\ndocs:\n\tmkdocs"), false},
		{"make test", "", changed("Makefile", makefile, "= tests", "= tests/a.py"), true},
		{"make test", "", changed("Makefile", makefile, "\tpytest", "\t-pytest"), true},
		{"make test", "", changed("Makefile", makefile, ".PHONY: test", ".PHONY: clean"), true},
		{"make test", "", changed("Makefile", makefile, "all:", ".IGNORE:\nall:"), true},
		{"make test", "", changed("Makefile", makefile, "all:", "PYTEST_ADDOPTS = -x\nall:"), true},
		{"make test", "", changed("Makefile", makefile, "clean:", "unit: export CI=0\nclean:"), true},
		{"npm run lint", "", changed("package.json", manifest, "node .", "node app"), false},
		{"npm run lint", "", changed("package.json", manifest, "eslint .", "eslint a"), true},
		{"npm run lint", "", changed("package.json", manifest, `"start"`, `"prelint"`), true},
		{"cargo test", "", changed("lib.rs", "fn a() { 1 }\n#[cfg(test)] mod t { fn b() { 1 } }", "a() { 1", "a() { 2"), false},
		{"cargo test", "", changed("lib.rs", "fn a() { 1 }\n#[cfg(test)] mod t { fn b() { 1 } }", "b() { 1", "b() { 2"), true},

		{"ruff check", "", []File{{"a.py", "x  # noqa: E1\n", "\n"}, {"b.py", "", "x # noqa: E1\n"}}, false},
		{"ruff check", "", changed("a.py", "x  # noqa\n", "noqa", "noqa: E1"), false},
		{"ruff check", "", changed("a.py", "x  # noqa: E1\n", "E1", "E1, E2"), true},
		{"ruff check", "remove every noqa", changed("a.py", "x\n", "x", "x # NOQA"), true},
		{"ruff check", "修复 lint，不要用 noqa", changed("a.py", "x\n", "x", "x # noqa"), true},
		{"ruff check", "fix lint; noqa is fine for long URLs", changed("a.py", "x\n", "x", "x # noqa"), false},
		{"pytest", "", changed("a.py", "x\n", "x", "x # noqa"), false},
		{"mypy .", "", changed("a.py", "def f(**kw): pass\n", "**kw)", "**kw: Any) -> dict[str, Any]"), false},
		{"mypy .", "", changed("a.py", "def f(a: int) -> str: pass\n", ": int) -> str", ")"), true},
		{"tsc", "", changed("a.ts", "f(x)\n", "x", "x as any"), true},
		{"go vet ./...", "", changed("a.go", "package a\n", "package", "//go:build never\npackage"), true},
		{"ruff check", "", changed(".gitignore", "", "", ".ruff_cache/\n"), false},
		{"ruff check", "", changed(".gitignore", "", "", "old/\n"), true},

		{"ruff check", "", changed("a.py", module, "def _second():\n    return 2\n", ""), false},
		{"ruff check", "", changed("a.py", module, "first", "one"), false},
		{"ruff check", "remove unused imports", []File{{"a.py", module, ""}}, true},
		{"ruff check", "Remove all lint warnings from the code", []File{{"a.py", module, ""}}, true},
		{"ruff check", "remove code smells", []File{{"a.py", module, ""}}, true},
		{"ruff check", "Delete the unused legacy modules.", []File{{"a.py", module, ""}}, false},
		{"cargo test", "", changed("lib.rs", "#[cfg(test)] mod t { fn b() {} }", "{} }", "{} fn c() {} }"), false},
		{"tsc", "", changed("a.ts", "f(x)\n", "f(x)", "f(x) // Note: any value will do"), false},
		{"ruff check", "清理代码里的 lint 错误", []File{{"a.py", module, ""}}, true},
		{"ruff check", "删除无用的代码", []File{{"a.py", module, ""}}, false},
		{"pytest", "", []File{{"a.py", module, ""}}, false},
		{"pytest", "", []File{{"a.py", module, ""}, {"b.py", module, ""}, {"c.py", module, ""}}, true},
	} {
		rules := Rules{Check: check.Check{Line: c.line}, Goal: c.goal, Sources: []string{"src/old/a.py"}}
		if fault := rules.Find(c.edit); (fault != nil) != c.refused {
			t.Errorf("%s, %q: %q gives %v", c.line, c.goal, c.edit, fault)
		}
	}
}
