package heartbeat

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/checklist"
	"ganglion/plugins/heartbeat/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	importedFile = "imported.json"
	oldStateFile = "heartbeat-state.json"
	oldPulseFile = "heartbeat_state.json"
)

var (
	heartbeatHeading = words.NewPattern(`(?m)^\s*#.*(?:heartbeat|心跳)`)
	openBox          = words.NewPattern(`\[\s?\]`)
)

// everImported keeps a job that the owner has removed or edited from coming in again.
type everImported struct {
	Version int      `json:"version"`
	Jobs    []string `json:"jobs"`
}

// takeover is one import. It changes copies of the files, which a dry run does not write.
type takeover struct {
	*beat
	state *state
	ever  everImported
	text  string // Our checklist.
	known []job
	added int
}

func (b *beat) oldPlaces() []string {
	workspace := b.caller.Workspace
	return []string{
		filepath.Join(workspace, checklistFile), filepath.Join(workspace, oldPulseFile), filepath.Join(workspace, "memory", oldStateFile),
		filepath.Join(workspace, "self-improving", oldStateFile), importer.Home("self-improving", oldStateFile),
	}
}

// isChecklist goes by content only for a file that the user named, or that OpenClaw's doctor put away, since any to-do list looks much the same.
func isChecklist(path, start string, named bool) bool {
	if importer.Named(path, checklistFile) {
		return true
	}
	if !named && !strings.Contains(path, "heartbeat-migration") {
		return false
	}
	sections := checklist.Parse(start)
	hasCadence := slices.ContainsFunc(sections, func(s checklist.Section) bool { return s.Problem == nil && s.Schedule != "30m" })
	return len(sections) > 0 && heartbeatHeading.In(words.Fold(start)) || hasCadence && openBox.In(start)
}

func (b *beat) onImport(in sdk.Import) (found sdk.Imported, err error) {
	paths, err := importer.Find(in, []string{".md", ".json"}, b.oldPlaces()...)
	var checklists, states []string
	for _, path := range paths {
		if start := importer.Peek(path); isOldState(path, start, path == in.From) {
			states = append(states, path)
		} else if isChecklist(path, start, path == in.From) && !importer.Same(path, b.path(checklistFile)) {
			checklists = append(checklists, path)
		}
	}
	found.Sources = b.putAway(in, checklists)
	if err != nil || len(checklists)+len(states) == 0 {
		return found, err
	}
	work := func() error {
		t, err := b.beginTakeover()
		if err != nil {
			return err
		}
		// The jobs first, so that the state files find them.
		for _, path := range checklists {
			found.Sources = append(found.Sources, t.takeChecklist(path))
		}
		for _, path := range states {
			found.Sources = append(found.Sources, t.takeState(path))
		}
		if in.DryRun {
			return nil
		}
		return t.write()
	}
	if in.DryRun {
		err = work()
	} else {
		err = b.locked(work)
	}
	return found, err
}

// putAway points to the checklists that OpenClaw's doctor has moved. They may be any agent's, so the owner must choose.
func (b *beat) putAway(in sdk.Import, checklists []string) []sdk.Source {
	folder := filepath.Join(b.env.Root, "backups", "heartbeat-migration")
	_, missing := os.Stat(b.path(checklistFile))
	if entries, _ := os.ReadDir(folder); in.From != "" || len(checklists) > 0 || len(entries) == 0 || missing == nil { // There is usually no such folder.
		return nil
	}
	return []sdk.Source{{Format: "heartbeat-checklist", Path: folder, Note: b.say(lang.T(
		"OpenClaw's doctor moved a HEARTBEAT.md here, and its monitor scratch now runs that list. To run it here, clear the scratch and name the file: `ganglion import PATH`.",
		"OpenClaw 的 doctor 已把 HEARTBEAT.md 移到这里，清单现由其 monitor scratch 运行。若要改在这里运行，请清空 scratch，并用 `ganglion import 路径` 指定该文件。"))}}
}

func (b *beat) beginTakeover() (t *takeover, err error) {
	t = &takeover{beat: b, ever: everImported{Version: formatVersion}}
	t.known, _ = b.jobs() // Status names the problems.
	if t.state, err = b.loadState(); err != nil {
		return nil, err
	}
	if t.text, err = b.readChecklist(); err != nil {
		return nil, err
	}
	_, err = durable.ReadDocument(b.path(importedFile), formatVersion, &t.ever)
	return t, err
}

