//go:build unix

package verdicts

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/kit/check"
	"ganglion/kit/check/metric"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/sdk/sdktest"
)

// mixed has, for each runner, one test that passes, two that fail and one that is skipped, and something for each linter.
const mixed = `
-- calc.py --
import os
def add(a: int, b: int) -> str:
    return a - b
-- test_calc.py --
import unittest
class T(unittest.TestCase):
    def test_ok(self): pass
    def test_sum(self): self.assertEqual(1, 3)
    def test_boom(self): raise ValueError("boom")
    @unittest.skip("later")
    def test_later(self): pass
-- bench_calc.py --
def test_short(benchmark): benchmark(sum, range(10))
def test_long(benchmark): benchmark(sum, range(10000))
-- go.mod --
module calc
go 1.24
-- calc_test.go --
package calc
import "testing"
func TestOK(t *testing.T) {}
func TestTable(t *testing.T) {
	t.Run("sum", func(t *testing.T) { t.Error("got 1, want 3") })
	t.Run("boom", func(t *testing.T) { t.Fatal("boom") })
	t.Run("later", func(t *testing.T) { t.Skip() })
}
-- files/files.go --
package files
import "os"
func Clear() {
	os.Remove("a")
	os.Remove("b")
	os.Remove("c")
	os.Remove("d")
	return
	panic("never")
}
-- Cargo.toml --
[package]
name = "calc"
edition = "2021"
[lib]
path = "lib.rs"
doctest = false
-- lib.rs --
#[test] fn ok() {}
#[test] fn sum() { assert_eq!(1, 3) }
#[test] fn boom() { panic!("boom") }
#[test] #[ignore] fn later() {}
-- speed.rs --
#![feature(test)]
extern crate test;
#[bench] fn sum(b: &mut test::Bencher) { b.iter(|| (0..test::black_box(50_000u64)).map(test::black_box).sum::<u64>()) }
-- package.json --
{"scripts": {"test": "node --test node/calc.js | tail -12"}}
-- cases.js --
module.exports = (describe, it) => describe("calc", () => {
  it("ok", () => {});
  it("sum", () => require("assert").equal(1, 3));
  it("boom", () => { throw new Error("boom"); });
  it.skip("later", () => {});
});
-- jest/calc.test.js --
require("../cases.js")(describe, it);
-- vitest/calc.spec.mjs --
import { describe, it } from "vitest";
import cases from "../cases.js";
cases(describe, it);
-- vitest/sort.bench.mjs --
import { test } from "vitest";
test("sort", ({ bench }) => bench.compare(bench("a short list", () => [3, 1].sort()), bench("long", () => Array(99).fill(1).sort()), { time: 10 }));
-- node/calc.js --
const { describe, it } = require("node:test");
require("../cases.js")(describe, it);
-- speed.js --
new (require("benchmark").Suite)().add("sort", () => [3, 1].sort(), { maxTime: 0.01 }).on("cycle", (e) => console.log(String(e.target))).run();
-- eslint.config.mjs --
export default [{ rules: { "no-unused-vars": "error", eqeqeq: "warn" } }];
-- lint.js --
const a = 1 == 2;
-- types.ts --
let a: string = 1;
missing();
`

func (p *project) check(t *testing.T, line string) check.Result {
	env := append(os.Environ(), "FORCE_COLOR=1", "PATH="+filepath.Join(checkers, "node_modules/.bin")+":"+os.Getenv("PATH"))
	result, err := check.OnDisk(p.dir).Follow(line).Run(t.Context(), local.Runner{}, run.Command{Dir: p.dir, Env: env})
	sdktest.NoError(t, err)
	return result
}

func mixedProject(t *testing.T) *project {
	t.Parallel()
	need(t, "node_modules")
	p := projectOf(t, mixed)
	sdktest.NoError(t, os.Symlink(filepath.Join(checkers, "node_modules"), filepath.Join(p.dir, "node_modules")))
	return p
}

