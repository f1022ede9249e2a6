package feeds

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/plugins/heartbeat/internal/skills"
	"ganglion/sdk/lang"
)

// Updates asks ClawHub for newer versions of skills. It installs nothing.
type Updates struct {
	Enabled bool
	Learned learned.Store
	Inbox   proposals.Inbox
}

type release struct{ Version, Changelog string }

// Check asks the registry that each skill came from, at most once a day, and gives a line for the receipt.
func (u Updates) Check(ctx context.Context, language lang.Code, now time.Time, installed []skills.Skill) (lang.Text, error) {
	record, err := u.Learned.Read()
	if err != nil || !u.Enabled || now.Sub(record.UpdatesChecked).Abs() < 24*time.Hour {
		return lang.Text{}, err
	}
	var drafts []proposals.Draft
	var failures error
	checked := 0
	for _, skill := range installed {
		if skill.Origin.Slug == "" {
			continue
		}
		latest, err := latestRelease(ctx, skill.Origin)
		if err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		checked++
		if draft, ok := updateTo(latest, skill); ok {
			drafts = append(drafts, draft)
		}
	}
	_, fileErr := u.Inbox.File(ctx, language, now, drafts...)
	err = u.Learned.Update(ctx, func(record *learned.Record) { record.UpdatesChecked = now })
	line := lang.T("ClawHub: %d skills checked; updates %d", "ClawHub：检查了 %d 个技能；有更新 %d 个", checked, len(drafts))
	return line, errors.Join(failures, fileErr, err)
}

func latestRelease(ctx context.Context, origin skills.Origin) (release, error) {
	registry := strings.TrimRight(cmp.Or(os.Getenv("OPENCLAW_CLAWHUB_URL"), origin.Registry), "/")
	address := registry + "/api/v1/skills/" + url.PathEscape(origin.Slug)
	if origin.Owner != "" {
		address += "?ownerHandle=" + url.QueryEscape(origin.Owner)
	}
	answer, err := fetch(ctx, address, learned.Feed{})
	if err != nil {
		return release{}, err
	}
	var listing struct{ LatestVersion release }
	err = json.Unmarshal(answer.body, &listing)
	return listing.LatestVersion, err
}

// updateTo drafts a proposal if a release is newer than the installed skill.
func updateTo(latest release, skill skills.Skill) (draft proposals.Draft, ok bool) {
	offered, offeredErr := semver.NewVersion(latest.Version)
	installed, installedErr := semver.NewVersion(skill.Origin.Version)
	if offeredErr != nil || installedErr != nil || !offered.GreaterThan(installed) {
		return proposals.Draft{}, false
	}
	return proposals.Draft{
		Kind:  api.KindUpdate,
		About: skill.Origin.Name() + offered.String(),
		Title: lang.T("The skill %s has an update, %s → %s: `clawhub update %s`", "技能 %s 有更新，%s → %s：`clawhub update %s`",
			skill.Name, installed, offered, skill.Origin.Name()),
		Evidence: lang.Plain(latest.Changelog),
	}, true
}
