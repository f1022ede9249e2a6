package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/erasure"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/store/vault"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Inspector looks at the store's folder past the index, for what is damaged or does not belong.
type Inspector struct {
	catalog *catalog
	vault   *vault.Vault
}

// Inspect gives an Inspector, which is good for as long as tx is.
func (tx *Tx) Inspect() Inspector { return Inspector{catalog: tx.catalog, vault: tx.vault} }

// Check is the result of reading every file.
type Check struct {
	Files, Repaired int
	Flaws           []markdown.Flaw
}

// Verify compares the index with the files, rebuilds what differs, and names what cannot be read.
func (i Inspector) Verify() (Check, error) {
	files, err := i.catalog.list()
	if err != nil {
		return Check{}, err
	}
	index := i.catalog.index
	index.Sync(files)
	clear(i.catalog.latest)
	check := Check{Files: len(files), Repaired: index.Discarded}
	for _, file := range files {
		content, entries, flaws := examine(i.catalog, file)
		if content != nil && !index.Covers(file.Name, content) {
			index.Update(file.Name)
			check.Repaired++
		}
		check.Flaws = slices.Concat(check.Flaws, flaws, i.passedOver(content, entries))
		if slices.ContainsFunc(entries, func(e stored.Entry) bool { return unseal(i.vault, e).Locked }) {
			cause := lang.T("holds P0 memories that the key in %s does not open", "其中的 P0 记忆无法用 %s 中的密钥打开", i.vault.Path())
			mend := lang.T("Copy that key back from where you kept it, or run `ganglion restore FILE` on a backup made with --with-key. "+
				"Without the key, nothing can open them.",
				"请把保存好的密钥复制回该位置，或用带 --with-key 的备份运行 `ganglion restore 文件`。没有密钥就无法打开它们。")
			check.Flaws = append(check.Flaws, markdown.Flaw{File: file.Name, Cause: cause, Mend: mend})
		}
	}
	return check, nil
}

func examine(c *catalog, file search.File) (content []byte, entries []stored.Entry, flaws []markdown.Flaw) {
	err := c.index.Unreadable[file.Name]
	if err == nil {
		content, err = os.ReadFile(c.path(file.Name))
	}
	if err != nil {
		mend := lang.T("Let your user read that file, or move it away.", "请让当前用户可以读取该文件，或把它移走。")
		return nil, nil, []markdown.Flaw{{File: file.Name, Cause: lang.Plain(err.Error()), Mend: mend}}
	}
	entries, flaws = markdown.DecodeFile(file, content, c.zone)
	return content, entries, flaws
}

// passedOver names the typed lines that are outdated.
func (i Inspector) passedOver(content []byte, entries []stored.Entry) (flaws []markdown.Flaw) {
	for _, entry := range entries {
		judged, _ := i.catalog.judged(entry) // An error comes up again when it is read.
		if judged.Outdated && entry.Origin == stored.OriginHand {
			flaws = append(flaws, markdown.Flaw{
				File: entry.Ref.File.Name,
				Line: 1 + bytes.Count(content[:entry.Ref.Offset], []byte("\n")),
				Cause: lang.T("this line was forgotten or changed before, and is passed over; delete it, or have it remembered in chat",
					"这一行之前已被忘记或修改，因此被跳过；请删除它，或在聊天中重新让我记住"),
			})
		}
	}
	return flaws
}

// Flaws gives what cannot be read, from the files that the index knows to be damaged.
func (i Inspector) Flaws() (all []markdown.Flaw) {
	for _, name := range i.catalog.index.Damaged() {
		_, _, flaws := examine(i.catalog, search.File{Name: name})
		all = append(all, flaws...)
	}
	return all
}

// Problems words the first flaws for a result.
func (i Inspector) Problems(flaws []markdown.Flaw, language lang.Code) []api.Problem {
	problems := []api.Problem{}
	for _, flaw := range flaws[:min(len(flaws), MaxProblems)] {
		problem := api.Problem{File: i.catalog.path(flaw.File), Line: flaw.Line, Message: flaw.Cause.In(language), Mend: flaw.Mend.In(language)}
		problems = append(problems, problem)
	}
	return problems
}

// MaxProblems is the most that a result lists.
const MaxProblems = 100

// Strays names the files among ours that are not ours and hold a phrase, such as an editor's backup.
func (i Inspector) Strays(phrases erasure.Phrases) (paths []string) {
	c := i.catalog
	var others []string
	_ = fs.WalkDir(os.DirFS(c.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		_, isIndexed := c.index.Indexed(name)
		switch {
		case err != nil:
		case name == indexDir || name == vectorsDir || name == sdk.RestoredFolder:
			return fs.SkipDir
		case isIndexed && entry.Type()&fs.ModeSymlink != 0:
			others = append(others, besideTarget(c.path(name))...)
		case !isIndexed && !entry.IsDir() && !isOwnLog(name):
			others = append(others, c.path(name))
		}
		return nil //nolint:nilerr // What cannot be listed cannot be named.
	})
	return slices.DeleteFunc(others, func(path string) bool { return !phrases.InFile(path) })
}

func isOwnLog(name string) bool {
	isLog := !strings.Contains(name, "/") && strings.HasSuffix(name, ".jsonl")
	return isLog || name == "learning/turns.jsonl" || strings.HasPrefix(name, "conversations/") && strings.HasSuffix(name, ".json")
}

// besideTarget gives the files that are named after the one that a link leads to.
func besideTarget(link string) (paths []string) {
	target, _ := filepath.EvalSymlinks(link) // It was just read.
	entries, _ := os.ReadDir(filepath.Dir(target))
	for _, entry := range entries {
		if name := filepath.Base(target); entry.Name() != name && strings.Contains(entry.Name(), name) {
			paths = append(paths, filepath.Join(filepath.Dir(target), entry.Name()))
		}
	}
	return paths
}
