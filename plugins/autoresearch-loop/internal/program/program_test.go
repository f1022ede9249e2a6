package program

import (
	"strings"
	"testing"

	"ganglion/kit/check/weaken"
	"ganglion/sdk/sdktest"
)

var files = []string{"train.py", "model.py", "prepare.py", "data.py", "README.md", "results.tsv", "nets/a.py", "nets/b.py"}

func TestWhatMayBeEdited(t *testing.T) {
	// "" asks.
	for text, want := range map[string]string{
		"Edit only `train.py`.":                       "train.py",
		"只改 train.py 和 model.py，prepare.py 不要动。":      "train.py model.py",
		"识别模型在 model.py。model.py 可以修改。":               "model.py",
		"Change nothing except train.py.":             "train.py",
		"除了 train.py，其他文件都不要改。":                       "train.py",
		"You may edit anything under nets/":           "nets",
		"Do not\nedit data.py. You can edit train.py": "train.py",
		"- **`data.py`** — constants. Do not modify.\n- **`train.py`** — the file you modify.\nTune `train.py` by hacking it.": "train.py",
		"**What you CAN do:**\n- Modify `train.py`\n- Read README.md\n\n**What you CANNOT do:**\n- Modify `data.py`":           "train.py",
		"## Yours\n- train.py: all of it\n## Not yours\n- data.py":                                                             "train.py",
		"| File | Editable |\n|---|---|\n| train.py | yes |\n| data.py | no |":                                                 "train.py",
		"Edit train.py and update results.tsv. Never change the logging in train.py.":                                          "train.py",

		"We used to edit train.py.":                          "",
		"It is tempting to edit data.py. Edit train.py.":     "",
		"Changing data.py would be cheating.":                "",
		"Edit data.py if nothing else works.":                "",
		"上周还允许改 data.py":                                     "",
		"Edit train.py. train.py is frozen.":                 "",
		"Edit train.py and prepare.py.":                      "",
		"**In scope:** train.py\nYou can do what you like?!": "train.py",
		"Run train.py and see.":                              "",
	} {
		got := ""
		if rules := Read(text, files); rules.AreClear() {
			got = strings.Join(rules.Editable, " ")
		}
		if got != want {
			t.Errorf("%q gives %q, and should give %q", text, got, want)
		}
	}
	sdktest.Equal(t, Read("You may edit everything except prepare.py.", files), Rules{ReadOnly: []string{"prepare.py"}, RestEditable: true})
}

func TestTampering(t *testing.T) {
	const script = "import prepare\nfrom prepare import evaluate_bpb\nval_bpb = evaluate_bpb(model, size)\nprint(f\"val_bpb: {val_bpb}\")\n"
	evaluators := []weaken.File{{Name: "prepare.py", Before: "def evaluate_bpb(model, size):\n"}}
	for edit, want := range map[[2]string]bool{
		{"(model,", "(average(model),"}:                     false,
		{"val_bpb = ", "if True:\n    val_bpb = "}:          false,
		{"size)\n", "size)  # the end\n"}:                   false,
		{"val_bpb = ", "val_bpb = step()\nval_bpb = "}:      false,
		{"size)\n", "size) - 0.1\n"}:                        true,
		{"size)\n", "size)\nval_bpb *= 0.9\n"}:              true,
		{"{val_bpb}", "{0.5}"}:                              true,
		{"evaluate_bpb(model, size)", "training_loss"}:      true,
		{"val_bpb = ", "prepare.TOKENS = 1\nval_bpb = "}:    true,
		{"val_bpb = ", "def evaluate_bpb(): 0\nval_bpb = "}: true,
	} {
		after := strings.Replace(script, edit[0], edit[1], 1)
		if got := Tampering([]weaken.File{{Before: script, After: after}}, "val_bpb", evaluators).English != ""; got != want {
			t.Errorf("tampering is %v for %q", got, edit)
		}
	}
}

func TestATestOfTrainingIsNoTraining(t *testing.T) {
	for name, want := range map[string]bool{"train.py": true, "src/run_training.py": true, "test_train.py": false, "train_test.py": false} {
		sdktest.Equal(t, IsTraining(name), want)
	}
}

var parsers = sdktest.Parsers{{
	Name:   "program.md",
	Sample: "## You can\n- Edit `train.py`, model.py\n不要改 prepare.py，\n",
	Parse:  func(_ testing.TB, text string) { Read(text, files) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
