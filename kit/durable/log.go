package durable

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
)

// A Log is a file with one JSON value to a line. Any number of processes may read and add to it at once.
type Log[T any] struct {
	Path string
	// Lock is the lock file's path. By default it is LockName beside Path.
	Lock string
	// MaxBytes, if set, is the size past which the older half is dropped.
	MaxBytes int
}

// Read gives the entries, oldest first. It passes over a line that a crash tore; DamageIn finds those.
func (l Log[T]) Read() ([]T, error) { return ReadLines[T](l.Path) }

// Backward gives the entries, newest first, and decodes only as many as are taken.
func (l Log[T]) Backward() (iter.Seq[T], error) {
	content, err := Read(l.Path)
	return func(yield func(T) bool) {
		for rest := content; len(rest) > 0; {
			start := bytes.LastIndexByte(rest[:len(rest)-1], '\n') + 1
			var entry T
			if json.Unmarshal(rest[start:], &entry) == nil && !yield(entry) {
				return
			}
			rest = rest[:start]
		}
	}, err
}

// Append adds entries. They are on disk when it returns.
func (l Log[T]) Append(ctx context.Context, entries ...T) error {
	return WithLock(ctx, lockFor(l.Path, l.Lock), func() error {
		if l.MaxBytes > 0 {
			return AppendBounded(l.Path, l.MaxBytes, entries...)
		}
		return AppendLines(l.Path, entries...)
	})
}

// Rewrite locks, reads, and writes the entries that change gives. Torn lines are dropped. If change fails, nothing is written.
func (l Log[T]) Rewrite(ctx context.Context, change func([]T) ([]T, error)) error {
	return WithLock(ctx, lockFor(l.Path, l.Lock), func() error {
		entries, err := l.Read()
		if err != nil {
			return err
		}
		if entries, err = change(entries); err != nil {
			return err
		}
		return WriteLines(l.Path, entries)
	})
}
