package store

import (
	"slices"
	"strings"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/vault"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func unseal(keys *vault.Vault, entry stored.Entry) stored.Entry {
	if entry.Sealed == nil || entry.Text != "" {
		return entry
	}
	text, ok := keys.Open(entry.Sealed)
	entry.Text = text
	entry.Locked = !ok
	if entry.SealedTags == nil {
		return entry
	}
	if tags, ok := keys.Open(entry.SealedTags); ok {
		entry.Tags = strings.Split(tags, "\n")
	}
	return entry
}

// sealRecord gives a record as it is written. One that is still sealed stays as it is.
func sealRecord(record stored.Record, seal func(string) []byte) stored.Record {
	switch {
	case record.Privacy != api.P0:
		record.Sealed = nil
		record.SealedTags = nil
	case record.Text != "":
		record.Sealed = seal(record.Text)
		record.SealedTags = nil
		if slices.ContainsFunc(record.Tags, isPrivateTag) {
			record.SealedTags = seal(strings.Join(record.Tags, "\n"))
			record.Tags = slices.DeleteFunc(slices.Clone(record.Tags), isPrivateTag)
		}
	}
	return record
}

func sealEvent(event *history.Event, seal func(string) []byte) {
	if event.Before != "" {
		event.BeforeSealed = seal(event.Before)
		event.Before = ""
		event.BeforeTags = nil
	}
}

func isPrivateTag(tag string) bool { return !stored.IsClassTag(tag) }

func isSealedRef(ref search.Ref) bool { return stored.Label(ref.Label).Privacy() == api.P0 }

// newSealer makes no new key while records need a lost one: restoring that would then lock the new records.
func newSealer(tx *Tx) (*vault.Sealer, error) {
	if !tx.vault.KeyIsMissing() {
		return tx.vault.Sealer()
	}
	for ref := range tx.Refs() {
		if isSealedRef(ref) {
			return nil, sdk.Fail(sdk.Storage,
				lang.T("the key %s is missing, and P0 memories need it", "找不到密钥 %s，而已有的 P0 记忆需要它", tx.vault.Path()),
				lang.T("Restore it from a backup. If it is lost, put a new one there with age-keygen.",
					"请从备份恢复。如果已经丢失，可用 age-keygen 在原处生成一个新的。"))
		}
	}
	return tx.vault.Sealer()
}

// sealedCache stands in, in memory only, for the index that P0 records do not have.
type sealedCache struct {
	catalog *catalog
	vault   *vault.Vault
	current map[string][]*sealedEntry              // By home. Good until the files may have changed.
	known   map[string]map[search.Ref]*sealedEntry // By home. Good for as long as a Ref is.
	indexed []search.Doc
	index   *search.Index // Of indexed.
}

type sealedEntry struct {
	stored.Entry
	canonical, slot string
}

func newSealedCache(c *catalog, keys *vault.Vault) *sealedCache {
	return &sealedCache{
		catalog: c,
		vault:   keys,
		current: map[string][]*sealedEntry{},
		known:   map[string]map[search.Ref]*sealedEntry{},
	}
}

func (s *sealedCache) invalidate() { clear(s.current) }

// indexOf gives an index of some P0 records, which is the last one if they are the same.
func (s *sealedCache) indexOf(entries []stored.Entry) *search.Index {
	docs := make([]search.Doc, len(entries))
	for i, entry := range entries {
		docs[i] = search.Doc{Text: entry.Text, Time: entry.Time, Facets: entry.Facets()}
	}
	isSame := func(a, b search.Doc) bool { return a.Text == b.Text && a.Time.Equal(b.Time) && a.Facets == b.Facets }
	if !slices.EqualFunc(docs, s.indexed, isSame) {
		s.indexed = docs
		s.index = search.InMemory(docs)
	}
	return s.index
}

// where gives those of a home's P0 records that a test picks, newest first.
func (s *sealedCache) where(home string, picks func(*sealedEntry) bool) (entries []stored.Entry, _ error) {
	all, err := s.currentAt(home)
	for _, one := range all {
		if picks(one) {
			entries = append(entries, one.Entry)
		}
	}
	return entries, err
}

func (s *sealedCache) currentAt(home string) ([]*sealedEntry, error) {
	if current, ok := s.current[home]; ok {
		return current, nil
	}
	all, err := s.unsealAll(home)
	if err != nil {
		return nil, err
	}
	current := make([]*sealedEntry, 0, len(all))
	for _, one := range all {
		one.Entry, err = s.catalog.judged(one.Entry)
		if err != nil {
			return nil, err
		}
		if !one.Outdated {
			current = append(current, one)
		}
	}
	s.current[home] = current
	return current, nil
}

// unsealAll reads and opens only the records that it has not met.
func (s *sealedCache) unsealAll(home string) (all []*sealedEntry, _ error) {
	var fresh []stored.Entry
	var ciphertexts [][]byte
	for ref := range s.catalog.index.Lookup(sealedKey(home)) {
		if one, ok := s.known[home][ref]; ok && !one.Locked {
			all = append(all, one)
			continue
		}
		entry, err := s.catalog.read(ref)
		if err != nil {
			return nil, err
		}
		if entry.Home == home && entry.Privacy == api.P0 {
			fresh = append(fresh, entry)
			ciphertexts = append(ciphertexts, entry.Sealed)
		}
	}
	s.vault.OpenAhead(ciphertexts)
	for _, entry := range fresh {
		entry = unseal(s.vault, entry)
		all = append(all, &sealedEntry{Entry: entry, canonical: words.Canonical(entry.Text), slot: entry.Slot()})
	}
	slices.SortFunc(all, func(a, b *sealedEntry) int { return search.Newest(a.Ref, b.Ref) })
	s.known[home] = make(map[search.Ref]*sealedEntry, len(all))
	for _, one := range all {
		s.known[home][one.Ref] = one
	}
	return all, nil
}
