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
	"ganglion/sdk/lang"
)

// Check is the result of reading every file past the index.
type Check struct {
	Files, Repaired int
	Flaws           []Flaw
}

// Verify compares the index with the files, rebuilds what differs, and names what cannot be read.
func (s *Store) Verify() (Check, error) {
	files, err := s.list()
	if err != nil {
		return Check{}, err
	}
	s.index.Sync(files)
	check := Check{Files: len(files), Repaired: s.index.Discarded}
	for _, file := range files {
		content, entries, flaws := s.examine(file)
		if content != nil && !s.index.Covers(file.Name, content) {
			s.index.Update(file.Name)
			check.Repaired++
		}
		check.Flaws = slices.Concat(check.Flaws, flaws, s.passedOver(content, entries))
		if slices.ContainsFunc(entries, func(e Entry) bool { return s.Unseal(e).Locked }) {
			cause := lang.T("holds P0 memories that the key in %s does not open", "其中的 P0 记忆无法用 %s 中的密钥打开", s.vault.path)
			check.Flaws = append(check.Flaws, Flaw{File: file.Name, Cause: cause})
		}
	}
	return check, nil
}

func (s *Store) examine(file search.File) (content []byte, entries []Entry, flaws []Flaw) {
	err := s.index.Unreadable[file.Name]
	if err == nil {
		content, err = os.ReadFile(s.path(file.Name))
	}
	if err != nil {
		return nil, nil, []Flaw{{File: file.Name, Cause: lang.Plain(err.Error())}}
	}
	entries, flaws = decodeFile(file, content, s.zone)
	return content, entries, flaws
}

// passedOver names the typed lines that are outdated.
func (s *Store) passedOver(content []byte, entries []Entry) (flaws []Flaw) {
	for _, entry := range entries {
		if judged, _ := s.judged(entry); judged.Outdated && entry.Origin == OriginHand { // An error comes up again when it is read.
			flaws = append(flaws, Flaw{
				File: entry.Ref.File.Name, Line: 1 + bytes.Count(content[:entry.Ref.Offset], []byte("\n")),
				Cause: lang.T("this line was forgotten or changed before, and is passed over; delete it, or have it remembered in chat", "这一行之前已被忘记或修改，因此被跳过；请删除它，或在聊天中重新让我记住"),
			})
		}
	}
	return flaws
}

// Flaws gives what cannot be read, from the files that the index knows to be damaged.
func (s *Store) Flaws() (all []Flaw) {
	for _, name := range s.index.Damaged() {
		_, _, flaws := s.examine(search.File{Name: name})
		all = append(all, flaws...)
	}
	return all
}

// DropTorn removes the torn lines that doomed picks, given the id and the text that are left of each.
func (b *Batch) DropTorn(doomed func(id, text string) bool) {
	for _, name := range b.store.index.Damaged() {
		content, _, flaws := b.store.examine(search.File{Name: name})
		for _, flaw := range flaws {
			if flaw.Torn == nil {
				continue
			}
			ref := flaw.Torn.Over(content)
			if doomed(remainsOf(unwrapped(string(content[ref.Offset:][:ref.Size])))) {
				b.edit(Entry{Ref: ref}, nil)
			}
		}
	}
}

func remainsOf(torn string) (id, text string) {
	text, _, _ = strings.Cut(torn, "<!--")
	if _, rest, found := strings.Cut(text, idOpen); found {
		id, text, _ = strings.Cut(rest, "]")
	}
	return id, textUnescaper.Replace(strings.TrimSpace(text))
}

// Strays names the files among ours that are not ours and hold a phrase, such as an editor's backup.
func (s *Store) Strays(phrases erasure.Phrases) (paths []string) {
	var others []string
	_ = fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		_, isIndexed := s.index.Indexed(name)
		switch {
		case err != nil:
		case name == ".index" || name == ".vectors":
			return fs.SkipDir
		case isIndexed && entry.Type()&fs.ModeSymlink != 0:
			others = append(others, besideTarget(s.path(name))...)
		case !isIndexed && !entry.IsDir() && !isOwnLog(name):
			others = append(others, s.path(name))
		}
		return nil //nolint:nilerr // What cannot be listed cannot be named.
	})
	return slices.DeleteFunc(others, func(path string) bool { return !phrases.InFile(path) })
}

func isOwnLog(name string) bool {
	isLog := !strings.Contains(name, "/") && strings.HasSuffix(name, ".jsonl")
	return isLog || strings.HasPrefix(name, "conversations/") && strings.HasSuffix(name, ".json")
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
