package store

import (
	"slices"

	"ganglion/kit/durable"
)

// SyncLog records which memories have been in a remote, whose history we cannot take them out of.
type SyncLog struct{ path string }

type syncMark struct {
	Version int    `json:"version"`
	ID      string `json:"id"`
	Remote  string `json:"remote"`
}

// Remotes gives the remotes that have held any of some memories.
func (l SyncLog) Remotes(ids []string) (remotes []string, _ error) {
	marks, err := durable.ReadLines[syncMark](l.path)
	for _, mark := range marks {
		if slices.Contains(ids, mark.ID) && !slices.Contains(remotes, mark.Remote) {
			remotes = append(remotes, mark.Remote)
		}
	}
	return remotes, err
}

// Add records that memories are going to a remote. Use it inside Write.
func (l SyncLog) Add(remote string, ids []string) error {
	earlier, err := durable.ReadLines[syncMark](l.path)
	if err != nil {
		return err
	}
	known := map[syncMark]bool{}
	for _, mark := range earlier {
		known[mark] = true
	}
	var marks []syncMark
	for _, id := range ids {
		if mark := (syncMark{Version: 1, ID: id, Remote: remote}); !known[mark] {
			marks = append(marks, mark)
		}
	}
	return durable.AppendLines(l.path, marks...)
}
