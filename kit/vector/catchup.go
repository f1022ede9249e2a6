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
	job := catchUp{Corpus: c, ctx: ctx, host: host, caller: caller, kind: kind, watched: !in.Background}
	work, err := job.survey(!in.Background)
	if err == nil && !in.CountOnly && (len(work.pending) > 0 || work.outdated || work.total > 0 && (!in.Background || !work.trusted)) {
		if err = job.lead(); ctx.Err() == nil {
			var surveyErr error
			work, surveyErr = job.survey(false)
			err = cmp.Or(err, surveyErr)
		}
	}
	coverage := sdk.Coverage{Kind: kind.English, Name: kind.In(caller.Lang), Total: work.total, Embedded: work.embedded, Waiting: work.waiting}
	if err != nil {
		coverage.Error = sdk.Explain(err, caller.Lang)
	}
	return coverage, ctx.Err()
}

type catchUp struct {
	Corpus
	ctx     context.Context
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
func (j catchUp) survey(reread bool) (found survey, err error) {
	err = j.Read(j.ctx, func() error {
		c := j.Cache
		if reread {
			c.stamp = stamp{}
		}
		c.refresh()
		found = survey{trusted: c.trusted, outdated: len(c.damaged) > 0}
		used := make([]bool, len(c.contents))
		for ref := range j.Index.All() {
			if !j.Wants(ref.Facets) {
				continue
			}
			found.total++
			if at, has := c.rowOf[ref.Fingerprint()]; has {
				if used[at] = true; c.hasVector[at] {
					found.embedded++
				}
			} else if found.waiting++; len(found.pending) < roundDocs {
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

// lead does the work unless another process is at it, for which only a person's command waits.
func (j catchUp) lead() error {
	patience := job.Poll
	if j.watched {
		patience = 24 * time.Hour
	}
	release, err := job.Lease(j.Cache.dir).Take(j.ctx, patience)
	if errors.Is(err, job.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	defer release()
	// Pruning comes last, since a document that was only relabelled takes over its old vector.
	return cmp.Or(j.fill(), j.Write(j.ctx, j.prune))
}

func (j catchUp) fill() error {
	told := time.Now()
	if err := j.checkModel(); err != nil {
		return err
	}
	for {
		work, err := j.survey(false)
		if err != nil {
			return err
		}
		stored := 0
		for batch := range slices.Chunk(work.pending, batchTexts) {
			count, err := j.embed(batch)
			if stored += count; err != nil {
				return err
			}
			if j.watched && time.Since(told) > progressEvery {
				told = time.Now()
				left := lang.T("Embedding %s: %d to go", "正在为%s生成向量：还剩 %d 条", j.kind.In(j.caller.Lang), work.waiting-stored)
				_, _ = sdk.Progress.Call(j.ctx, j.host, j.caller, sdk.Notice{Text: left.In(j.caller.Lang)}) // Only a courtesy.
			}
		}
		if stored == 0 {
			return nil
		}
	}
}

func (j catchUp) prune() error {
	live := map[uint64]bool{}
	for ref := range j.Index.All() {
		if j.Wants(ref.Facets) {
			live[ref.Fingerprint()] = true
		}
	}
	return cmp.Or(j.Cache.removeOtherModels(), j.Cache.drop(func(fingerprint uint64, _ content) bool { return !live[fingerprint] && !isYardstick(fingerprint) }))
}
