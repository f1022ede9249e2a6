package backup

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxHeaderBytes = 64 << 10
	maxFileBytes   = 256 << 20
	maxBytes       = 2 << 30
	maxFiles       = 500_000
)

type entry struct {
	name    string
	content []byte
	changed time.Time
}

// Archive is a backup that has been read to its end, and found whole.
type Archive struct {
	Created time.Time
	entries []entry
}

// Open reads and checks a backup.
func Open(file string) (*Archive, error) {
	in, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = in.Close() }()
	a := &Archive{}
	err = a.read(in)
	if sdk.HasCode(err, sdk.Storage) {
		return nil, err
	}
	if err != nil {
		return nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s is not a whole backup of Ganglion's: %v", "%s 不是一份完整的 Ganglion 备份：%v", file, err),
			lang.T("Nothing was changed. Give a file that `ganglion backup` made.", "未做任何改动。请给出由 `ganglion backup` 生成的文件。"))
	}
	return a, nil
}

func isBackup(file string) bool {
	in, err := os.Open(file)
	if err != nil {
		return false
	}
	defer func() { _ = in.Close() }()
	_, _, err = (&Archive{}).readHeader(in)
	return err == nil
}

func (a *Archive) readHeader(in io.Reader) (unpacked io.Reader, archive *tar.Reader, err error) {
	unpacked, err = gzip.NewReader(in)
	if err != nil {
		return nil, nil, err
	}
	archive = tar.NewReader(unpacked)
	errNoHeader := errors.New("it does not start with " + headerName)
	first, err := archive.Next()
	if err != nil || first.Name != headerName {
		return nil, nil, errNoHeader
	}
	var about header
	if err := json.NewDecoder(io.LimitReader(archive, maxHeaderBytes)).Decode(&about); err != nil {
		return nil, nil, errNoHeader
	}
	if about.Version > formatVersion {
		return nil, nil, sdk.Fail(sdk.Storage,
			lang.T("this backup was made by a newer Ganglion", "这份备份由更新版本的 Ganglion 生成"),
			lang.T("Upgrade Ganglion.", "请升级 Ganglion。"))
	}
	a.Created = about.Created
	return unpacked, archive, nil
}

func (a *Archive) read(in io.Reader) error {
	unpacked, archive, err := a.readHeader(in)
	if err != nil {
		return err
	}
	var total int64
	for {
		next, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, io.LimitReader(unpacked, maxFileBytes)) // The checksum is at the very end.
			return err
		}
		if err != nil {
			return err
		}
		total += next.Size
		if _, store := storeOf(next.Name); store == "" || next.Typeflag != tar.TypeReg {
			return fmt.Errorf("%q is no file of a store", next.Name)
		}
		if next.Size > maxFileBytes || total > maxBytes || len(a.entries) == maxFiles {
			return fmt.Errorf("it passes the limit of %d MB a file, %d GB in all, or %d files", maxFileBytes>>20, maxBytes>>30, maxFiles)
		}
		content, err := io.ReadAll(archive)
		if err != nil {
			return err
		}
		a.entries = append(a.entries, entry{name: next.Name, content: content, changed: next.ModTime})
	}
}
