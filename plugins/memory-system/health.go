package memory

import (
	"path/filepath"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxListedProblems = 100
)

func (v *visit) stats(sdk.None) (api.Statistics, error) {
	stats := api.Statistics{ByTier: map[api.Tier]int{api.Hot: 0, api.Warm: 0, api.Cold: 0}, ByType: map[api.Type]int{}, ByPrivacy: map[api.Privacy]int{}}
	if v.caller.OwnerInPrivate() {
		check, err := v.checkIndex()
		if err != nil {
			return stats, err
		}
		stats.Index = &check
	}
	sees := v.sees(asked)
	err := v.store.Scan(func(ref search.Ref) bool { return sees(ref.Facets) }, func(entry store.Entry) {
		switch {
		case !v.mayRead(entry, asked):
		case entry.Status == api.Superseded:
			stats.Superseded++
		default:
			stats.Total++
			stats.ByTier[entry.Tier]++
			stats.ByType[entry.Type]++
			stats.ByPrivacy[entry.Privacy]++
			if entry.Status == api.Dormant {
				stats.Dormant++
			}
		}
	})
	return stats, err
}

func (v *visit) checkIndex() (api.IndexCheck, error) {
	verified, err := v.store.Verify()
	return api.IndexCheck{OK: len(verified.Flaws) == 0, Files: verified.Files, Repaired: verified.Repaired, Problems: v.problemsOf(verified.Flaws)}, err
}

func (v *visit) problemsOf(flaws []store.Flaw) []api.Problem {
	problems := []api.Problem{}
	for _, flaw := range flaws[:min(len(flaws), maxListedProblems)] {
		problems = append(problems, api.Problem{File: filepath.Join(v.store.Dir(), flaw.File), Line: flaw.Line, Message: flaw.Cause.In(v.caller.Lang)})
	}
	return problems
}

// clearSecrets gives the ids of the owner's memories that hold a secret at the default level, such as those that were typed into a file.
func (v *visit) clearSecrets() (ids []string, _ error) {
	isOpen := func(ref search.Ref) bool {
		label := store.Label(ref.Label)
		return label.Privacy() == api.P1 && label.Has(store.IsByOwner) && len(ids) < maxCandidates
	}
	err := v.store.Scan(isOpen, func(entry store.Entry) {
		if v.atHome(entry) && redact.HasSecret(entry.Text) {
			ids = append(ids, entry.ID)
		}
	})
	return ids, err
}

func (v *visit) onCheckup(sdk.None) (sdk.Findings, error) {
	var found sdk.Findings
	add := func(check string, severity sdk.Severity, message, hint lang.Text) {
		found.Add(v.caller.Lang, check, severity, message, hint)
	}
	check, err := v.checkIndex()
	switch {
	case err != nil:
		return found, err
	case check.OK:
		add("memory_store", sdk.Fine, lang.T("The memories in %s are readable and indexed", "%s 中的记忆可以读取，且已建立索引", v.store.Dir()), lang.Text{})
	default:
		add("memory_store", sdk.Warning, lang.T("Some memories cannot be read. The first: %s", "有些记忆无法读取。第一处：%s", check.Problems[0]),
			lang.T("They are left as they are. `ganglion memory stats` lists all.", "它们保持原样。`ganglion memory stats` 会列出全部。"))
	}
	if v.store.LostKeys() {
		add("memory_keys", sdk.Warning, lang.T("A key that the tombstones were made with is missing, so an import could bring back what was forgotten", "缺少生成遗忘记录时所用的密钥，导入时可能把已忘记的内容带回来"),
			lang.T("Copy the files of ganglion/keys back from where you kept them.", "请把保存好的 ganglion/keys 中的文件复制回来。"))
	}
	secrets, err := v.clearSecrets()
	if err != nil {
		return found, err
	}
	if len(secrets) > 0 {
		add("memory_secrets", sdk.Warning, lang.T("These memories seem to hold a secret, and are not encrypted: %s", "这些记忆似乎含有密码或密钥，但没有加密：%s", strings.Join(secrets, ", ")),
			lang.T("Seal one with `ganglion memory share ID --privacy P0`, or forget it.", "可用 `ganglion memory share 编号 --privacy P0` 加密，或者忘记它。"))
	}
	if v.caller.Workspace == "" {
		return found, nil
	}
	for _, flaw := range v.store.WorkspaceFlaws(v.caller.Workspace) {
		add("workspace_memory", sdk.Warning, lang.T("%s cannot be searched: ", "无法搜索 %s：", flaw.File).Then(flaw.Cause), lang.Text{})
	}
	if size, _, err := v.measureMemoryFile(); err == nil && size.Characters > size.MaxCharacters {
		add("memory_md_size", sdk.Warning, lang.T("%s has %d characters, and OpenClaw gives the model only %d", "%s 有 %d 个字符，而 OpenClaw 只把 %d 个交给模型", size.File, size.Characters, size.MaxCharacters),
			lang.T("`ganglion memory overflow --move` moves its end to the archive, where it stays searchable.", "`ganglion memory overflow --move` 会把超出的部分移入归档，那里仍可搜索。"))
	}
	return found, nil
}
