package memory

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxMemoryFileLines = 100
	// injectedFileLimit is where OpenClaw cuts MEMORY.md by default, in UTF-16 units, without telling anyone.
	injectedFileLimit = 20_000
)

func characters(text []byte) int { return len(utf16.Encode([]rune(string(text)))) }

func lineCount(text []byte) int { return len(slices.Collect(bytes.Lines(text))) }

// measureMemoryFile gives the size of OpenClaw's MEMORY.md, and its bytes.
func (v *visit) measureMemoryFile() (size api.Overflowed, content []byte, err error) {
	openclaw, _ := config.LoadFrom(config.Paths{Root: v.env.Root, File: v.env.ConfigFile}) // Doctor names a config that cannot be read.
	size = api.Overflowed{File: filepath.Join(v.caller.Workspace, "MEMORY.md"), MaxLines: maxMemoryFileLines, MaxCharacters: cmp.Or(openclaw.Agents.Defaults.BootstrapMaxChars, injectedFileLimit)}
	if v.caller.Workspace == "" {
		return size, nil, nil
	}
	if search.Stat(size.File).Size > search.MaxFileBytes {
		return size, nil, sdk.Fail(sdk.InvalidInput, lang.T("%s is larger than %d MB", "%s 超过了 %d MB", size.File, search.MaxFileBytes>>20), lang.T("Split it by hand.", "请手动拆分。"))
	}
	content, err = durable.Read(size.File)
	if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return size, nil, sdk.Fail(sdk.InvalidInput, lang.T("%s is not UTF-8 text", "%s 不是 UTF-8 文本", size.File), lang.T("Save it as UTF-8.", "请把它另存为 UTF-8。"))
	}
	size.Lines, size.Characters = lineCount(content), characters(content)
	size.Over = size.Lines > size.MaxLines || size.Characters > size.MaxCharacters
	return size, content, err
}

// overflow archives the passages past the limits before it shortens the file, so a crash between the two loses nothing.
func (v *visit) overflow(in api.OverflowInput) (api.Overflowed, error) {
	size, content, err := v.measureMemoryFile()
	if err != nil || !in.Move || !size.Over {
		return size, err
	}
	if v.caller.FromModel() {
		return size, sdk.Fail(sdk.Denied, lang.T("only the owner's own word changes MEMORY.md", "只有主人亲口同意才能改动 MEMORY.md"), lang.T("Ask them to run this in a terminal.", "请让主人在终端中运行。"))
	}
	batch, cut := v.store.Begin(), -1
	store.Passages(content, func(offset, length int, _ string) {
		if kept := content[:offset+length]; cut < 0 && (lineCount(kept) > size.MaxLines || characters(kept) > size.MaxCharacters) {
			cut = bytes.LastIndexByte(content[:offset], '\n') + 1
		}
	})
	if cut < 0 {
		cut = len(bytes.TrimRight(content, " \t\r\n"))
	}
	store.Passages(content, func(offset, length int, heading string) {
		// A model wrote the file, so its lines can be searched for, and are not attached to turns.
		record := store.Record{ID: store.NewID(), Text: store.PassageText(content[offset:][:length]), Time: v.now, Type: api.Semantic, Origin: store.OriginImport, Home: sdk.OwnerKey, Unconfirmed: true,
			Tags: []string{"MEMORY.md", lang.Clip(strings.NewReplacer(",", " ", "，", " ", "、", " ").Replace(heading), maxTagLength)}}
		if offset < cut || tidy(&record) != nil {
			return
		}
		same, readErr := v.store.ByText(record.Home, record.Text)
		if err = errors.Join(err, readErr); len(same) == 0 && !v.store.Forgot(record.Home, record.Text) {
			batch.Add(record, api.Cold)
			size.Moved++
		}
	})
	batch.Log(store.Record{Home: sdk.OwnerKey}, v.event(store.ActionImport, "MEMORY.md"))
	size.Backup = size.File + "." + v.now.Format("20060102-150405") + ".bak"
	if err := errors.Join(err, durable.Write(size.Backup, content)); err != nil {
		return size, err
	}
	if err := v.commit(batch); err != nil {
		return size, err
	}
	size.Lines, size.Characters, size.Over = lineCount(content[:cut]), characters(content[:cut]), false
	return size, shorten(size.File, content, cut)
}

func shorten(file string, was []byte, length int) error {
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	if now, err := durable.Read(target); err != nil || !bytes.Equal(now, was) {
		return cmp.Or[error](err, sdk.Fail(sdk.Failed, lang.T("%s changed meanwhile, and is left as it is", "%s 在此期间被改动了，因此保持原样", file), lang.T("Try again.", "请重试。")))
	}
	return os.Truncate(target, int64(length))
}
