package search

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const sliceBytes = 128 << 10

// Slices lists a file that grows by lines as several, so that an append costs
// the index only the last. A missing file has none.
func Slices(root, name string) ([]File, error) {
	handle, err := os.Open(filepath.Join(root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	info, err := handle.Stat()
	if err != nil {
		return nil, err
	}
	var files []File
	reader := bufio.NewReader(nil)
	for start := int64(0); start < info.Size(); {
		end := min(start+sliceBytes, info.Size())
		reader.Reset(io.NewSectionReader(handle, end, info.Size()-end))
		for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
			var rest []byte
			rest, err = reader.ReadSlice('\n')
			end += int64(len(rest))
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		files = append(files, File{
			Name:     fmt.Sprintf("%s#%06d", name, len(files)),
			Size:     end - start,
			Modified: info.ModTime().UnixNano(),
			Of:       name,
			Start:    start,
		})
		start = end
	}
	return files, nil
}
