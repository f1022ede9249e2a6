package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const ledgerVersion = 1

// ledger keeps a job that the owner has removed or edited from coming in again.
type ledger struct {
	Version int      `json:"version"`
	Jobs    []string `json:"jobs"` // A key, a space and a fingerprint for each.
}

func (l ledger) has(j jobs.Job) bool {
	ending := " " + j.Fingerprint()
	return slices.ContainsFunc(l.Jobs, func(entry string) bool {
		key, isAlike := strings.CutSuffix(entry, ending)
		return isAlike && (checklist.IsNamed(j.Name, key) || checklist.IsCutFromMasked(j.Name, key))
	})
}

// CheckLedger reports what is wrong with the record of past imports, if anything.
func (im Importer) CheckLedger() error {
	_, err := durable.ReadDocument(im.Folder.Imported(), ledgerVersion, &sdk.None{})
	return err
}

// batch is one import. It changes copies of the files, which a dry run does not write.
type batch struct {
	list     *jobs.List
	language lang.Code
	now      time.Time

	state     *jobs.State
	ledger    ledger
	checklist string
	known     []jobs.Job
	added     int
}

func (im Importer) begin(language lang.Code, now time.Time) (*batch, error) {
	state, err := im.Store.Read(now)
	if err != nil {
		return nil, err
	}
	text, err := im.List.ReadChecklist()
	if err != nil {
		return nil, err
	}
	known, _ := im.List.All() // The status names the problems.
	b := &batch{
		list:      im.List,
		language:  language,
		now:       now,
		state:     state,
		ledger:    ledger{Version: ledgerVersion},
		checklist: text,
		known:     known,
	}
	_, err = durable.ReadDocument(im.Folder.Imported(), ledgerVersion, &b.ledger)
	return b, err
}

// write stores the state first, so that no tick ever finds an imported job without its pause.
func (im Importer) write(b *batch) error {
	if err := im.Store.Write(b.state); err != nil {
		return err
	}
	if b.added > 0 {
		if err := durable.Write(im.Folder.Checklist(), []byte(b.checklist)); err != nil {
			return err
		}
	}
	if len(b.ledger.Jobs) == 0 {
		return nil
	}
	return durable.WriteDocument(im.Folder.Imported(), b.ledger)
}

func (b *batch) addChecklist(path string) sdk.Source {
	f, ok := importer.Open(path, checklistFormat, b.language)
	if ok && len(f.Text) > jobs.MaxChecklistBytes {
		f.Leave(0, lang.T("a checklist can have %d KB; shorten it", "清单最大 %d KB，请精简它", jobs.MaxChecklistBytes>>10))
		return f.Report()
	}
	sections, leftOut := checklist.Read(f.Text)
	if len(sections) > jobs.MaxJobs {
		f.Leave(0, lang.T("a checklist can have %d jobs; shorten it", "清单最多 %d 个定时作业，请精简它", jobs.MaxJobs))
		return f.Report()
	}
	var names []string
	for _, section := range sections {
		name, isNew, err := b.addSection(f, section)
		if err != nil {
			f.Fail(section.Start+1, err)
			continue
		}
		f.Count(isNew)
		if isNew {
			names = append(names, name)
		}
	}
	for _, left := range leftOut {
		f.Leave(left.Start+1, lang.T("“%s” is left out: ", "未导入“%s”：", left.Name).Then(left.Why))
	}
	if len(names) > 0 {
		f.Remark(lang.T("These jobs come in paused, since they spend model calls or run commands: “%s”. "+
			"Read them in %s, and start each with `ganglion heartbeat resume NAME`.",
			"以下定时作业会消耗模型调用或执行命令，因此导入后处于暂停状态：“%s”。"+
				"请在 %s 中查看，再用 `ganglion heartbeat resume 名称` 逐个启用。",
			lang.Clip(strings.Join(names, "”, “"), 300), b.list.Folder.Checklist()))
	}
	return f.Report()
}

func (b *batch) addSection(f *importer.File, section checklist.Section) (name string, isNew bool, err error) {
	if section.Problem != nil {
		return "", false, section.Problem
	}
	written := apartFromRoutines(b.list, section.Job)
	clean := withoutSecrets(written)
	if clean != written {
		f.Remark(lang.T("A secret was removed from “%s”; give it to the job another way.",
			"已从“%s”中去除密钥，请改用其他方式提供。", clean.Name))
	}
	back, err := jobs.ReadBack(clean)
	if err != nil {
		return "", false, err
	}
	j, err := jobs.New(back, jobs.FromChecklist)
	if err != nil {
		return "", false, err
	}
	isNew, err = b.addJob(j)
	return j.Name, isNew, err
}

func withoutSecrets(j api.Job) api.Job {
	for _, text := range []*string{&j.Name, &j.Prompt, &j.Command, &j.If, &j.Check} {
		*text = redact.Secrets(*text)
	}
	return j
}

// addJob adds a job, paused, unless it is known. It never replaces one.
func (b *batch) addJob(j jobs.Job) (isNew bool, err error) {
	entry := j.Key + " " + j.Fingerprint()
	at := jobs.Index(b.known, j.Key)
	switch {
	case b.ledger.has(j):
		return false, nil
	case at >= 0 && b.known[at].Fingerprint() == j.Fingerprint():
		b.ledger.Jobs = append(b.ledger.Jobs, entry)
		return false, nil
	case at >= 0 || checklist.Find(checklist.Parse(b.checklist), j.Name) >= 0:
		return false, sdk.Fail(sdk.InvalidInput,
			lang.T("a job named %q is here already, and reads otherwise", "已有名为 %q 的定时作业，但内容不同", j.Name),
			lang.T("`ganglion heartbeat import FILE` replaces it.", "可用 `ganglion heartbeat import 文件` 替换它。"))
	}
	text := checklist.With(b.checklist, j.Job)
	if err := cmp.Or(j.Validate(b.known), jobs.CheckSize(text)); err != nil {
		return false, err
	}
	b.state.Drop(j.Key)
	st := b.state.Of(j, b.now)
	st.Paused = true
	st.Unapproved = true
	st.Due = j.When.First(b.now, 0, b.now.Location())

	b.checklist = text
	b.known = append(b.known, j)
	b.ledger.Jobs = append(b.ledger.Jobs, entry)
	b.added++
	return true, nil
}

func (b *batch) wasImported(j jobs.Job) bool {
	isEntry := func(entry string) bool { return strings.HasPrefix(entry, j.Key+" ") }
	return j.Source == jobs.FromChecklist && slices.ContainsFunc(b.ledger.Jobs, isEntry)
}
