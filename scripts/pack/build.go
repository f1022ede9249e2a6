package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/andybalholm/brotli"

	"ganglion/internal/adapter/openclaw/setup"
)

type platform struct{ system, processor string }

var platforms = []platform{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "amd64"}, {"darwin", "arm64"}, {"windows", "amd64"}}

// Brotli's qualities. 11 takes three minutes for each binary, and at 10 two are within 2 KB of ClawHub's limit.
const (
	releaseQuality = 11
	quickQuality   = 4
)

func (p platform) String() string { return setup.Platform(p.system, p.processor) }

type binary struct {
	platform string
	sha256   string // Of the unpacked file.
	packed   []byte
}

func buildAll(source string, targets []platform, quality int) ([]binary, error) {
	scratch, err := os.MkdirTemp("", "ganglion-pack-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binaries := make([]binary, len(targets))
	failures := make([]error, len(targets))
	var packers sync.WaitGroup
	for i, target := range targets {
		var program []byte
		program, failures[i] = build(source, filepath.Join(scratch, target.String()), target)
		if failures[i] != nil {
			break
		}
		packers.Go(func() { binaries[i], failures[i] = compress(target.String(), program, quality) })
	}
	packers.Wait()
	return binaries, errors.Join(failures...)
}

func build(source, file string, target platform) ([]byte, error) {
	fmt.Fprintln(os.Stderr, "Building for", target)
	command := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", file, "./cmd/ganglion")
	// The processor levels are pinned, so that a builder's own settings cannot narrow where it runs.
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOOS="+target.system, "GOARCH="+target.processor)
	command.Dir = source
	command.Stderr = os.Stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("build for %s: %w", target, err)
	}
	return os.ReadFile(file)
}

func compress(platform string, program []byte, quality int) (binary, error) {
	var packed bytes.Buffer
	writer := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: quality, LGWin: 24})
	_, err := writer.Write(program)
	err = errors.Join(err, writer.Close())
	return binary{platform, setup.Checksum(program), packed.Bytes()}, err
}
