package execute

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// lookCharacters of a look's output are kept, from its start, where a table's header is.
const lookCharacters = 4000

// start keeps the first bytes that are written to it.
type start struct{ bytes []byte }

func (s *start) Write(p []byte) (int, error) {
	s.bytes = append(s.bytes, p[:min(len(p), max(0, 4*lookCharacters-len(s.bytes)))]...)
	return len(p), nil
}

// Look runs blocks that only show something, leaves no file of its own, and gives what they printed.
func (e *Executor) Look(ctx context.Context, caller sdk.Caller, task board.Snapshot, script []reply.Block) (string, error) {
	var stdout start
	failure := ""
	for _, block := range script {
		p, err := e.save(task.Dir, "task_"+task.ID+"_look", block)
		if err != nil {
			return "", err
		}
		receipt, runErr := e.run(ctx, run.Command{Args: append(p.interpreter, p.file), Dir: task.Dir, Stdout: &stdout}, task.Secrets())
		_ = os.Remove(filepath.Join(task.Dir, p.file)) // The script may have done that itself.
		if runErr != nil {
			return "", runErr
		}
		if !receipt.Passed() {
			failure = "\n" + e.failureOf(lang.T("Then it", "随后脚本"), receipt).In(caller.Lang) + ": " + run.Last(receipt.Output, 600)
			break
		}
	}
	printed := redact.Echoes(run.Uncoloured(run.Decode(string(stdout.bytes), e.OutputEncoding)), task.Secrets())
	return lang.Clip(strings.TrimSpace(printed), lookCharacters) + failure, nil
}

// describePython imports nothing from the work folder, since nobody has approved that.
const describePython = `import sys
sys.path[:] = [folder for folder in sys.path if folder]
from importlib.util import find_spec
common = "numpy pandas polars scipy sklearn statsmodels matplotlib seaborn plotly openpyxl xlrd pyarrow duckdb sqlalchemy requests bs4 lxml yaml PIL docx pypdf jieba torch"
found = [name for name in common.split() if find_spec(name)]
print("Python %d.%d. Of the common libraries it has: %s." % (*sys.version_info[:2], ", ".join(found) or "none, so use the standard library"))`

// DescribePython says which Python the scripts in a folder get, and which libraries. It gives "" if it cannot tell.
func (e *Executor) DescribePython(ctx context.Context, dir string) string {
	python, err := e.FindPython(dir)
	if err != nil {
		return ""
	}
	receipt, err := e.run(ctx, run.Command{Args: []string{python, "-c", describePython}, Dir: dir}, nil)
	if err != nil || !receipt.Passed() {
		return ""
	}
	return run.LastLine(receipt.Output)
}
