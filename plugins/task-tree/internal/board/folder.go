package board

import (
	"cmp"
	"os"

	"ganglion/kit/config"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// WorkFolder gives the absolute path of the folder that is named, or else of the one that the caller is in.
// It fails if that does not exist, and then still gives the path.
func WorkFolder(caller sdk.Caller, named string) (string, error) {
	dir, err := config.Resolve(callerDir(caller), cmp.Or(named, "."))
	if err != nil {
		return dir, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return dir, sdk.Fail(sdk.NotFound,
			lang.T("there is no folder %s", "找不到目录 %s", dir),
			lang.T("Name the work folder with --dir.", "请用 --dir 指定工作目录。"))
	}
	return dir, nil
}

func (b *Board) folderOf(task *tree.Task) string { return cmp.Or(task.Folder(), b.callerDir) }
