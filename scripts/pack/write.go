package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"time"
)

const (
	archiveName = "ganglion-plugin.tgz"
	skillFolder = "skill/ganglion/"
)

// packedAt is the time that npm gives every file in a package.
var packedAt = time.Date(1985, time.October, 26, 8, 15, 0, 0, time.UTC)

func archive(plugin folder) ([]byte, error) {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	tarred := tar.NewWriter(zipped)
	for _, path := range plugin.paths() {
		err := tarred.WriteHeader(&tar.Header{Name: "package/" + path, Mode: 0o644, Size: int64(len(plugin[path])), ModTime: packedAt})
		if err == nil {
			_, err = tarred.Write(plugin[path])
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(tarred.Close(), zipped.Close())
	return packed.Bytes(), err
}

func write(out string, plugin, skill folder) (err error) {
	dist := folder{}
	if dist[archiveName], err = archive(plugin); err != nil {
		return err
	}
	dist.add(skillFolder, skill)
	dist["SHA256SUMS"] = dist.checksums()
	// An earlier run's binaries for other platforms must not stay.
	if err := os.RemoveAll(filepath.Join(out, skillFolder)); err != nil {
		return err
	}
	for path, content := range dist {
		file := filepath.Join(out, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
