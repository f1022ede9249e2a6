// Package config finds OpenClaw's state folder and reads its config file the way OpenClaw does.
//
// It resolves JSON5, includes and variables, and can work out what a change would give. It never writes the file.
// A plugin gets its own section from the host, already checked, and needs this package only for OpenClaw's other settings.
package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Paths are the places that the environment selects.
type Paths struct {
	Root string // OpenClaw's state folder.
	File string // openclaw.json, which need not exist.
}

// Own is a path in Ganglion's folder.
func (p Paths) Own(parts ...string) string {
	return filepath.Join(p.Root, "ganglion", filepath.Join(parts...))
}

// Locate applies OpenClaw's rules to the environment.
func Locate() (Paths, error) {
	root := setting("OPENCLAW_STATE_DIR")
	if root == "" {
		root = "~/.openclaw"
		if profile := setting("OPENCLAW_PROFILE"); profile != "" && !strings.EqualFold(profile, "default") {
			root += "-" + profile
		}
	}
	root, err := Expand(root)
	if err != nil {
		return Paths{}, err
	}
	file, err := Expand(cmp.Or(setting("OPENCLAW_CONFIG_PATH"), filepath.Join(root, "openclaw.json")))
	return Paths{root, file}, err
}

// Expand makes a path absolute, reading a leading ~ as OpenClaw's home.
func Expand(path string) (string, error) {
	rest, ok := cutTilde(path)
	if !ok {
		return filepath.Abs(path)
	}
	home := cmp.Or(setting("OPENCLAW_HOME"), "~")
	if below, ok := cutTilde(home); ok {
		system := cmp.Or(setting("HOME"), setting("USERPROFILE"))
		if system == "" {
			return "", fmt.Errorf("cannot expand %s: neither HOME nor OPENCLAW_STATE_DIR is set", path)
		}
		home = filepath.Join(system, below)
	}
	return filepath.Abs(filepath.Join(home, rest))
}

// Resolve is Expand for a path that may be relative to dir. With no dir, it is relative to the home folder.
func Resolve(dir, path string) (string, error) {
	if _, ok := cutTilde(path); !ok && !filepath.IsAbs(path) {
		path = cmp.Or(dir, "~") + string(filepath.Separator) + path
	}
	return Expand(path)
}

func cutTilde(path string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(path, "~")
	return rest, ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

func setting(name string) string {
	value := strings.TrimSpace(os.Getenv(name))
	if value == "undefined" || value == "null" {
		return ""
	}
	return value
}
