package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"ganglion/internal/adapter/openclaw/setup"
	"ganglion/sdk"
)

// ClawHub's limits.
const (
	maxFileBytes  = 10 << 20
	maxTotalBytes = 50 << 20
)

// folder is files by their slash-separated paths.
type folder map[string][]byte

var (
	pluginSources = []string{
		"index.js", "entry/*.js", "entry/*.json", "skills/*/*", "package.json", "openclaw.plugin.json", "README.md",
		"README.zh-CN.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md", "LICENSE", "THIRD_PARTY_NOTICES",
	}
	skillSources = []string{"SKILL.md", "ganglion.mjs"}
)

func (f folder) paths() []string { return slices.Sorted(maps.Keys(f)) }

// checksums is in the form that `sha256sum -c` reads.
func (f folder) checksums() []byte {
	var lines []byte
	for _, path := range f.paths() {
		lines = fmt.Appendf(lines, "%s  %s\n", setup.Checksum(f[path]), path)
	}
	return lines
}

func (f folder) add(prefix string, other folder) {
	for path, content := range other {
		f[prefix+path] = content
	}
}

func (f folder) checkLimits() error {
	total := 0
	for _, path := range f.paths() {
		total += len(f[path])
		if len(f[path]) > maxFileBytes {
			return fmt.Errorf("%s has %d bytes, and ClawHub takes %d MB a file", path, len(f[path]), maxFileBytes>>20)
		}
	}
	if total > maxTotalBytes {
		return fmt.Errorf("the files have %d bytes, and ClawHub takes %d MB in all", total, maxTotalBytes>>20)
	}
	return nil
}

func collect(source fs.FS, patterns []string) (folder, error) {
	files := folder{}
	for _, pattern := range patterns {
		paths, err := fs.Glob(source, pattern)
		if len(paths) == 0 {
			return nil, errors.Join(err, fmt.Errorf("nothing matches %s", pattern))
		}
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".test.js") }) {
			if files[path], err = fs.ReadFile(source, path); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// assemble puts the plugin in a subfolder of the skill, since ClawHub refuses a skill with a plugin's manifest at its top.
func assemble(source fs.FS, binaries []binary) (plugin, skill folder, err error) {
	if plugin, err = collect(source, pluginSources); err != nil {
		return nil, nil, err
	}
	release := setup.Release{Version: sdk.Version, Files: map[string]string{}, Binaries: map[string]string{}}
	for path, content := range plugin {
		release.Files[path] = setup.Checksum(content)
	}
	for _, built := range binaries {
		plugin["bin/"+built.platform+".br"] = built.packed
		release.Binaries[built.platform] = built.sha256
	}
	if plugin[setup.ReleaseFile], err = json.MarshalIndent(release, "", "  "); err != nil {
		return nil, nil, err
	}
	if skill, err = collect(source, skillSources); err != nil {
		return nil, nil, err
	}
	skill.add("plugin/", plugin)
	return plugin, skill, nil
}
