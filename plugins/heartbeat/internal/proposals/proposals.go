// Package proposals files what the routines find, and carries out the owner's answer to each.
package proposals

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxOpen = 100

	maxTitleCharacters    = 200
	maxEvidenceCharacters = 400
	maxLinkBytes          = 500
)

// A Draft is a finding that may have been filed before.
type Draft struct {
	Kind string
	// About tells it from others of its kind. It is stored only as a hash, in the id.
	About           string
	Title, Evidence lang.Text
	Link            string // Dropped unless it is a web address.
	Script          string
}

func (d Draft) proposal(language lang.Code, now time.Time) api.Proposal {
	title := d.Title.Map(func(text string) string { return lang.OneLine(lang.Clip(redact.Secrets(text), maxTitleCharacters)) })
	evidence := d.Evidence.Map(func(text string) string { return lang.Clip(redact.Secrets(text), maxEvidenceCharacters) })
	return api.Proposal{
		ID:        learned.ProposalID(d.Kind, d.About),
		Kind:      d.Kind,
		Title:     title.In(language),
		Titles:    title.Keep(),
		Evidence:  evidence.In(language),
		Evidences: evidence.Keep(),
		Source:    webLink(d.Link),
		Script:    d.Script,
		Time:      now,
	}
}

func webLink(address string) string {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Scheme != "https" && parsed.Scheme != "http" || len(address) > maxLinkBytes {
		return ""
	}
	return parsed.String()
}

// Inbox holds one agent's proposals.
type Inbox struct {
	Learned learned.Store
	Host    sdk.Host
}

// Open lists those that wait for an answer, oldest first.
func (in Inbox) Open(language lang.Code) ([]api.Proposal, error) {
	record, err := in.Learned.Read()
	for i, p := range record.Open {
		record.Open[i] = p.In(language)
	}
	return record.Open, err
}

// File adds the drafts that are new, and counts them.
func (in Inbox) File(ctx context.Context, language lang.Code, now time.Time, drafts ...Draft) (filed int, err error) {
	if len(drafts) == 0 {
		return 0, nil
	}
	made := make([]api.Proposal, len(drafts))
	for i, draft := range drafts {
		made[i] = draft.proposal(language, now)
	}
	err = in.Learned.Update(ctx, func(r *learned.Record) {
		for _, p := range made {
			if r.Find(p.ID) < 0 && !r.IsClosed(p.ID) {
				r.Open = append(r.Open, p)
				filed++
			}
		}
		for len(r.Open) > maxOpen {
			// News goes stale before a finding about the user's own work does.
			oldestNews := slices.IndexFunc(r.Open, func(p api.Proposal) bool { return p.Kind == api.KindFeed })
			r.Close(max(0, oldestNews))
		}
	})
	return filed, err
}

// Forget closes the proposals that hold some words.
func (in Inbox) Forget(ctx context.Context, phrases erasure.Phrases) error {
	holds := func(p api.Proposal) bool {
		english, chinese := p.In(lang.English), p.In(lang.Chinese)
		return slices.ContainsFunc([]string{english.Title, english.Evidence, chinese.Title, chinese.Evidence, p.Script, p.Source}, phrases.In)
	}
	record, err := in.Learned.Read()
	if err != nil || !slices.ContainsFunc(record.Open, holds) {
		return err
	}
	return in.Learned.Update(ctx, func(r *learned.Record) {
		for at := len(r.Open) - 1; at >= 0; at-- {
			if holds(r.Open[at]) {
				r.Close(at)
			}
		}
	})
}
