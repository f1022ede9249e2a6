package upkeep

import (
	"context"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxNamedSecrets = 10

// Stats implements api.Stats.
func Stats(view *access.View, _ sdk.None) (api.Statistics, error) {
	stats := api.Statistics{
		ByTier:    map[api.Tier]int{api.Hot: 0, api.Warm: 0, api.Cold: 0},
		ByType:    map[api.Type]int{},
		ByPrivacy: map[api.Privacy]int{},
	}
	if view.Caller.OwnerInPrivate() {
		check, err := checkIndex(view)
		if err != nil {
			return stats, err
		}
		stats.Index = &check
	}
	sees := view.Sees(access.Asked)
	err := view.Tx.Scan(func(ref search.Ref) bool { return sees(ref.Facets) }, func(entry stored.Entry) {
		switch {
		case !view.MayRead(entry, access.Asked):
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

func checkIndex(view *access.View) (api.IndexCheck, error) {
	inspector := view.Tx.Inspect()
	verified, err := inspector.Verify()
	return api.IndexCheck{
		OK:       len(verified.Flaws) == 0,
		Files:    verified.Files,
		Repaired: verified.Repaired,
		Problems: inspector.Problems(verified.Flaws, view.Caller.Lang),
	}, err
}

// OnCheckup gives the memory's part of `ganglion doctor`.
func (k *Keeper) OnCheckup(ctx context.Context, caller sdk.Caller, _ sdk.None) (sdk.Findings, error) {
	return access.Read(ctx, k.Store, caller, func(view *access.View) (sdk.Findings, error) {
		found, err := checkStore(view)
		if err == nil && caller.Workspace != "" {
			found.Include(k.checkWorkspace(view))
		}
		return found, err
	})
}

func checkStore(view *access.View) (found sdk.Findings, _ error) {
	language := view.Caller.Lang
	check, err := checkIndex(view)
	switch {
	case err != nil:
		return found, err
	case check.OK:
		found.Add(language, "memory_store", sdk.Fine,
			lang.T("The memories in %s are readable and indexed", "%s 中的记忆可以读取，且已建立索引", view.Tx.Dir()), lang.Text{})
	default:
		found = describeProblems(check.Problems, language)
	}
	if view.Tx.Forgotten.LostKeys() {
		found.Add(language, "memory_keys", sdk.Warning,
			lang.T("A key that the tombstones were made with is missing, so an import could bring back what was forgotten",
				"缺少生成遗忘记录时所用的密钥，导入时可能把已忘记的内容带回来"),
			lang.T("Copy the files of ganglion/keys back from where you kept them.", "请把保存好的 ganglion/keys 中的文件复制回来。"))
	}
	secrets, err := unsealedSecrets(view)
	if err != nil {
		return found, err
	}
	if len(secrets) > 0 {
		found.Add(language, "memory_secrets", sdk.Warning,
			lang.T("These memories seem to hold a secret, and are not encrypted: %s",
				"这些记忆似乎含有密码或密钥，但没有加密：%s", strings.Join(secrets, ", ")),
			lang.T("Seal one with `ganglion memory share ID --privacy P0`, or forget it.",
				"可用 `ganglion memory share 编号 --privacy P0` 加密，或者忘记它。"))
	}
	return found, nil
}

// describeProblems gives the first of each kind with its mend, so that a torn line does not hide a lost key.
func describeProblems(problems []api.Problem, language lang.Code) (found sdk.Findings) {
	told := map[string]bool{}
	for _, problem := range problems {
		if told[problem.Message] {
			continue
		}
		told[problem.Message] = true
		listsAll := lang.T("`ganglion memory stats` lists all such places.", "`ganglion memory stats` 会列出所有这样的位置。")
		found.Add(language, "memory_store", sdk.Warning,
			lang.T("Some memories cannot be read. The first: %s", "有些记忆无法读取。第一处：%s", problem),
			lang.Lines(lang.Plain(problem.Mend), listsAll))
	}
	return found
}

// unsealedSecrets gives the ids of the owner's memories that hold a secret at the default level, such as those typed into a file.
func unsealedSecrets(view *access.View) (ids []string, _ error) {
	isOpen := func(ref search.Ref) bool {
		label := stored.Label(ref.Label)
		return label.Privacy() == api.P1 && label.Has(stored.IsByOwner) && len(ids) < maxNamedSecrets
	}
	err := view.Tx.Scan(isOpen, func(entry stored.Entry) {
		if view.AtHome(entry) && redact.HasSecret(entry.Text) {
			ids = append(ids, entry.ID)
		}
	})
	return ids, err
}

func (k *Keeper) checkWorkspace(view *access.View) (found sdk.Findings) {
	language := view.Caller.Lang
	for _, flaw := range view.Tx.Workspace(view.Caller.Workspace).Flaws() {
		message := lang.T("%s cannot be searched: ", "无法搜索 %s：", flaw.File).Then(flaw.Cause)
		found.Add(language, "workspace_memory", sdk.Warning, message, lang.Text{})
	}
	if size, _, err := k.measureMemoryFile(view.Caller.Workspace); err == nil && size.Characters > size.MaxCharacters {
		found.Add(language, "memory_md_size", sdk.Warning,
			lang.T("%s has %d characters, and OpenClaw gives the model only %d",
				"%s 有 %d 个字符，而 OpenClaw 只把 %d 个交给模型", size.File, size.Characters, size.MaxCharacters),
			lang.T("`ganglion memory overflow --move` moves its end to the archive, where it stays searchable.",
				"`ganglion memory overflow --move` 会把超出的部分移入归档，那里仍可搜索。"))
	}
	return found
}
