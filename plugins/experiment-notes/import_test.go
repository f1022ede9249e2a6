package notes

import (
	"path/filepath"
	"strings"
	"testing"

	"ganglion/kit/importer/importtest"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const (
	oldExperiment = `{"id": "exp_0123456789ab", "timestamp": "2026-05-02T09:15:00+08:00", "task": "安装依赖", "outcome": "failure", ` +
		`"result": {"error": "no lockfile", "fix": "改用 pnpm"}, "tags": [""], "lesson": ""}` + "\n"
	oldToken = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	oldError = "# Errors\n\n```\n## [ERR-20250115-A3F] example\n### Summary\nFrom the template\n```\n\n" +
		"## [ERR-20260502-001] python\n**Logged**: 2026-05-02T01:15:00Z\n**Status**: pending\n### Summary\nThe report script cannot start\n" +
		"### Error\n```\nModuleNotFoundError: No module named 'yaml'\n```\n" +
		"### Context\n- Command: `python report.py`\n- GITHUB_TOKEN=" + oldToken + "\n### Metadata\n- Recurrence-Count: 3\n"
)

// atHome keeps the usual places inside the test's own folder.
func atHome(t *testing.T) rig {
	root := t.TempDir()
	t.Setenv("HOME", root)
	t.Setenv("USERPROFILE", root)
	return rig{sdktest.Open(t, root, "")}
}

func (r rig) lessonTexts() (texts []string) {
	for _, note := range sdktest.Must(r.Rig, api.Lessons, owner, api.LessonsInput{}).Results {
		texts = append(texts, note.Lesson)
	}
	return texts
}

func TestImportKnowsTheFilesInUse(t *testing.T) {
	r := atHome(t)
	r.Write(experiments, oldExperiment+"{torn\n"+`{"id": "exp_00000000000a"}`+"\n")
	report := importtest.Run(r.Rig, owner, "")
	sdktest.Equal(t, []int{report.Imported, report.Skipped}, []int{0, 1})
	sdktest.Holds(t, report.Unread(), "2: it is not valid JSON")
	sdktest.Holds(t, report.Unread(), "3: it has neither")
}

func TestImportLeavesForgottenNotesOut(t *testing.T) {
	r, other := atHome(t), newRig(t)
	path := r.Write("backup/notes.txt", "\uFEFF"+oldExperiment)
	importtest.Preview(r.Rig, owner, path)
	sdktest.Equal(t, len(r.all(owner)), 0)
	sdktest.Equal(t, importtest.Run(r.Rig, owner, path).Imported, 1)
	sdktest.Must(r.Rig, api.Forget, owner, api.IDInput{ID: "exp_0123456789ab"})
	r.Write(experiments, "")
	sdktest.Equal(t, importtest.Run(r.Rig, owner, path).Imported, 0)

	r.Write(experiments, oldExperiment)
	sdktest.Equal(t, importtest.Run(other.Rig, owner, filepath.Join(r.Root, "memory")).Imported, 0)
}

func TestAnImportedErrorIsMatchedOnceItHasAFix(t *testing.T) {
	r, caller := atHome(t), owner
	caller.Workspace = filepath.Join(r.Root, "workspace")
	r.Write("workspace/.learnings/ERRORS.md", oldError)
	sdktest.Equal(t, importtest.Run(r.Rig, caller, "").Imported, 1)
	sdktest.Equal(t, r.all(owner)[0].Count, 3)
	sdktest.Lacks(t, r.Stored("memory"), oldToken)

	grown := oldError + "### Resolution\n- **Resolved**: 2026-05-03\n- **Notes**: pip install pyyaml\n---\n" +
		"## [ERR-20260503-002] x\n**Logged**: 03/04/2026\n### Summary\nUnclear\n"
	r.Write("workspace/.learnings/ERRORS.md", strings.ReplaceAll(grown, "\n", "\r\n"))
	r.Write("workspace/.learnings/FEATURE_REQUESTS.md", "## [FEAT-20260502-001] export\n### Requested Capability\nExport to CSV\n")
	r.Write("workspace/.learnings/LEARNINGS.md", "## [LRN-20260502-001] tips\n### Summary\nRead the lockfile\n")
	sdktest.Holds(t, importtest.Run(r.Rig, caller, "").Unread(), `27: the time "03/04/2026" is unclear`)
	sdktest.Equal(t, tasks(r.all(owner)), []string{"Export to CSV", "The report script cannot start"})
	sdktest.Equal(t, r.lessonTexts(), []string{"Read the lockfile"})
	const traceback = "Traceback (most recent call last):\n  File \"app.py\", line 1\nModuleNotFoundError: No module named 'yaml'"
	matches := sdktest.Must(r.Rig, api.Match, owner, api.MatchInput{Cmd: "python app.py", Error: traceback}).Matches
	sdktest.Equal(t, matches[0].Fix, "pip install pyyaml")
	sdktest.Equal(t, tasks(sdktest.Must(r.Rig, api.Similar, owner, api.SimilarInput{Task: "start the report"}).Results)[0],
		"The report script cannot start")
}

func TestImportsTheSelfImprovingFolder(t *testing.T) {
	r := atHome(t)
	r.Write("self-improving/memory.md", "# Memory\n## Preferences\n- Short answers\n## Patterns\n<!-- - a hint -->\n- Test first (used 3x)\n"+
		"## RULES\n### Git\n* Never force-push\n  to main\n```\n- example\n```\n## Usage\n- Loaded always\n")
	r.Write("self-improving/index.md", "- memory.md: 9 lines\n")
	r.Write("self-improving/projects/shop.md", "# Shop\nInherits: global\n\n- 用 pnpm\n")
	r.Write("self-improving/archive/2025.md", "- Use yarn\n- Test first\n")
	r.Write("self-improving/corrections.md", "| Date | What I got wrong | Correct answer | Status |\n|--|--|--|--|\n"+
		"| 2026年5月2日 | cat | Use a \\| b | active |\n| 2026-05-02 | short |\n\n"+
		"## 2026-05-03\n### 14:32 — Style\n- **Correction:** \"Use tabs\"\n- Count: 2/3\n### 15:00 — Empty\n- Context: none\n")
	report := importtest.Run(r.Rig, owner, "")
	sdktest.Equal(t, r.lessonTexts(), []string{"Use a | b", "Use tabs", "Test first (used 3x)", "Never force-push to main", "用 pnpm"})
	// These count one that is archived, and the preference, which becomes a memory.
	sdktest.Equal(t, []int{report.Imported, report.Skipped}, []int{7, 1})
	sdktest.Holds(t, report.Unread(), "4: the row has 2 cells")
	sdktest.Holds(t, report.Unread(), "10: it does not say what is right")
	sdktest.Holds(t, report.Sources, "“Usage” has no counterpart")

	r.Write("self-improving/memory.md", "## Rules\n- test first\u00a0(used 4x)\n- Ask before deleting\n")
	sdktest.Equal(t, importtest.Run(r.Rig, owner, "").Imported, 1)
}

func TestImportTakesNoOtherMarkdown(t *testing.T) {
	r := atHome(t)
	r.Write("workspace/MEMORY.md", "## Preferences\n- Tea\n## Rules\n- Be kind\n")
	r.Write("workspace/projects/plan.md", "- Ship it\n")
	sdktest.Equal(t, importtest.Run(r.Rig, owner, filepath.Join(r.Root, "workspace")).Sources, []sdk.Source{})
}
