package durable

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// LockName is the lock that a folder's files share unless they name another. A backup takes it too.
const LockName = ".lock"

// A Doc is a file that holds one JSON value. Any number of processes may read and update it at once.
type Doc[T any] struct {
	Path string
	// Lock is the lock file's path. By default it is LockName beside Path.
	Lock string
	// Version is the newest format that T can hold. A file whose "version" field is higher is refused, and left as it is.
	Version int
	// Default gives the value of a file that is missing, and of the fields that a file lacks. It may be nil.
	Default func() T
}

// Read takes no lock, since the file is only ever replaced whole. A damaged file is an error that names it.
func (d Doc[T]) Read() (value T, err error) {
	if d.Default != nil {
		value = d.Default()
	}
	_, err = ReadDocument(d.Path, d.Version, &value)
	return value, err
}

// Update locks, reads, lets change alter the value, and writes it. If change fails, nothing is written.
func (d Doc[T]) Update(ctx context.Context, change func(*T) error) (value T, err error) {
	err = WithLock(ctx, lockFor(d.Path, d.Lock), func() error {
		if value, err = d.Read(); err != nil {
			return err
		}
		if err := change(&value); err != nil {
			return err
		}
		return WriteDocument(d.Path, value)
	})
	return value, err
}

func lockFor(path, named string) string {
	return cmp.Or(named, filepath.Join(filepath.Dir(path), LockName))
}

// WriteDocument replaces a file with one line of JSON. It takes no lock; see Doc.
func WriteDocument[T any](path string, value T) error { return WriteLines(path, []T{value}) }

// ReadDocument reads a JSON object whose "version" is at most newest. A missing file leaves value as it is.
func ReadDocument[T any](path string, newest int, value *T) (found bool, err error) {
	content, err := Read(path)
	if err != nil || content == nil {
		return false, err
	}
	var header struct {
		Version int `json:"version"`
	}
	err = json.Unmarshal(content, &header)
	if err == nil && header.Version > newest {
		return true, sdk.Fail(sdk.Storage,
			lang.T("%s was written by a newer Ganglion", "%s 由更新版本的 Ganglion 写入", path),
			lang.T("Upgrade Ganglion.", "请升级 Ganglion。"))
	}
	if err == nil {
		err = json.Unmarshal(content, value)
	}
	if err != nil {
		return true, sdk.Fail(sdk.Storage,
			lang.T("%s is damaged: %v", "%s 已损坏：%v", path, err),
			lang.T("It is left as it is. Mend it, or move it away to start afresh.", "该文件保持原样。请修复它，或把它移走以重新开始。"))
	}
	return true, nil
}
