//go:build unix

package loop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/kit/importer/importtest"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
	"ganglion/sdk/sdktest"
)

const oldResults = "commit\tval_bpb\tmemory_gb\tstatus\tdescription\n" +
	"a1\t0.9979\t44.0\tkeep\tas it was\n" +
	"b2\t0.000000\t0.0\tcrash\t\"wide model\n" +
	"c3\t0.9932\t44.2\tkeep\thigher rate\"\n"

func figures(run api.Run) string {
	number := func(value *float64) string {
		if value == nil {
			return "none"
		}
		return api.Number(*value)
	}
	text := fmt.Sprintf("%s %s→%s", run.Direction, number(run.Baseline), number(run.Best))
	for _, attempt := range run.History {
		text += fmt.Sprintf(" %s:%s", attempt.Result, number(attempt.Metric))
	}
	return text
}

func TestAnImportedRunIsOnlyARecord(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	p := addProject(sdktest.New(t, ""))
	write := func(text string) {
		sdktest.NoError(t, os.WriteFile(filepath.Join(p.dir, "results.tsv"), []byte(text), 0o600))
	}
	write(oldResults)
	importtest.Preview(p.Rig, p.user, "")
	sdktest.Equal(t, p.Stored("ganglion/agents"), "")
	sdktest.Equal(t, importtest.Run(p.Rig, p.user, "").Imported, 3)

	write(oldResults + "d4\t0.99\t44\tdiscard\tflaky\ne5\tlow\t44\tkeep\tunreadable\n")
	report := importtest.Run(p.Rig, p.user, "")
	sdktest.Equal(t, []int{report.Imported, report.Skipped}, []int{1, 3})
	sdktest.Holds(t, report.Unread(), `6: the metric "low" is not a number`)
	summary := sdktest.Must(p.Rig, api.Summary, p.user, api.Which{})
	list := sdktest.Must(p.Rig, api.List, p.user, sdk.None{})
	sdktest.Equal(t, figures(summary.Run), "min 0.9979→0.9932 crash:none keep:0.9932 discard:0.99")
	sdktest.Holds(t, summary.Render(lang.English), "Ganglion did not measure")
	sdktest.Holds(t, list.Render(lang.English), "imported")
	sdktest.Equal(t, len(list.Runs), 1)

	sdktest.Refused(p.Rig, sdk.InvalidInput, api.Resume, p.user, api.ResumeInput{Reopen: true})
	sdktest.Refused(p.Rig, sdk.InvalidInput, api.Apply, p.user, api.ApplyInput{Force: true})
	sdktest.Refused(p.Rig, sdk.InvalidInput, api.Clean, p.user, api.ForceInput{})
	sdktest.Equal(t, p.Stored("tmp"), "")

	// A run of ours comes first, and its mirror of the old state file is no source.
	own := sdktest.Must(p.Rig, api.Begin, p.user, api.StartInput{Goal: "lower the cost", Verify: "sh verify.sh"})
	write(strings.NewReplacer("b2", "x2", "c3", "x3").Replace(oldResults))
	sdktest.Equal(t, len(importtest.Run(p.Rig, p.user, "").Sources), 1)
	sdktest.Equal(t, len(sdktest.Must(p.Rig, api.List, p.user, sdk.None{}).Runs), 3)
	sdktest.Equal(t, sdktest.Must(p.Rig, api.Status, p.user, api.Which{}).ID, own.ID)
}

