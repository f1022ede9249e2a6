// Command pack writes what users install: the plugin's archive and the ClawHub skill.
// The same source and Go version give the same bytes. Run it through scripts/package.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

func main() {
	hostOnly := flag.Bool("host", false, "build only this platform's binary")
	quick := flag.Bool("quick", false, "compress lightly, for an install that does not go through ClawHub")
	out := flag.String("out", "dist", "the folder to write to")
	source := flag.String("source", ".", "the repository's root")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	archive, err := pack(*source, *out, *hostOnly, *quick)
	if err != nil {
		fmt.Fprintln(os.Stderr, "package:", err)
		os.Exit(1)
	}
	fmt.Println(archive)
}

func pack(source, out string, hostOnly, quick bool) (archive string, err error) {
	targets := platforms
	if hostOnly {
		targets = []platform{{runtime.GOOS, runtime.GOARCH}}
	}
	quality := releaseQuality
	if quick {
		quality = quickQuality
	}
	binaries, err := buildAll(source, targets, quality)
	if err != nil {
		return "", err
	}
	plugin, skill, err := assemble(os.DirFS(source), binaries)
	if err == nil && !quick {
		err = skill.checkLimits()
	}
	if err != nil {
		return "", err
	}
	if out, err = filepath.Abs(out); err != nil {
		return "", err
	}
	return filepath.Join(out, archiveName), write(out, plugin, skill)
}
