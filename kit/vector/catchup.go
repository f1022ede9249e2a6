package vector

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/search"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// batchTexts go in one request. A query may have to wait behind it.
	batchTexts = 16
	// roundDocs are listed at a time, which bounds the memory that a large import takes.
	roundDocs = 4096
	// maxCharacters of a text go to the host, which looks for secrets in them all and sends the first few hundred.
	maxCharacters = 20_000
	// sameModel is the similarity of two vectors that one model gives for one text.
	sameModel     = 0.95
	progressEvery = 10 * time.Second
)

// Corpus is a store whose documents get vectors.
type Corpus struct {
	search.Gate
	Index *search.Index
	Cache *Cache
	// Wants picks the documents, without reading them.
	Wants func(search.Facets) bool
	// Text is what is embedded for a document, or "" for nothing.
	Text func(search.Ref) (string, error)
}

// CatchUp answers sdk.OnEmbed. It embeds what has no vector, and erases the vectors of what is gone.
// It is outside the store whenever it calls the host, for sdk.Embed and sdk.Progress.
func (c Corpus) CatchUp(ctx context.Context, host sdk.Host, caller sdk.Caller, in sdk.CatchUp, kind lang.Text) (sdk.Coverage, error) {
	f := filler{Corpus: c, host: host, caller: caller, kind: kind, watched: !in.Background}
	work, err := f.survey(ctx, !in.Background)
	checksModel := work.total > 0 && (!in.Background || !work.trusted)
	if err == nil && !in.CountOnly && (len(work.pending) > 0 || work.outdated || checksModel) {
		err = f.fillUnderLease(ctx)
		if ctx.Err() == nil {
			var surveyErr error
			work, surveyErr = f.survey(ctx, false)
			err = cmp.Or(err, surveyErr)
		}
	}
	coverage := sdk.Coverage{Kind: kind.English, Name: kind.In(caller.Lang), Total: work.total, Embedded: work.embedded, Waiting: work.waiting}
	if err != nil {
		coverage.Error = sdk.Explain(err, caller.Lang)
	}
	return coverage, ctx.Err()
}

// filler brings a cache up to date with its corpus, for one caller.
type filler struct {
	Corpus
	host    sdk.Host
	caller  sdk.Caller
	kind    lang.Text
	watched bool // A person waits for it.
}

type survey struct {
	total, embedded, waiting int
	pending                  []search.Ref // The first of those waiting.
	outdated                 bool         // The cache has rows that are damaged or no document's.
	trusted                  bool
}

// survey counts what there is to do. Reading the file again finds damage that no search has come upon.
func (f filler) survey(ctx context.Context, reread bool) (found survey, err error) {
	err = f.Read(ctx, func() error {
		c := f.Cache
		if reread {
			c.stamp = stamp{}
		}
		c.refresh()
		found = survey{trusted: c.trusted, outdated: len(c.damaged) > 0}
		used := make([]bool, len(c.contents))
		for ref := range f.Index.All() {
			if !f.Wants(ref.Facets) {
				continue
			}
			found.total++
			at, has := c.rowOf[ref.Fingerprint()]
			if has {
				used[at] = true
				if c.hasVector[at] {
					found.embedded++
				}
				continue
			}
			found.waiting++
			if len(found.pending) < roundDocs {
				found.pending = append(found.pending, ref)
			}
		}
		for fingerprint, at := range c.rowOf {
			found.outdated = found.outdated || !used[at] && !isYardstick(fingerprint)
		}
		return nil
	})
	return found, err
}

// fillUnderLease does the work unless another process is at it, for which only a person's command waits.
func (f filler) fillUnderLease(ctx context.Context) error {
	patience := job.Poll
	if f.watched {
		patience = 24 * time.Hour
	}
	release, err := job.Lease(f.Cache.dir).Take(ctx, patience)
	if errors.Is(err, job.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	defer release()
	// Pruning comes last, since a document that was only relabelled takes over its old vector.
	return cmp.Or(f.fill(ctx), f.Write(ctx, f.prune))
}

func (f filler) fill(ctx context.Context) error {
	told := time.Now()
	if err := f.checkModel(ctx); err != nil {
		return err
	}
	for {
		work, err := f.survey(ctx, false)
		if err != nil {
			return err
		}
		stored := 0
		for batch := range slices.Chunk(work.pending, batchTexts) {
			count, err := f.embed(ctx, batch)
			stored += count
			if err != nil {
				return err
			}
			if f.watched && time.Since(told) > progressEvery {
				told = time.Now()
				left := lang.T("Embedding %s: %d to go", "正在为%s生成向量：还剩 %d 条", f.kind.In(f.caller.Lang), work.waiting-stored)
				_, _ = sdk.Progress.Call(ctx, f.host, f.caller, sdk.Notice{Text: left.In(f.caller.Lang)}) // Only a courtesy.
			}
		}
		if stored == 0 {
			return nil
		}
	}
}

func (f filler) prune() error {
	live := map[uint64]bool{}
	for ref := range f.Index.All() {
		if f.Wants(ref.Facets) {
			live[ref.Fingerprint()] = true
		}
	}
	isUnused := func(fingerprint uint64, _ content) bool { return !live[fingerprint] && !isYardstick(fingerprint) }
	return cmp.Or(f.Cache.removeOtherModels(), f.Cache.drop(isUnused))
}
