// Package durable is the one way that Ganglion writes files: private to the
// user, whole or not at all, and on disk before the call returns.
//
// Use a [Doc] for one JSON value and a [Log] for a list that grows. They lock, read, check and write for you.
// The plain functions take no lock: hold one through [WithLock] if another process may write too.
//
// No write spans two files, a lock cannot be taken twice by its holder, and an older format is not migrated for you.
package durable

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	fileMode   = 0o600
	dirMode    = 0o700
	tempSuffix = ".ganglion-tmp"
	// maxReadBytes is far above any file of ours, and keeps a stray one from taking all memory.
	maxReadBytes = 256 << 20
)

// Lock takes an exclusive lock among processes, and returns what releases it.
// The system releases it too when the process dies.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(fileMode))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return func() { _ = lock.Close() }, nil
}

// WithLock runs work while it holds a lock. For one file, Doc and Log do this for you.
func WithLock(ctx context.Context, path string, work func() error) error {
	unlock, err := Lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// TryLock is Lock with no wait, in a folder that exists. It gives no unlock if another has the lock.
func TryLock(path string) (unlock func(), err error) {
	lock := flock.New(path, flock.SetPermissions(fileMode))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Write replaces a file, or the one that a link leads to. A crash leaves the old content or the new.
func Write(path string, content []byte) error { return replace(path, writing(content), true) }

// WriteStream is Write for content that is made as it goes.
func WriteStream(path string, fill func(io.Writer) error) error { return replace(path, fill, true) }

// WriteCache replaces a file without waiting for the disk, for content that can be lost or made again.
func WriteCache(path string, content []byte) error { return replace(path, writing(content), false) }

func writing(content []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	}
}

// IsLeftover reports whether a file's name is that of a write which is not finished.
func IsLeftover(name string) bool { return strings.HasSuffix(name, tempSuffix) }

// IsLink reports whether a path is a symbolic link.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// followed gives the file that a link leads to, and that file's own mode. Replacing the link would leave the old content there.
func followed(path string) (target string, mode fs.FileMode) {
	if !IsLink(path) {
		return path, fileMode
	}
	target, err := filepath.EvalSymlinks(path)
	info, statErr := os.Stat(path)
	if err != nil || statErr != nil || !info.Mode().IsRegular() {
		return path, fileMode
	}
	return target, info.Mode().Perm()
}

func replace(path string, fill func(io.Writer) error, synced bool) error {
	path, mode := followed(path)
	dir := filepath.Dir(path)
	if err := makeDir(dir); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, ".*"+tempSuffix)
	if err != nil {
		return err
	}
	err = fill(temp)
	if err == nil && mode != fileMode {
		err = temp.Chmod(mode)
	}
	if err == nil && synced {
		err = temp.Sync()
	}
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = robustio.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
		return err
	}
	if !synced {
		return nil
	}
	return syncDir(dir)
}

// Append adds whole lines to a file. A torn last line is closed off first, so
// that it cannot swallow them.
func Append(path string, lines []byte) error { return appendFile(path, lines, true) }

func appendFile(path string, lines []byte, synced bool) error {
	if err := makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, fileMode)
	if err != nil {
		return err
	}
	return errors.Join(appendTo(file, lines, synced), file.Close())
}

func appendTo(file *os.File, lines []byte, synced bool) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() > 0 {
		var last [1]byte
		if _, err := file.ReadAt(last[:], info.Size()-1); err != nil {
			return err
		}
		if last[0] != '\n' {
			lines = append([]byte{'\n'}, lines...)
		}
	}
	if written, err := file.Write(lines); err != nil {
		// A full disk takes a part. That goes again, unless a tool that takes no lock has written since.
		if now, statErr := file.Stat(); statErr == nil && now.Size() == info.Size()+int64(written) {
			_ = os.Truncate(file.Name(), info.Size()) // Readers pass over a torn line.
		}
		return err
	}
	if !synced {
		return nil
	}
	if err := file.Sync(); err != nil || info.Size() > 0 {
		return err
	}
	return syncDir(filepath.Dir(file.Name()))
}

// Read returns a file's content, or nothing if there is no such file.
func Read(path string) ([]byte, error) {
	if err := checkSize(path, maxReadBytes); err != nil {
		return nil, err
	}
	content, err := robustio.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// ReadText reads a file that a person saved, honouring a byte order mark.
func ReadText(path string) ([]byte, error) {
	if err := checkSize(path, maxReadBytes); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(TextReader(file))
}

// TextReader is ReadText for a stream.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Remove deletes a file if it exists.
func Remove(path string) error {
	if err := os.Remove(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// RemoveLeftovers deletes the half-written files that crashes left under dir. Hold the writers' lock.
func RemoveLeftovers(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && IsLeftover(path) {
			return Remove(path)
		}
		return nil
	})
}

func makeDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := makeDir(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, dirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a directory.
	}
	handle, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(handle.Sync(), handle.Close())
}
