package upkeep

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	memoryFile         = "MEMORY.md"
	maxMemoryFileLines = 100
	// injectedFileLimit is where OpenClaw cuts MEMORY.md by default, in UTF-16 units, without telling anyone.
	injectedFileLimit = 20_000
)

func characters(text []byte) int { return len(utf16.Encode([]rune(string(text)))) }

func lineCount(text []byte) int { return len(slices.Collect(bytes.Lines(text))) }

// measured gives size for a file with other content.
func measured(size api.Overflowed, content []byte) api.Overflowed {
	size.Lines = lineCount(content)
	size.Characters = characters(content)
	size.Over = size.Lines > size.MaxLines || size.Characters > size.MaxCharacters
	return size
}

// measureMemoryFile gives the size of OpenClaw's MEMORY.md, and its bytes.
func (k *Keeper) measureMemoryFile(workspaceDir string) (api.Overflowed, []byte, error) {
	openclaw, _ := config.LoadFrom(k.OpenClaw) // Doctor names a config that cannot be read.
	size := api.Overflowed{
		File:          filepath.Join(workspaceDir, memoryFile),
		MaxLines:      maxMemoryFileLines,
		MaxCharacters: cmp.Or(openclaw.Agents.Defaults.BootstrapMaxChars, injectedFileLimit),
	}
	if workspaceDir == "" {
		return size, nil, nil
	}
	if search.Stat(size.File).Size > search.MaxFileBytes {
		return size, nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s is larger than %d MB", "%s 超过了 %d MB", size.File, search.MaxFileBytes>>20),
			lang.T("Split it by hand.", "请手动拆分。"))
	}
	content, err := durable.Read(size.File)
	if !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0 {
		return size, nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s is not UTF-8 text", "%s 不是 UTF-8 文本", size.File),
			lang.T("Save it as UTF-8.", "请把它另存为 UTF-8。"))
	}
	return measured(size, content), content, err
}

// Overflow implements api.Overflow.
func (k *Keeper) Overflow(ctx context.Context, caller sdk.Caller, in api.OverflowInput) (api.Overflowed, error) {
	return access.Write(ctx, k.Store, caller, func(view *access.View) (api.Overflowed, error) {
		size, content, err := k.measureMemoryFile(caller.Workspace)
		if err != nil || !in.Move || !size.Over {
			return size, err
		}
		if caller.Author() == sdk.Model {
			return size, sdk.Fail(sdk.Denied,
				lang.T("only the owner's own word changes MEMORY.md", "只有主人亲口同意才能改动 MEMORY.md"),
				lang.T("Ask them to run this in a terminal.", "请让主人在终端中运行。"))
		}
		return moveOverflow(ctx, view, size, content)
	})
}

// moveOverflow archives the passages past the limits before it shortens the file, so a crash between the two loses nothing.
func moveOverflow(ctx context.Context, view *access.View, size api.Overflowed, content []byte) (api.Overflowed, error) {
	now := view.Tx.Now()
	cut := cutOf(size, content)
	batch := view.Tx.Begin()
	for _, record := range recordsFrom(content, cut, now) {
		same, err := view.Tx.ByText(record.Home, record.Text)
		if err != nil {
			return size, err
		}
		if len(same) == 0 && !view.Tx.Forgotten.HasText(record.Home, record.Text) {
			batch.Add(record, api.Cold)
			size.Moved++
		}
	}
	batch.Log(stored.Record{Home: sdk.OwnerKey}, view.EventFrom(history.Import, memoryFile))
	size.Backup = size.File + "." + now.Format("20060102-150405") + ".bak"
	if err := durable.Write(size.Backup, content); err != nil {
		return size, err
	}
	if err := batch.Commit(ctx); err != nil {
		return size, err
	}
	size = measured(size, content[:cut])
	size.Over = false
	return size, shorten(size.File, content, cut)
}

// cutOf gives where the line starts of the first passage that ends past the limits.
func cutOf(size api.Overflowed, content []byte) int {
	cut := len(bytes.TrimRight(content, " \t\r\n"))
	found := false
	markdown.Passages(content, func(offset, length int, _ string) {
		if !found && measured(size, content[:offset+length]).Over {
			cut = bytes.LastIndexByte(content[:offset], '\n') + 1
			found = true
		}
	})
	return cut
}

// recordsFrom gives the passages from an offset on. A model wrote the file, so they can be searched for, and are not attached to turns.
func recordsFrom(content []byte, from int, now time.Time) (records []stored.Record) {
	withoutCommas := strings.NewReplacer(",", " ", "，", " ", "、", " ")
	markdown.Passages(content, func(offset, length int, heading string) {
		if offset < from {
			return
		}
		record, err := stored.Tidied(stored.Record{
			ID:          stored.NewID(),
			Text:        markdown.PassageText(content[offset:][:length]),
			Time:        now,
			Type:        api.Semantic,
			Origin:      stored.OriginImport,
			Home:        sdk.OwnerKey,
			Tags:        []string{memoryFile, lang.Clip(withoutCommas.Replace(heading), stored.MaxTagLength)},
			Unconfirmed: true,
		})
		if err == nil {
			records = append(records, record)
		}
	})
	return records
}

func shorten(file string, was []byte, length int) error {
	target, err := filepath.EvalSymlinks(file)
	if err != nil {
		return err
	}
	present, err := durable.Read(target)
	if err != nil {
		return err
	}
	if !bytes.Equal(present, was) {
		return sdk.Fail(sdk.Failed,
			lang.T("%s changed meanwhile, and is left as it is", "%s 在此期间被改动了，因此保持原样", file),
			lang.T("Try again.", "请重试。"))
	}
	return os.Truncate(target, int64(length))
}
