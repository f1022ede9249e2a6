package markdown

import (
	"bytes"
	"cmp"
	"path"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The folders of the tiers.
const (
	HotDir  = "longterm"
	WarmDir = "daily"
	ColdDir = "archive"
)

const (
	versionPrefix = "<!-- ganglion-memory "
	versionLine   = versionPrefix + "1 -->"
)

// HotFile is the name of a category's file in the hot tier.
func HotFile(category api.Category) string {
	return HotDir + "/" + string(cmp.Or(category, api.Facts)) + ".md"
}

// DayFile is the name of a day's nth file, counting from 1.
func DayFile(dir, day string, n int) string {
	if n == 1 {
		return dir + "/" + day + ".md"
	}
	return dir + "/" + day + "." + strconv.Itoa(n) + ".md"
}

// TierOf is the tier that a file's name puts it in.
func TierOf(name string) api.Tier {
	switch dir, _, _ := strings.Cut(name, "/"); dir {
	case HotDir:
		return api.Hot
	case ColdDir:
		return api.Cold
	}
	return api.Warm
}

// Header is what a new file starts with.
func Header(name string) []byte {
	title, _, _ := strings.Cut(path.Base(name), ".")
	return []byte("# " + title + "\n" + versionLine + "\n\n")
}

// Flaw is why a line or a file cannot be read.
type Flaw struct {
	File  string
	Line  int
	Cause lang.Text
	// Mend is what to do about it, where Cause does not say.
	Mend lang.Text
	// Torn is the piece of the file, if it is text that could be looked through.
	Torn *search.Ref
}

var mendTorn = lang.T("Open the file at that line. Replace it with a dash and the memory's words alone, and it is a memory again; or delete it.",
	"请打开文件找到该行，改成只有一个短横线和记忆的文字，它就会重新成为记忆；也可以删除该行。")

// DecodeFile reads every piece. Of each Ref it sets only File, Offset and Size.
func DecodeFile(file search.File, content []byte, zone *time.Location) (entries []stored.Entry, flaws []Flaw) {
	if version := versionOf(content); version != versionLine {
		cause := lang.T("written by a newer Ganglion (%s); upgrade to read it", "由更新版本的 Ganglion 写入（%s），请升级后再读取", version)
		return nil, []Flaw{{File: file.Name, Cause: cause}}
	}
	for _, p := range pieces(content) {
		ref := search.Ref{File: file, Offset: p.start, Size: p.end - p.start}
		record, ok, cause := Decode(content[p.start:p.end], file, zone)
		switch {
		case ok:
			entries = append(entries, stored.Entry{Record: record, Tier: TierOf(file.Name), Ref: ref})
		case !IsText(content[p.start:p.end]):
			flaws = append(flaws, Flaw{File: file.Name, Line: p.line, Cause: cause})
		case cause.English != "":
			flaws = append(flaws, Flaw{File: file.Name, Line: p.line, Cause: cause, Mend: mendTorn, Torn: &ref})
		}
	}
	return entries, flaws
}

// CheckVersion refuses a file of a newer format, which must not be added to.
func CheckVersion(path string, content []byte) error {
	version := versionOf(content)
	if version == versionLine {
		return nil
	}
	return sdk.Fail(sdk.Storage,
		lang.T("%s was written by a newer Ganglion (%s)", "%s 由更新版本的 Ganglion 写入（%s）", path, version),
		lang.T("Upgrade Ganglion.", "请升级 Ganglion。"))
}

// versionOf is the file's version line. A file that a person made has none, and reads as the current version.
func versionOf(content []byte) string {
	for line := range bytes.Lines(content[:min(len(content), 1024)]) {
		version, _, closed := bytes.Cut(bytes.TrimSpace(line), []byte(commentClose))
		if closed && bytes.HasPrefix(bytes.TrimSpace(line), []byte(versionPrefix)) {
			return string(version) + commentClose
		}
	}
	return versionLine
}

// WithItsLine widens a piece to its whole line, unless a formatter has put another on that line.
func WithItsLine(content []byte, start, end int) (int, int) {
	lineStart := bytes.LastIndexByte(content[:start], '\n') + 1
	rest, _, hasEnd := bytes.Cut(content[end:], []byte("\n"))
	lead := bytes.TrimPrefix(content[lineStart:start], []byte(byteOrderMark))
	if len(bytes.TrimSpace(lead))+len(bytes.TrimSpace(rest)) > 0 {
		return start, end
	}
	if hasEnd {
		end++
	}
	return start - len(lead), end + len(rest)
}
