package durable

import (
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// ReadTyped reads a whole file that a person typed, with its line ends made line feeds. It refuses one that is too large, or no text.
func ReadTyped(path string, maxBytes int64) (string, error) {
	if err := checkSize(path, maxBytes); err != nil {
		return "", err
	}
	text, err := ReadText(path)
	if err == nil && (!utf8.Valid(text) || slices.Contains(text, 0)) {
		return "", sdk.Fail(sdk.InvalidInput,
			lang.T("%s is not UTF-8 text", "%s 不是 UTF-8 文本", path),
			lang.T("Save it as UTF-8.", "请把它另存为 UTF-8。"))
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(text), "\r\n", "\n"), "\r", "\n"), err
}

// checkSize leaves a missing file to the read that follows.
func checkSize(path string, maxBytes int64) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxBytes) {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("%s is not a file of at most %d KB", "%s 不是文件，或超过了 %d KB", path, maxBytes>>10),
			lang.T("Shorten it.", "请精简它。"))
	}
	return nil
}
