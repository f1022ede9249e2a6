package metric

import (
	"fmt"
	"regexp"
	"testing"

	"ganglion/sdk/sdktest"
)

func TestNamesAsPeoplePrintThem(t *testing.T) {
	for printed, want := range map[string]string{
		`{"name": "x", "val_loss": 4.4e-1, "epoch": 3}`:                  "0.44 ",
		"{\n  \"val_loss\": 0.44,\n  \"loss\": 1\n}":                     "0.44 ",
		`{'best_val_loss': 9, 'val_loss': np.float64(0.44)}`:             "0.44 ",
		"lr=0.1 val_loss=0.44 steps=9":                                   "0.44 ",
		"python train.py --val_loss=3\nval_loss：1,440.5 ms":              "1440.5 ms",
		"val_loss    0.44.":                                              "0.44 ",
		"val_loss: 1m3.5s":                                               "63.5 s",
		"epoch 1 val_loss 0.9\nepoch 2 val_loss 0.44":                    "0.44 ",
		"Epoch 1/2\n- val_loss: 0.3\nEpoch 2/2\n- val_loss: 0.44":        "0.44 ",
		"第1轮 val_loss=0.9\n第2轮 val_loss=0.5\nfinal val_loss=0.44":        "0.44 ",
		"epoch 1 val_loss: 0.9\nepoch 2 val_loss: nan":                   "",
		"step 1 train val_loss: 0.9\nstep 1 test val_loss: 0.4":          "",
		"val_loss: 0.9\nval_loss: 0.4":                                   "",
		"val_loss: 0,44":                                                 "",
		"val_loss: 0:01.5":                                               "",
		"Requests/sec: 9\nNon-2xx or 3xx responses: 900\nval_loss: 0.44": "",
	} {
		got := ""
		if reading, err := (Spec{Name: "val_loss"}).Read(printed); err == nil {
			got = fmt.Sprint(reading.Value, " ", reading.Unit)
		}
		if got != want {
			t.Errorf("%q gives %q", printed, got)
		}
	}
}

func TestAPatternReadsTheWholeNumber(t *testing.T) {
	for _, c := range [][3]string{
		{`took (\d+)`, "took 1,870 ns/iter", "1870 ns/iter"},
		{`(\d+) ms`, "41.5 ms", "41.5 ms"},
		{`(\d+) rows`, "read 12,345 rows", "12345 "},
		{`loss=([\d.]+)`, "loss=1.5e-3 next", "0.0015 "},
		{`delta (\d+)`, "delta 8.40k", "8.4 k"},
		{`^(\d+),`, "930,120", "930 "},
		{`([\d.]+)$`, "gain -2.5", "-2.5 "},
	} {
		reading, err := Spec{Pattern: regexp.MustCompile(c[0])}.Read(c[1])
		sdktest.NoError(t, err)
		sdktest.Equal(t, fmt.Sprint(reading.Value, " ", reading.Unit), c[2])
	}
}

func TestUnitsAreConvertedOrRefused(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     float64
	}{{"s", "ms", 2000}, {"µs/iter", "ns/iter", 2000}, {"MB/s", "KB/s", 2048}, {"k", "", 2000}, {"s/it", "it/s", 0}, {"ms", "", 0}, {"MB", "s", 0}} {
		got, fits := Reading{Value: 2, Unit: c.from}.In(c.to)
		if fits != (c.want != 0) || fits && got != c.want {
			t.Errorf("%v gives %v, %v", c, got, fits)
		}
	}
}

func TestCriterion(t *testing.T) {
	const printed = "fib 20                  time:   [1.9000 µs 2.0000 µs 2.1000 µs]\n" +
		"                        change: [-1.0% +0.2% +1.4%] (p = 0.70 > 0.05)\n" +
		"parse/a very long name indeed\n                        time:   [790.00 ns 800.00 ns 1.0100 µs]\n"
	for name, want := range map[string]string{Offered(printed).Benchmark: "1265", "fib 20": "2000", "parse": "800"} {
		reading, err := Spec{Name: name}.Read(printed)
		sdktest.NoError(t, err)
		sdktest.Equal(t, fmt.Sprintf("%.0f", reading.Value), want)
	}
}

func TestADirectionIsNeverGuessed(t *testing.T) {
	for _, c := range [][4]string{
		{"Requests/sec", "", "make it faster", Max}, {"Transfer/sec", "MB", "", ""}, {"errors/sec", "", "", Min},
		{"tok_s", "", "", Max}, {"samples_s", "", "", Max}, {"tokens_per_ms", "", "", Max}, {"total_s", "", "", Min},
		{"result", "ms", "make it faster", Min}, {"result", "it/s", "make it faster", Max}, {"ops", "", "make it faster", ""},
		{"time_to_failure", "", "increase time_to_failure", ""}, {"ops", "", "increase ops to make it faster", Max},
	} {
		if got := DirectionOf(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: %q", c, got)
		}
	}
}
