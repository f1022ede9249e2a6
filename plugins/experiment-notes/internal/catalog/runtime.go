package catalog

import (
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A runtime that gives no exit codes leaves a mark for doctor, which is another process.
const (
	markEvery = time.Hour
	markLasts = 7 * 24 * time.Hour
)

func markOf(notes *store.Store) (file string, age time.Duration) {
	file = filepath.Join(notes.OwnDir(), "no-exit-code")
	info, err := os.Stat(file)
	if err != nil {
		return file, markLasts
	}
	return file, time.Since(info.ModTime())
}

// NoteNoExitCode records that a command has come with none.
func NoteNoExitCode(notes *store.Store) {
	if file, age := markOf(notes); age > markEvery {
		slog.Debug("a runtime gives no exit codes", "error", durable.WriteCache(file, nil))
	}
}

// CheckRuntime says what is lost without them.
func CheckRuntime(notes *store.Store, language lang.Code, found *sdk.Findings) {
	if _, age := markOf(notes); age < markLasts {
		found.Add(language, "notes_runtime", sdk.Warning,
			lang.T("The agent's runtime, such as Codex, reports commands with no exit code. Failures are read from their output, "+
				"so quiet ones are missed. It may also hide who asked, and then nothing is noted; and it shows the model no hint",
				"智能体的运行时（如 Codex）报告命令时不带退出码。失败只能从输出判断，没有报错信息的会被漏掉；"+
					"它也可能不告知是谁发起的，那样就不会记录；提示也无法展示给模型"),
			lang.T(`To have all of that, set agentRuntime.id to "openclaw" for the model.`, `如需完整功能，请把该模型的 agentRuntime.id 设为 "openclaw"。`))
	}
}
