package bounds

import (
	"strings"
	"testing"

	"ganglion/kit/check/metric"
)

func TestBoundsInAGoal(t *testing.T) {
	var printed []Printed
	for name, value := range map[string]float64{"val_bpb": 1, "peak_vram_mb": 30000, "num_params_M": 50, "accuracy": 0.95, "batch_size": 64, "train_s": 100} {
		printed = append(printed, Printed{Name: name, Reading: metric.Reading{Value: value}})
	}
	// A "?" is a limit that could not be placed.
	for goal, want := range map[string]string{
		"peak_vram_mb<40GB":                                "peak_vram_mb ≤ 40960",
		"peak_vram_mb <= 40000":                            "peak_vram_mb ≤ 40000",
		"lower val_bpb, keeping memory under 40 GB":        "peak_vram_mb ≤ 40960",
		"降低 val_bpb，显存不超过 40G，参数量八千万以内":                    "peak_vram_mb ≤ 40960; num_params_M ≤ 80",
		"lower it without letting accuracy fall below 0.9": "accuracy ≥ 0.9",
		"准确率不能低于百分之九十":                                     "accuracy ≥ 0.9",
		"accuracy has to stay at 92%":                      "accuracy ≥ 0.92",
		"a run can't take longer than 4 minutes":           "train_s ≤ 240",
		"stay within the 5-minute time budget":             "train_s ≤ 300",
		"显存不超过 40 个G":                                      "peak_vram_mb ≤ 40960",
		"time under 2 fortnights":                          "?",
		"memory under 40":                                  "?",
		"get val_bpb below 0.9":                            "",
		"try batch size 128":                               "",
		"lower val_bpb, drawdown at most 15":               "?",
	} {
		found, unplaced := In(goal, "val_bpb", printed)
		var all []string
		for _, bound := range found {
			all = append(all, bound.String())
		}
		if got := strings.Join(all, "; ") + strings.Repeat("?", len(unplaced)); got != want {
			t.Errorf("%q gives %q, and should give %q", goal, got, want)
		}
	}
}
