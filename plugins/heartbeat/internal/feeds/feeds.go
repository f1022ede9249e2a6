// Package feeds fetches news, and files it as proposals: the items of the user's feeds, and updates to their skills.
package feeds

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/learned"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Of a feed's first items, a scan files a few at most.
const (
	itemsRead  = 100
	itemsFiled = 5
)

// A Reader follows RSS and Atom feeds.
type Reader struct {
	Addresses []string
	// Topics are what an item must mention. With none, every item is relevant.
	Topics   []string
	Learned  learned.Store
	Inbox    proposals.Inbox
	Notifier notify.Notifier
}

// Read files what is new in each feed, and gives a line for the receipt. One that fails does not stop the others.
func (r Reader) Read(ctx context.Context, caller sdk.Caller, now time.Time) (lang.Text, error) {
	if len(r.Addresses) == 0 {
		return lang.Text{}, nil
	}
	record, err := r.Learned.Read()
	if err != nil {
		return lang.Text{}, err
	}
	var read, filed int
	var failures error
	states := map[string]learned.Feed{}
	for _, address := range r.Addresses {
		state := record.Feeds[learned.Hash(address)]
		drafts, err := r.readOne(ctx, caller, now, address, &state)
		if err == nil {
			read++
		}
		failures = errors.Join(failures, err)
		count, err := r.Inbox.File(ctx, caller.Lang, now, drafts...)
		if err != nil {
			return lang.Text{}, err
		}
		filed += count
		states[learned.Hash(address)] = state
	}
	err = r.Learned.Update(ctx, func(record *learned.Record) { record.Feeds = states })
	line := lang.T("Feeds read: %d of %d; filed %d", "已读取订阅源 %d/%d 个；记下 %d 条", read, len(r.Addresses), filed)
	return line, errors.Join(failures, err)
}

// readOne gives a feed's new items, and brings its state up to date.
func (r Reader) readOne(ctx context.Context, caller sdk.Caller, now time.Time, address string, state *learned.Feed) ([]proposals.Draft, error) {
	if state.Blocked {
		return nil, errors.New(lang.T("%s is paused", "%s 已暂停", hostOf(address)).In(caller.Lang))
	}
	answer, err := fetch(ctx, address, *state)
	if answer.status == http.StatusUnauthorized || answer.status == http.StatusForbidden {
		state.Blocked = true
		notice := pausedNotice(address, answer.status, now)
		tellErr := r.Notifier.Tell(ctx, caller, now, lang.Lines(notice.Title, notice.Evidence))
		return []proposals.Draft{notice}, errors.Join(err, tellErr)
	}
	if err != nil || answer.status == http.StatusNotModified {
		return nil, err
	}
	feed, err := gofeed.NewParser().Parse(bytes.NewReader(answer.body))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", hostOf(address), err)
	}
	drafts, seen := r.newItems(address, feed, state.Seen)
	*state = learned.Feed{ETag: answer.header.Get("ETag"), Modified: answer.header.Get("Last-Modified"), Seen: seen}
	return drafts, nil
}

func pausedNotice(address string, status int, now time.Time) proposals.Draft {
	return proposals.Draft{
		Kind:  api.KindAudit,
		About: address + now.Format(time.DateOnly),
		Title: lang.T("The feed at %s answers HTTP %d, and is paused", "订阅源 %s 返回 HTTP %d，已暂停", hostOf(address), status),
		Evidence: lang.T("Options: mend or remove its address in heartbeat.feeds, or say “resume job learning” to try again.",
			"可选：修正或删除 heartbeat.feeds 中的地址，或说“恢复定时作业 learning”重试。"),
	}
}

// newItems gives those that are relevant and were not seen before, and the hashes of all that it read.
func (r Reader) newItems(address string, feed *gofeed.Feed, before []string) (drafts []proposals.Draft, seen []string) {
	for _, item := range feed.Items[:min(len(feed.Items), itemsRead)] {
		id := cmp.Or(item.GUID, item.Link, item.Title)
		hash := learned.Hash(id)[:8]
		seen = append(seen, hash)
		topic, relevant := r.topicOf(item)
		if !relevant || slices.Contains(before, hash) || len(drafts) == itemsFiled {
			continue
		}
		drafts = append(drafts, proposals.Draft{
			Kind:     api.KindFeed,
			About:    cmp.Or(item.Link, address+id),
			Title:    lang.T("Read: %s", "待读：%s", item.Title),
			Evidence: lang.Plain(strings.TrimSpace(feed.Title + " " + topic)),
			Link:     item.Link,
		})
	}
	return drafts, seen
}

// topicOf gives, in brackets, the first topic whose words are all in an item.
func (r Reader) topicOf(item *gofeed.Item) (topic string, relevant bool) {
	text := item.Title + "\n" + lang.Clip(item.Description, 2000) + "\n" + strings.Join(item.Categories, "\n")
	for _, topic := range r.Topics {
		if words.Mentions(text, topic) {
			return "(" + topic + ")", true
		}
	}
	return "", len(r.Topics) == 0
}

// Unblock has the feeds that refused us tried again.
func (r Reader) Unblock(ctx context.Context) error {
	return r.Learned.Update(ctx, func(record *learned.Record) {
		for key, feed := range record.Feeds {
			feed.Blocked = false
			record.Feeds[key] = feed
		}
	})
}
