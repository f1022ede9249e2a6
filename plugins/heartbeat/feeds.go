package heartbeat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/mmcdole/gofeed"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/inventory"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxResponseBytes = 8 << 20
	fetchTimeout     = 20 * time.Second
	// Of a feed's first items, a scan files this many at most.
	itemsRead, itemsFiled = 100, 5
)

type feedState struct {
	ETag     string   `json:"etag,omitempty"`
	Modified string   `json:"modified,omitempty"`
	Seen     []string `json:"seen,omitempty"` // Hashes of its items.
	Blocked  bool     `json:"blocked,omitempty"`
}

type response struct {
	status int
	header http.Header
	body   []byte
}

// hostOf is all of an address that is shown, since the rest may hold a token.
func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Host
	}
	return lang.Clip(address, 20)
}

func (b *beat) fetch(address string, known feedState) (response, error) {
	ctx, cancel := context.WithTimeout(b.ctx, fetchTimeout)
	defer cancel()
	failed := func(err error) (response, error) {
		if inner, ok := errors.AsType[*url.Error](err); ok {
			err = inner.Err
		}
		return response{}, fmt.Errorf("%s: %w", hostOf(address), err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return failed(err)
	}
	for name, value := range map[string]string{"User-Agent": "Ganglion/" + sdk.Version, "If-None-Match": known.ETag, "If-Modified-Since": known.Modified} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return failed(err)
	}
	defer func() { _ = answer.Body.Close() }()
	body, err := io.ReadAll(http.MaxBytesReader(nil, answer.Body, maxResponseBytes))
	if err != nil {
		return failed(err)
	}
	if answer.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s: HTTP %d", hostOf(address), answer.StatusCode)
	}
	return response{answer.StatusCode, answer.Header, body}, err
}

func (b *beat) readFeeds() (lang.Text, error) {
	if len(b.config.Feeds) == 0 {
		return lang.Text{}, nil
	}
	l, failures := b.loadLearned()
	if failures != nil {
		return lang.Text{}, failures
	}
	states, read, filed := map[string]feedState{}, 0, 0
	for _, address := range b.config.Feeds {
		known := l.Feeds[hashOf(address)]
		proposals, err := b.readFeed(address, &known)
		if err == nil {
			read++
		}
		count, fileErr := b.file(proposals...)
		if fileErr != nil {
			return lang.Text{}, fileErr
		}
		states[hashOf(address)], filed, failures = known, filed+count, errors.Join(failures, err)
	}
	return lang.T("Feeds read: %d of %d; filed %d", "已读取订阅源 %d/%d 个；记下 %d 条", read, len(b.config.Feeds), filed), errors.Join(failures, b.updateLearned(func(l *learned) { l.Feeds = states }))
}

func (b *beat) readFeed(address string, known *feedState) (proposals []api.Proposal, err error) {
	if known.Blocked {
		return nil, errors.New(b.say(lang.T("%s is paused", "%s 已暂停", hostOf(address))))
	}
	answer, err := b.fetch(address, *known)
	if known.Blocked = answer.status == http.StatusUnauthorized || answer.status == http.StatusForbidden; known.Blocked {
		title := lang.T("The feed at %s answers HTTP %d, and is paused", "订阅源 %s 返回 HTTP %d，已暂停", hostOf(address), answer.status)
		options := lang.T("Options: mend or remove its address in heartbeat.feeds, or say “resume job learning” to try again.", "可选：修正或删除 heartbeat.feeds 中的地址，或说“恢复任务 learning”重试。")
		return []api.Proposal{b.proposal(auditKind, address+b.now.Format(time.DateOnly), title, options)}, errors.Join(err, b.tell(lang.Lines(title, options)))
	}
	if err != nil || answer.status == http.StatusNotModified {
		return nil, err
	}
	feed, err := gofeed.NewParser().Parse(bytes.NewReader(answer.body))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", hostOf(address), err)
	}
	before := known.Seen
	*known = feedState{ETag: answer.header.Get("ETag"), Modified: answer.header.Get("Last-Modified")}
	for _, item := range feed.Items[:min(len(feed.Items), itemsRead)] {
		id := cmp.Or(item.GUID, item.Link, item.Title)
		known.Seen = append(known.Seen, hashOf(id)[:8])
		topic, relevant := b.topicOf(item.Title + "\n" + lang.Clip(item.Description, 2000) + "\n" + strings.Join(item.Categories, "\n"))
		if relevant && !slices.Contains(before, hashOf(id)[:8]) && len(proposals) < itemsFiled {
			p := b.proposal(feedKind, cmp.Or(item.Link, address+id), lang.T("Read: %s", "待读：%s", item.Title), lang.Plain(strings.TrimSpace(feed.Title+" "+topic)))
			p.Source = webLink(item.Link)
			proposals = append(proposals, p)
		}
	}
	return proposals, nil
}

// topicOf gives the first topic whose words are all in a text. With no topics, everything is relevant.
func (b *beat) topicOf(text string) (topic string, relevant bool) {
	for _, topic := range b.config.Topics {
		if words.Mentions(text, topic) {
			return "(" + topic + ")", true
		}
	}
	return "", len(b.config.Topics) == 0
}

func webLink(address string) string {
	if parsed, err := url.Parse(strings.TrimSpace(address)); err == nil && (parsed.Scheme == "https" || parsed.Scheme == "http") && len(address) <= 500 {
		return parsed.String()
	}
	return ""
}

func (b *beat) unblockFeeds() error {
	return b.updateLearned(func(l *learned) {
		for key, feed := range l.Feeds {
			feed.Blocked = false
			l.Feeds[key] = feed
		}
	})
}

// checkUpdates asks the registry that each skill came from. It installs nothing.
func (b *beat) checkUpdates(skills []inventory.Skill) (lang.Text, error) {
	l, failures := b.loadLearned()
	if failures != nil || !b.config.ClawHubUpdates || b.now.Sub(l.UpdatesChecked).Abs() < 24*time.Hour {
		return lang.Text{}, failures
	}
	var proposals []api.Proposal
	checked := 0
	for _, skill := range skills {
		origin := skill.Origin
		if origin.Slug == "" {
			continue
		}
		var listing struct {
			LatestVersion struct{ Version, Changelog string }
		}
		answer, err := b.fetch(strings.TrimRight(cmp.Or(os.Getenv("OPENCLAW_CLAWHUB_URL"), origin.Registry), "/")+"/api/v1/skills/"+url.PathEscape(origin.Slug), feedState{})
		if err == nil {
			err = json.Unmarshal(answer.body, &listing)
		}
		if failures = errors.Join(failures, err); err != nil {
			continue
		}
		checked++
		latest, err := semver.NewVersion(listing.LatestVersion.Version)
		if installed, installedErr := semver.NewVersion(origin.Version); err == nil && installedErr == nil && latest.GreaterThan(installed) {
			proposals = append(proposals, b.proposal("update", origin.Slug+latest.String(), lang.T("The skill %s has an update, %s → %s: `clawhub update %s`", "技能 %s 有更新，%s → %s：`clawhub update %s`", skill.Name, installed, latest, origin.Slug), lang.Plain(listing.LatestVersion.Changelog)))
		}
	}
	_, err := b.file(proposals...)
	return lang.T("ClawHub: %d skills checked; updates %d", "ClawHub：检查了 %d 个技能；有更新 %d 个", checked, len(proposals)), errors.Join(failures, err, b.updateLearned(func(l *learned) { l.UpdatesChecked = b.now }))
}
