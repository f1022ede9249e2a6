package learned

import (
	"cmp"
	"context"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/text/jsontext"
	"ganglion/plugins/heartbeat/api"
)

// Upgrade brings files of an older version up to date. It makes no folder for an agent that has none.
func (s Store) Upgrade(ctx context.Context) error {
	record, err := s.Read()
	if err != nil || record.Version == currentVersion || !s.Folder.Exists() {
		return err
	}
	return s.Update(ctx, func(*Record) {})
}

// upgrade puts version 1's hashes of questions and of closed proposals under the key, since they confirm a guess at the words.
// The caller holds the lock.
func (s Store) upgrade(r *Record) error {
	if r.Version == currentVersion {
		return nil
	}
	events, err := durable.Read(s.Folder.Events())
	if err != nil {
		return err
	}
	renamed := map[string]string{}
	keyed := jsontext.Map(events, func(key, value string) string {
		if key != "question" || len(value) != len(Hash("")) {
			return value
		}
		sum := r.ring.Sum(value)
		renamed[ProposalID(api.KindAudit, value)] = ProposalID(api.KindAudit, sum)
		return sum
	})
	for i, p := range r.Open {
		r.Open[i].ID = cmp.Or(renamed[p.ID], p.ID)
	}
	for i, id := range r.Closed {
		r.Closed[i] = r.ring.Sum(cmp.Or(renamed[id], id))
	}
	r.Version = currentVersion
	if slices.Equal(keyed, events) {
		return nil
	}
	return durable.Write(s.Folder.Events(), keyed)
}
