package persona

import (
	"errors"
	"os"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/sdk"
)

func (c *call) onForget(in sdk.Erasure) (left sdk.Leftovers, _ error) {
	if in.Outdated {
		return left, nil
	}
	phrases := erasure.All(in)
	c.withTurn(func(t *turn) {
		if t.failing != nil && phrases.In(t.failing.Command) {
			t.failing = nil
		}
	})
	err := errors.Join(c.clearProfile(in.IDs), c.scrubReceipts(phrases))
	if s, _ := c.load(); slices.ContainsFunc([]string{s.Profile.Name, s.Profile.Role, s.Profile.User}, phrases.In) { // clearProfile has read it.
		left.Places = []string{c.path(profileFile)}
	}
	return left, err
}

// clearProfile clears what the profile says of the owner. The agent's own identity goes only with a reset.
func (c *call) clearProfile(ids []string) error {
	isGone := func(s *stored, part string) bool { return slices.Contains(ids, s.Memories[part]) }
	if s, err := c.load(); err != nil || !isGone(s, "user") && !isGone(s, "detail") {
		return err
	}
	_, err := c.update(func(s *stored) {
		for part, field := range map[string]*string{"user": &s.Profile.User, "detail": &s.Profile.Detail} {
			if isGone(s, part) {
				*field = ""
				delete(s.Memories, part)
			}
		}
	})
	return err
}

func (c *call) scrubReceipts(phrases erasure.Phrases) error {
	if _, err := os.Stat(c.path(receiptsFile)); err != nil {
		return nil
	}
	unlock, err := durable.Lock(c.ctx, c.path(".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	return phrases.Scrub(c.path(receiptsFile), "command", "file")
}