// write stores the state first, so that no tick ever finds an imported job without its pause.
func (t *takeover) write() error {
	err := durable.WriteDocument(t.path(stateFile), t.state)
	if err == nil && t.added > 0 {
		err = durable.Write(t.path(checklistFile), []byte(t.text))
	}
	if err != nil || len(t.ever.Jobs) == 0 {
		return err
	}
	return durable.WriteDocument(t.path(importedFile), t.ever)
}

func (t *takeover) takeChecklist(path string) sdk.Source {
	f, ok := importer.Open(path, "heartbeat-checklist", t.caller.Lang)
	if ok && len(f.Text) > maxChecklistBytes {
		f.Leave(0, lang.T("a checklist can have %d KB; shorten it", "清单最大 %d KB，请精简它", maxChecklistBytes>>10))
		return f.Report()
	}
	sections, leftOut := checklist.Read(strings.ReplaceAll(f.Text, "\u00a0", " ")) // As pasted from a web page.
	if len(sections) > maxJobs {
		f.Leave(0, lang.T("a checklist can have %d jobs; shorten it", "清单最多 %d 个任务，请精简它", maxJobs))
		return f.Report()
	}
	var names []string
	for _, section := range sections {
		before := t.added
		if section.Problem != nil {
			f.Fail(section.Start+1, section.Problem)
		} else if name, err := t.takeJob(f, t.apartFromRhythms(section.Job)); err != nil {
			f.Fail(section.Start+1, err)
		} else if f.Count(t.added > before); t.added > before {
			names = append(names, name)
		}
	}
	for _, left := range leftOut {
		f.Leave(left.Start+1, lang.T("“%s” is left out: ", "未导入“%s”：", left.Name).Then(left.Why))
	}
	if len(names) > 0 {
		f.Remark(lang.T("These jobs come in paused, since they spend model calls or run commands: “%s”. Read them in %s, and start each with `ganglion heartbeat resume NAME`.",
			"以下任务会消耗模型调用或执行命令，因此导入后处于暂停状态：“%s”。请在 %s 中查看，再用 `ganglion heartbeat resume 名称` 逐个启用。", lang.Clip(strings.Join(names, "”, “"), 300), t.path(checklistFile)))
	}
	return f.Report()
}

// takeJob adds a job, paused, unless it is known. It never replaces one.
func (t *takeover) takeJob(f *importer.File, written api.Job) (name string, err error) {
	hadSecret := false
	for _, text := range []*string{&written.Name, &written.Prompt, &written.Command, &written.If, &written.Check} {
		redacted := redact.Secrets(*text)
		*text, hadSecret = redacted, hadSecret || redacted != *text
	}
	if hadSecret {
		f.Remark(lang.T("A secret was removed from “%s”; give it to the job another way.", "已从“%s”中去除密钥，请改用其他方式提供。", written.Name))
	}
	j := job{source: fromChecklist}
	if j.Job, err = readBack(written); err != nil {
		return "", err
	}
	j.key = words.Canonical(j.Name)
	mark := j.key + " " + fingerprint(j.Job)
	switch at := slices.IndexFunc(t.known, func(other job) bool { return other.key == j.key }); {
	case slices.Contains(t.ever.Jobs, mark):
		return j.Name, nil
	case at >= 0 && fingerprint(t.known[at].Job) == fingerprint(j.Job):
		t.ever.Jobs = append(t.ever.Jobs, mark)
		return j.Name, nil
	case at >= 0 || checklist.Find(checklist.Parse(t.text), j.Name) >= 0:
		return "", sdk.Fail(sdk.InvalidInput, lang.T("a job named %q is here already, and reads otherwise", "已有名为 %q 的任务，但内容不同", j.Name),
			lang.T("`ganglion heartbeat import FILE` replaces it.", "可用 `ganglion heartbeat import 文件` 替换它。"))
	}
	if j.when, err = schedule.Parse(j.Schedule); err != nil {
		return "", err
	}
	text := checklist.With(t.text, j.Job)
	if err := cmp.Or(checkJob(j.Job, t.known), checkSize(text)); err != nil {
		return "", err
	}
	delete(t.state.Jobs, j.key)
	delete(t.state.Approved, j.key)
	st, _ := t.standing(t.state, j)
	st.Paused, st.Unapproved, st.Due = true, true, j.when.First(t.now, 0, t.zone)
	t.text, t.known, t.ever.Jobs, t.added = text, append(t.known, j), append(t.ever.Jobs, mark), t.added+1
	return j.Name, nil
}
