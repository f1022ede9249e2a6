// Package setup puts Ganglion into OpenClaw, finds what is wrong with how it stands there, and takes it out again.
package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"ganglion/internal/adapter/openclaw"
	"ganglion/kit/durable"
)

// ReleaseFile stands at the top of a packed plugin.
const ReleaseFile = "release.json"

// Release identifies a packed plugin.
type Release struct {
	Version  string            `json:"version"`
	Files    map[string]string `json:"files"`    // The SHA-256 of all but the binaries, by path.
	Binaries map[string]string `json:"binaries"` // The SHA-256 of each, unpacked, by Platform.
}

// Platform is a system and a processor under Node's names, by which the entry looks.
func Platform(goos, goarch string) string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(goos + "-" + goarch)
}

// releaseIn gives the zero Release for a folder that holds none.
func releaseIn(folder string) (release Release) {
	if content, _ := durable.Read(filepath.Join(folder, ReleaseFile)); folder != "" {
		_ = json.Unmarshal(content, &release) // A damaged install is replaced.
	}
	return release
}

// Checksum is SHA-256 in hexadecimal.
func Checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// damageIn names the first file of a release that is not as it was packed.
func damageIn(folder string) string {
	files := releaseIn(folder).Files
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, name)
		if content, _ := durable.Read(path); Checksum(content) != files[name] { // What cannot be read differs.
			return path
		}
	}
	return ""
}

// replaces reports whether installing r would change anything, short of going back a version.
func (r Release) replaces(installed Release) bool {
	ours, err := semver.NewVersion(r.Version)
	theirs, theirErr := semver.NewVersion(installed.Version)
	if err != nil || theirErr != nil {
		return err == nil
	}
	isSame := r.Version == installed.Version && maps.Equal(r.Files, installed.Files) && maps.Equal(r.Binaries, installed.Binaries)
	return !isSame && !ours.LessThan(theirs)
}

// install hands OpenClaw a copy without the other platforms' binaries, since it copies a plugin's folder on each load.
func install(ctx context.Context, folder string) error {
	scratch, err := os.MkdirTemp("", "ganglion-setup-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	stage := filepath.Join(scratch, "ganglion")
	if err := os.CopyFS(stage, os.DirFS(folder)); err != nil {
		return err
	}
	for platform := range releaseIn(folder).Binaries {
		if platform == Platform(runtime.GOOS, runtime.GOARCH) {
			continue
		}
		if err := os.Remove(filepath.Join(stage, "bin", platform+".br")); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	_, err = openclaw.Run(ctx, "", "plugins", "install", stage, "--force", "--accept-capabilities")
	return err
}
