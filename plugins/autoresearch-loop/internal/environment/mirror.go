package environment

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ganglion/kit/text/words"
)

// A dependency's large compiled library is hard-linked. Installers replace such a file, and nothing patches it in place.
const sharedBytes = 4 << 20

var compiledLibrary = words.NewPattern(`\.(?:so(?:\.\d+)*|dylib|dll|pyd|node|a)$`)

// A mirror makes a file or folder the same as another, copying only what differs in size or time.
type mirror struct {
	moves moves
	// dependencies says that the files may name the checkout, and that large ones may be shared.
	dependencies bool
	// omitted are targets that must not exist.
	omitted []string
	// overwritten gathers the targets that were there and had been written to.
	overwritten []string
}

// isLeftOut is for a repository's own files, by which git would reach the user's, and for the caches inside node_modules.
func isLeftOut(dir, name string) bool {
	return name == ".git" || filepath.Base(dir) == "node_modules" && words.Among(".cache .vite .vite-temp .tmp", name)
}

func (m *mirror) sync(ctx context.Context, source, target string) error {
	from, err := os.Lstat(source)
	if errors.Is(err, fs.ErrNotExist) || slices.Contains(m.omitted, target) {
		return os.RemoveAll(target)
	}
	if err != nil {
		return err
	}
	to, _ := os.Lstat(target) // Nil if it is missing.
	switch {
	case from.IsDir():
		return m.syncFolder(ctx, source, target, to)
	case from.Mode().IsRegular():
		return m.syncFile(source, target, from, to)
	}
	return m.syncLink(source, target)
}

func (m *mirror) syncFolder(ctx context.Context, source, target string, to fs.FileInfo) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if to != nil && !to.IsDir() {
		if err := os.Remove(target); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(target, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(source) // A folder that the user cannot read is of no use to their commands either.
	wanted := map[string]bool{}
	for _, entry := range entries {
		if isLeftOut(source, entry.Name()) {
			continue
		}
		wanted[entry.Name()] = true
		if err := m.sync(ctx, filepath.Join(source, entry.Name()), filepath.Join(target, entry.Name())); err != nil {
			return err
		}
	}
	present, err := os.ReadDir(target)
	for _, entry := range present {
		if !wanted[entry.Name()] {
			err = errors.Join(err, os.RemoveAll(filepath.Join(target, entry.Name())))
		}
	}
	return err
}

func (m *mirror) syncFile(source, target string, from, to fs.FileInfo) error {
	relocates := m.dependencies && mayNamePaths(source, from)
	if to != nil && to.Mode().IsRegular() && to.ModTime().Equal(from.ModTime()) && (relocates || to.Size() == from.Size()) {
		return nil
	}
	if to != nil {
		m.overwritten = append(m.overwritten, target)
		if err := os.RemoveAll(target); err != nil {
			return err
		}
	}
	if m.dependencies && from.Size() >= sharedBytes && compiledLibrary.In(source) && os.Link(source, target) == nil {
		return nil
	}
	in, err := os.Open(source)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = in.Close() }() // It was only read.
	var content io.Reader = in
	if relocates {
		if content, err = m.moves.inFile(in); err != nil {
			return err
		}
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, from.Mode().Perm())
	if err != nil {
		return err
	}
	_, copyErr := io.Copy(out, content)
	closeErr := out.Close()
	return errors.Join(copyErr, closeErr, os.Chtimes(target, from.ModTime(), from.ModTime()))
}

// syncLink points a link into the worktree where the original points into the checkout, as a workspace's package does.
func (m *mirror) syncLink(source, target string) error {
	destination, err := os.Readlink(source)
	if err != nil {
		return nil //nolint:nilerr // A socket or a pipe is not copied.
	}
	if !filepath.IsAbs(destination) {
		destination = filepath.Join(filepath.Dir(source), destination)
	}
	destination = m.moves.path(destination)
	if now, _ := os.Readlink(target); now == destination {
		return nil
	}
	if err := os.RemoveAll(target); err != nil {
		return err
	}
	return os.Symlink(destination, target)
}
