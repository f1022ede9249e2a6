package vector

import (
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
