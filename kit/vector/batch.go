package vector

import (
	"context"
	"errors"
	"os"
	"slices"

	"ganglion/kit/search"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// task is a document on its way into the cache.
type task struct {
	ref  search.Ref
	text string
	row  row
}

// embed gives a batch its rows, and counts them. It leaves out a document that changes meanwhile, which may have been forgotten.
func (f filler) embed(ctx context.Context, batch []search.Ref) (stored int, err error) {
	var tasks []task
	var dimensions int
	err = f.Read(ctx, func() (err error) {
		tasks, err = f.prepare(batch)
		dimensions = f.Cache.dimensions
		return err
	})
	if err != nil || len(tasks) == 0 {
		return 0, err
	}
	if err := f.complete(ctx, tasks, dimensions); err != nil {
		return 0, err
	}
	err = f.Write(ctx, func() error {
		var rows []row
		for _, t := range tasks {
			if text, err := f.Text(t.ref); err == nil && text == t.text {
				rows = append(rows, t.row)
			}
		}
		stored = len(rows)
		return f.Cache.put(rows)
	})
	return stored, err
}

// prepare reads the texts, and the vectors of those that the cache has for another document.
func (f filler) prepare(batch []search.Ref) (tasks []task, _ error) {
	c := f.Cache
	file := c.open(os.O_RDONLY)
	if file == nil {
		return nil, nil // It was deleted just now, and the next catch-up starts again.
	}
	defer func() { _ = file.Close() }()
	for _, ref := range batch {
		text, err := f.Text(ref)
		if errors.Is(err, search.ErrStale) {
			continue
		} else if err != nil {
			return nil, err
		}
		t := task{ref: ref, text: text}
		wanted := contentOf(text)
		r := make(row, c.rowSize())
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
func (f filler) complete(ctx context.Context, tasks []task, dimensions int) error {
	var texts []string
	for _, t := range tasks {
		if t.row == nil && !slices.Contains(texts, t.text) {
			texts = append(texts, t.text)
		}
	}
	if len(texts) == 0 {
		return nil
	}
	vectors, err := f.ask(ctx, texts)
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

func (f filler) ask(ctx context.Context, texts []string) ([]Vector, error) {
	var in sdk.Texts
	for _, text := range texts {
		in.Texts = append(in.Texts, lang.Clip(text, maxCharacters))
	}
	answer, err := sdk.Embed.Call(ctx, f.host, f.caller, in)
	vectors := make([]Vector, len(answer.Vectors))
	for i, raw := range answer.Vectors {
		vectors[i] = unit(raw)
	}
	return vectors, err
}

var errUnusable = sdk.Fail(sdk.Unavailable,
	lang.T("the embeddings endpoint's vectors are all zeros, or keep changing in length", "向量接口返回的向量全为零，或长度不断变化"),
	lang.T("Check that its model is one for embeddings.", "请确认它使用的是向量模型。"))
