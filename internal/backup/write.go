package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	formatVersion = 1
	headerName    = "ganglion-backup.json"
)

// header is the archive's first file.
type header struct {
	Version int       `json:"version"`
	Created time.Time `json:"created"`
}

// Write makes a backup of one moment. It replaces an earlier backup, and no other file.
func Write(ctx context.Context, root, file string, withKeys bool) (stores []Store, err error) {
	if info, err := os.Stat(file); err == nil && (info.IsDir() || info.Size() > 0 && !isBackup(file)) {
		return nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s is there already, and is not a backup of Ganglion's", "%s 已经存在，且不是 Ganglion 的备份", file),
			lang.T("Give a new file's name, such as ganglion.tar.gz.", "请给出一个新的文件名，例如 ganglion.tar.gz。"))
	}
	names, err := list(root, withKeys)
	if err != nil {
		return nil, err
	}
	unlock, err := lockAll(ctx, root, names)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Files may have come and gone before the locks were ours.
	names, err = list(root, withKeys)
	if err != nil {
		return nil, err
	}
	err = durable.WriteStream(file, func(out io.Writer) (err error) {
		stores, err = writeArchive(ctx, out, root, names)
		return err
	})
	return stores, err
}

func list(root string, withKeys bool) (names []string, err error) {
	places := []string{agentsFolder, sharedNotes, notesFolder, configFile}
	if withKeys {
		places = append(places, keysFolder)
	}
	for _, place := range places {
		found, walkErr := walk(root, place)
		names = append(names, found...)
		err = errors.Join(err, walkErr)
	}
	return names, err
}

func writeArchive(ctx context.Context, out io.Writer, root string, names []string) (stores []Store, err error) {
	packed, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // The level is valid, and writers wait meanwhile.
	archive := tar.NewWriter(packed)
	about, _ := json.Marshal(header{Version: formatVersion, Created: time.Now().Truncate(time.Second)}) // It always encodes.
	if err := addFile(archive, headerName, about, time.Now()); err != nil {
		return nil, err
	}
	stores = []Store{}
	for _, name := range names {
		path := filepath.Join(root, name)
		content, err := durable.Read(path)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			continue // It has no lock, and was removed just now.
		}
		if err := addFile(archive, name, content, info.ModTime()); err != nil {
			return nil, err
		}
		stores = count(stores, name, int64(len(content)))
	}
	return stores, errors.Join(archive.Close(), packed.Close())
}

func addFile(archive *tar.Writer, name string, content []byte, changed time.Time) error {
	about := &tar.Header{Name: name, Size: int64(len(content)), Mode: 0o600, ModTime: changed, Format: tar.FormatPAX}
	if err := archive.WriteHeader(about); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}