func TestImportsEachKindOfLog(t *testing.T) {
	for name, test := range map[string]struct{ text, runs, unread string }{
		"a spreadsheet's": {
			text: "\uFEFFMy runs;;\r\n\r\nCommit;Val_BPB;Status;Description\r\na1;0,9979;Keep;first\r\n;;;\r\nb2;1,005;DISCARD;\"two\r\nlines\"\r\n",
			runs: "min 0.9979→0.9979 discard:1.005",
		},
		"an unclear comma": {
			text: "commit\tloss\tstatus\tdescription\na1\t1,234\tkeep\tfirst\nb2\t900\tkeep\tsecond\n",
			runs: "min none→900 keep:900", unread: "2: the comma",
		},
		"uditgoenka's": {
			text: "# metric_direction: higher_is_better\n" +
				"iteration\ttimestamp\tcommit\tmetric\tdelta\tguard\tguard-metric\tstatus\tdescription\n" +
				"0\t2026-05-02\ta1\t85\t0\t-\t-\tbaseline\tstart\n" +
				"1\t2026-05-02\tb2\t87\t+2\tpass\t-\tkeep (reworked)\tmore\n" +
				"2\t2026-05-02\t-\t0\t0\t-\t-\tno-op\tnothing\n" +
				"3\t2026-05-02\t-\t0\t0\t-\t-\tmaybe\todd\n",
			runs: "max 85→87 keep:87 rejected:none", unread: `6: the status "maybe"`,
		},
		"pi's": {
			text: `{"type":"config","name":"speed","metricName":"total_ms","bestDirection":"lower"}
{"run":1,"commit":"a1","metric":41.5,"status":"keep","timestamp":1777684500000,"segment":0}
{"type":"hook"}
{"run":2,"commit":"b2","metric":0,"status":"crash","timestamp":1777684600000,"segment":0}
{"type":"config","name":"quality","metricName":"hits","bestDirection":"higher"}
{"run":3,"commit":"c3","metric":7,"status":"keep","timestamp":1777684700000,"segment":1}
{"run":4,"commit":"d4","metric":9,"status":"checks_failed","timestamp":1777684800000,"segment":1}
{"run":5,`,
			runs: "max 7→7 discard:9; min 41.5→41.5 crash:none", unread: "8: it is not valid JSON",
		},
		"the old skill's, with a quote": {
			text: `{"goal": "缩短测试", "verify_command": "grep "a\.b" log", "scope_globs": "**",
 "iteration": 2, "history": [{"result": "success", "message": "ok", "timestamp": "2026-05-02T01:00:09Z"},
 {"result": "failure", "timestamp": "soon"}], "started_at": "2026-05-02T01:00:00Z", "status": "running"}`,
			runs: ` none→none keep:nonegrep "a\.b" log`, unread: `3: the time "soon"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := sdktest.New(t, "")
			unread := importtest.Run(r, sdktest.Owner, r.Write("copy.txt", test.text)).Unread()
			sdktest.Equal(t, unread == "", test.unread == "")
			sdktest.Holds(t, unread, test.unread)
			var runs []string
			for _, listed := range sdktest.Must(r, api.List, sdktest.Owner, sdk.None{}).Runs {
				sdktest.Equal(t, listed.Status.Over(), true)
				runs = append(runs, figures(sdktest.Must(r, api.Status, sdktest.Owner, api.Which{ID: listed.ID}))+listed.Verify)
			}
			sdktest.Equal(t, strings.Join(runs, "; "), test.runs)
		})
	}
}

func TestTheOldConfigBecomesSettings(t *testing.T) {
	t.Parallel()
	r := sdktest.New(t, "")
	r.Write("old/solver.json", `{"max_iterations": 9, "convergence_threshold": 0.1}`)
	r.Write("old/config.json", `{"Max_Iterations": "20",
"convergence_threshold": 0,
"verify_command": "", "scope_globs": "src/**", "revert_on_fail": "False", "log_file": "x"}`)
	report := importtest.Preview(r, sdktest.Owner, filepath.Join(r.Root, "old"))
	var settings []string
	for _, setting := range report.Settings {
		settings = append(settings, strings.TrimPrefix(setting.Key, "autoresearch-loop.")+"="+string(setting.Value))
	}
	sdktest.Equal(t, settings, []string{"max_iterations=20", "revert_on_fail=false", `scope_globs=["src/**"]`})
	sdktest.Equal(t, report.Unread(), "2: convergence_threshold must be a whole number from 1 to 1000")
	sdktest.Holds(t, report.Sources[0].Note, "log_file")
}