func TestEachToolIsRead(t *testing.T) {
	p := mixedProject(t)
	const tests = " failed 2 passed 1 skipped 1"
	for _, c := range []struct{ program, line, want, shown string }{
		{"pytest", "pytest -q", "pytest" + tests, "ValueError: boom"},
		{"pytest", "pytest -q --tb=no -rN | tail -1", "pytest" + tests, "ValueError: boom"},
		{"pytest", "env -u PYTEST_ADDOPTS pytest", "pytest" + tests, "test_calc.py::T::test_boom"},
		{"python3", "python3 -m unittest", "unittest" + tests, "AssertionError: 1 != 3"},
		{"go", "go test .", "go test" + tests, "got 1, want 3"},
		{"go", "go test . 2>&1 | head -1", "go test" + tests, "got 1, want 3"},
		{"go", "go test -json .", "go test" + tests, "got 1, want 3"},
		{"cargo", "cargo test", "cargo test" + tests, "left == right"},
		{"cargo", "cargo test -q", "cargo test" + tests, "boom"},
		{"node", "jest jest/", "jest" + tests, "calc › boom"},
		{"node", "vitest run calc.spec", "vitest" + tests, "Error: boom"},
		{"node", "node --test node/calc.js", "node --test" + tests, "Error: boom"},
		{"node", "node --test --test-reporter=tap node/calc.js", "node --test" + tests, "error: 'boom'"},
		{"ruff", "ruff check --select F calc.py", "ruff failed 1 passed 0 skipped 0", "calc.py:1: F401 `os` imported"},
		{"ruff", "ruff check --select F --output-format concise calc.py", "ruff failed 1 passed 0 skipped 0", "calc.py:1: F401"},
		{"ruff", "ruff format --check calc.py", "ruff format failed 1 passed 0 skipped 0", "calc.py"},
		{"mypy", "mypy calc.py", "mypy failed 1 passed 0 skipped 0", "calc.py:3: return-value Incompatible"},
		{"go", "go vet ./files", "go vet failed 1 passed 0 skipped 0", "files/files.go:9: unreachable"},
		{"golangci-lint", "golangci-lint run --allow-parallel-runners --enable-only errcheck ./files", "golangci-lint failed 4 passed 0 skipped 0", "files.go:7"},
		{"node", "eslint lint.js", "eslint failed 2 passed 0 skipped 0", "- lint.js:1: no-unused-vars"},
		{"node", "tsc --noEmit --pretty false types.ts", "tsc failed 2 passed 0 skipped 0", "types.ts:2: TS2304"},
		{"node", "tsc --noEmit --pretty types.ts", "tsc failed 2 passed 0 skipped 0", "types.ts:1: TS2322"},
	} {
		t.Run(c.line, func(t *testing.T) {
			need(t, c.program)
			result := p.check(t, c.line)
			var got []string
			for _, o := range result.Report.Outcomes {
				got = append(got, fmt.Sprintf("%s failed %d passed %d skipped %d", o.Tool, o.Failed(), o.Passed, o.Skipped))
			}
			sdktest.Equal(t, strings.Join(got, "; "), c.want)
			sdktest.Equal(t, result.Passed(), false)
			sdktest.Holds(t, result.Report.Describe(4000), c.shown)
			sdktest.Lacks(t, result.Log, "\x1b")
		})
	}
}

func TestAPipeInAScriptHidesNoFailingTest(t *testing.T) {
	p := mixedProject(t)
	need(t, "pytest")
	p.sh("echo 'pytest -q 2>&1 | tail -3' > ci.sh; echo 'pytest -q -k ok | tee log' > good.sh")
	sdktest.Equal(t, p.check(t, "sh ci.sh").Passed(), false)
	sdktest.Equal(t, p.check(t, `sh -c "pytest | tee log"`).Passed(), false)
	sdktest.Equal(t, p.check(t, "sh good.sh").Passed(), true)
	sdktest.Equal(t, p.check(t, "pytest -q | grep -q '2 failed'").Passed(), true)
}

func TestEachBenchmarkToolIsRead(t *testing.T) {
	p := mixedProject(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer server.Close()
	for _, c := range []struct{ program, line, name, unit, direction string }{
		{"pytest", "pytest -q bench_calc.py --benchmark-max-time=0.01", "ns/iter", "ns/iter of 2 benchmarks", metric.Min},
		{"hyperfine", "hyperfine -r 2 'sleep 0.01'", "mean_ms", "mean_ms of sleep 0.01", metric.Min},
		{"rustc", "RUSTC_BOOTSTRAP=1 rustc --test speed.rs && ./speed --bench", "ns/iter", "ns/iter of sum", metric.Min},
		{"node", "vitest bench --run", "ops/sec", "ops/sec of 2 benchmarks", metric.Max},
		{"node", "node speed.js", "ops/sec", "ops/sec of sort", metric.Max},
		{"wrk", "wrk -t1 -c1 -d1s " + server.URL, "Requests/sec", "Requests/sec of wrk", metric.Max},
	} {
		t.Run(c.line, func(t *testing.T) {
			need(t, c.program)
			printed := p.check(t, c.line).Printed
			sdktest.Equal(t, metric.Offered(printed).Benchmark, c.name)
			reading, err := metric.Spec{Name: c.name}.Read(printed)
			sdktest.NoError(t, err)
			sdktest.Holds(t, reading.Unit, c.unit)
			sdktest.Equal(t, reading.Value > 0, true)
			sdktest.Equal(t, metric.DirectionOf(c.name, reading.Unit, "make it faster"), c.direction)
		})
	}
}
