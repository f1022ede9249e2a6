package metric

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

func read(spec Spec, chunks ...string) (Reading, error) { return spec.Read(strings.Join(chunks, "")) }

func TestReadable(t *testing.T) {
	for output, want := range map[string]Reading{
		"METRIC t=0": {}, "METRIC t=-3.5\n": {Value: -3.5}, "noise\nMETRIC t=1e-3\n": {Value: 0.001}, "metric T = 4": {Value: 4},
		"METRIC t=1,234": {Value: 1234}, "METRIC t=2\nMETRIC t=2.0": {Value: 2}, "METRIC u=1 t=7 v=3": {Value: 7},
		"METRIC t=41.5 ms": {Value: 41.5, Unit: "ms"}, "t:   0.99": {Value: 0.99}, "t: 1\nMETRIC t=2": {Value: 2},
		"METRIC t=5\n" + strings.Repeat("filler\n", 50_000): {Value: 5},
	} {
		if got, err := read(Spec{Name: "t"}, output); got != want || err != nil {
			t.Errorf("%.40q gives %v, %v", output, got, err)
		}
	}
}

func TestUnreadableIsNeverZero(t *testing.T) {
	for _, output := range []string{
		"", "METRIC t=", "METRIC t=NaN", "METRIC t=Inf", "METRIC t=1e999", "METRIC t=12,5", "METRIC t=0x10",
		"METRIC t=1\nMETRIC t=2", "METRIC t=1s\nMETRIC t=1ms", "METRIC other=1", "we print METRIC t=1 later",
	} {
		if got, err := read(Spec{Name: "t"}, output); err == nil {
			t.Errorf("%q gives %v", output, got)
		}
	}
}

func TestGoBenchmarks(t *testing.T) {
	const a = "BenchmarkA-8 \t 100\t 10 ns/op\t 0 allocs/op\n" +
		"BenchmarkA-8 100 90 ns/op 0 allocs/op\nBenchmarkA-8 100 20 ns/op 0 allocs/op\n"
	const b = "BenchmarkB/big-8 5 80.0 ns/op 3 allocs/op\n"
	for name, want := range map[string]string{GoTime: "40", "BenchmarkA": "20", "BenchmarkB:allocs/op": "3", "allocs/op": "3"} {
		got, err := read(Spec{Name: name}, "goos: linux\n", a, b, "PASS")
		sdktest.NoError(t, err)
		sdktest.Equal(t, fmt.Sprintf("%.4g", got.Value), want)
	}
	both, _ := read(Spec{Name: GoTime}, a, b)
	if one, _ := read(Spec{Name: GoTime}, a); one.Unit == both.Unit {
		t.Error("dropping a benchmark would count as a gain")
	}
}

func TestPattern(t *testing.T) {
	got, err := read(Spec{Pattern: regexp.MustCompile(`(\d+) failed`)}, "== 3 failed, 9 passed ==")
	sdktest.NoError(t, err)
	sdktest.Equal(t, got.Value, 3)
}

func TestAnyNumber(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		value := rapid.Float64Range(-1e300, 1e300).Draw(t, "value")
		output := fmt.Sprintf("%s\nMETRIC t=%v\n", rapid.StringMatching(`[a-s 中\x00]*`).Draw(t, "before"), value)
		if got, err := read(Spec{Name: "t"}, output); got.Value != value || err != nil {
			t.Fatal(got, err)
		}
	})
}

func TestDirection(t *testing.T) {
	for _, c := range [][3]string{
		{"total_ms", "提高速度", Min}, {"valLoss", "", Min}, {"ops_per_sec", "reduce overhead", Max}, {"accuracy", "减少误判", Max},
		{GoTime, "", Min}, {"MB/s", "", Max},
		{"score", "lower the score", Min}, {"score", "do better", Max},
		{"x", "优化性能瓶颈", ""}, {"x", "提高 x", Max}, {"x", "tidy up", ""},
	} {
		if got := DirectionOf(c[0], "", c[1]); got != c[2] {
			t.Errorf("%q: %q", c, got)
		}
	}
}
