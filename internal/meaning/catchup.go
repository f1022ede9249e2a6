package meaning

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"ganglion/internal/background"
	"ganglion/internal/search"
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
	patience := background.Poll
	if j.watched {
		patience = 24 * time.Hour
	}
	release, err := background.Lease(j.Cache.dir).Take(j.ctx, patience)
	if errors.Is(err, background.ErrHeld) {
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

func (j catchUp) ask(texts []string) ([]Vector, error) {
	var in sdk.Texts
	for _, text := range texts {
		in.Texts = append(in.Texts, lang.Clip(text, maxCharacters))
	}
	answer, err := sdk.Embed.Call(j.ctx, j.host, j.caller, in)
	vectors := make([]Vector, len(answer.Vectors))
	for i, raw := range answer.Vectors {
		vectors[i] = unit(raw)
	}
	return vectors, err
}

var errUnusable = sdk.Fail(sdk.Unavailable, lang.T("the embeddings endpoint's vectors are all zeros, or keep changing in length", "向量接口返回的向量全为零，或长度不断变化"),
	lang.T("Check that its model is one for embeddings.", "请确认它使用的是向量模型。"))

// checkModel starts the cache anew if it has none of this model's vectors. A server can be given another model under the same name.
func (j catchUp) checkModel() error {
	first, err := j.ask(yardsticks[:1])
	if err != nil {
		return err
	} else if first[0] == nil {
		return errUnusable
	}
	c, complete := j.Cache, true
	err = j.Write(j.ctx, func() error {
		if !c.agrees(first[0]) {
			if err := c.reset(len(first[0])); err != nil {
				return err
			}
			c.refresh()
		}
		for i := range yardsticks {
			_, has := c.rowOf[uint64(i+1)]
			complete = complete && has
		}
		c.trusted = true
		return nil
	})
	if err != nil || complete {
		return err
	}
	vectors, err := j.ask(yardsticks)
	if err != nil {
		return err
	}
	rows := make([]row, len(vectors))
	for i, vector := range vectors {
		rows[i] = newRow(uint64(i+1), contentOf(yardsticks[i]), vector, len(first[0]))
	}
	return j.Write(j.ctx, func() error { return c.put(rows) })
}

// agrees reports whether the file has this vector for the first yardstick.
func (c *Cache) agrees(vector Vector) bool {
	file := c.open(os.O_RDONLY)
	if file == nil {
		return false
	}
	defer func() { _ = file.Close() }()
	at, has := c.rowOf[1]
	r := make(row, c.rowSize())
	return has && len(vector) == c.dimensions && c.read(file, at, r) && r.similarity(vector) >= sameModel
}

// task is a document on its way into the cache.
type task struct {
	ref  search.Ref
	text string
	row  row
}

// embed gives a batch its rows, and counts them. It leaves out a document that changes meanwhile, which may have been forgotten.
func (j catchUp) embed(batch []search.Ref) (stored int, err error) {
	var tasks []task
	var dimensions int
	err = j.Read(j.ctx, func() (err error) {
		tasks, err = j.prepare(batch)
		dimensions = j.Cache.dimensions
		return err
	})
	if err != nil || len(tasks) == 0 {
		return 0, err
	}
	if err := j.complete(tasks, dimensions); err != nil {
		return 0, err
	}
	err = j.Write(j.ctx, func() error {
		var rows []row
		for _, t := range tasks {
			if text, err := j.Text(t.ref); err == nil && text == t.text {
				rows = append(rows, t.row)
			}
		}
		stored = len(rows)
		return j.Cache.put(rows)
	})
	return stored, err
}

// prepare reads the texts, and the vectors of those that the cache has for another document.
func (j catchUp) prepare(batch []search.Ref) (tasks []task, _ error) {
	c := j.Cache
	file := c.open(os.O_RDONLY)
	if file == nil {
		return nil, nil // It was deleted just now, and the next catch-up starts again.
	}
	defer func() { _ = file.Close() }()
	for _, ref := range batch {
		text, err := j.Text(ref)
		if errors.Is(err, search.ErrStale) {
			continue
		} else if err != nil {
			return nil, err
		}
		t, wanted, r := task{ref: ref, text: text}, contentOf(text), make(row, c.rowSize())
		if at := slices.Index(c.contents, wanted); at >= 0 && c.read(file, int32(at), r) && r.content() == wanted {
			t.row = r.of(ref.Fingerprint())
		} else if text == "" {
			t.row = newRow(ref.Fingerprint(), wanted, nil, c.dimensions)
		}
		tasks = append(tasks, t)
	}
	return tasks, nil
}

// complete asks the host for the rows that tasks lack.
func (j catchUp) complete(tasks []task, dimensions int) error {
	var texts []string
	for _, t := range tasks {
		if t.row == nil && !slices.Contains(texts, t.text) {
			texts = append(texts, t.text)
		}
	}
	if len(texts) == 0 {
		return nil
	}
	vectors, err := j.ask(texts)
	if err != nil {
		return err
	}
	for i, t := range tasks {
		if t.row != nil {
			continue
		}
		vector := vectors[slices.Index(texts, t.text)]
		if vector != nil && len(vector) != dimensions {
			return errUnusable
		}
		tasks[i].row = newRow(t.ref.Fingerprint(), contentOf(t.text), vector, dimensions)
	}
	return nil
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
