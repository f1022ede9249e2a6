package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The files of a submission.
const (
	stdinFile   = "stdin"
	stdoutFile  = "stdout"
	stderrFile  = "stderr"
	startedFile = "started"
	resultFile  = "result" // The exit code and the nanoseconds.
)

const (
	tailBytes = 4 << 10
	killed    = 128 + 9
)

// scriptText runs on the node. `timeout` gives the command a process group, which is ended whole.
// CONT follows a suspension, which would be in the duration.
const scriptText = `#!/bin/sh
files=%s
test -f "$files/stdin" && cd %s || exit 1
test ! -e "$files/started" || exit 1
: >"$files/started" || exit 1
trap 'kill -s KILL -- -$child; exit 1' TERM CONT
start=$(date +%%s%%N)
timeout -s KILL %f %s <"$files/stdin" >"$files/stdout" 2>"$files/stderr" &
child=$!
wait $child
code=$?
end=$(date +%%s%%N)
kill -s KILL -- -$child
echo $code $((end - start)) >"$files/result.new" && mv "$files/result.new" "$files/result"
`

func (s submission) script(command run.Command) (string, error) {
	files, filesErr := filepath.Abs(s.dir)
	dir, dirErr := filepath.Abs(command.Dir)
	args := command.Args
	if len(args) == 0 {
		args = []string{"/bin/sh", "-c", command.Shell}
	}
	var quoted []string
	for _, arg := range args {
		quoted = append(quoted, quote(arg))
	}
	return fmt.Sprintf(scriptText, quote(files), quote(dir), command.Timeout.Seconds(), strings.Join(quoted, " ")), errors.Join(filesErr, dirErr)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// receipt reads what became of a job that ended in a state, which is "" once Slurm has forgotten it.
func (s submission) receipt(ctx context.Context, state string, command run.Command) (receipt sdk.Receipt, err error) {
	receipt = sdk.Receipt{Command: command.Line(), ExitCode: -1}
	switch {
	case state == "TIMEOUT":
		receipt.TimedOut = true
	case state == "OUT_OF_MEMORY":
		receipt.ExitCode = killed
	case state == "FAILED" && !s.has(startedFile):
		return receipt, notShared(s.dir, command.Dir)
	case state == "COMPLETED" || state == "" && s.has(resultFile):
		if receipt.ExitCode, receipt.Duration, err = s.result(ctx); err != nil {
			return receipt, err
		}
	default:
		return receipt, ErrLost
	}
	if command.Timeout > 0 && receipt.Duration >= command.Timeout {
		receipt.TimedOut = true
		receipt.ExitCode = -1
	}
	receipt.DurationMS = receipt.Duration.Milliseconds()
	stdout, stdoutErr := s.replay(stdoutFile, command.Stdout)
	stderr, stderrErr := s.replay(stderrFile, command.Stderr)
	// The order of the two is not known, so neither may crowd the other out.
	stderr = stderr[max(0, len(stderr)-max(tailBytes/2, tailBytes-len(stdout))):]
	stdout = stdout[max(0, len(stdout)+len(stderr)-tailBytes):]
	receipt.Output = run.Decode(string(stdout)+string(stderr), command.Encoding)
	return receipt, errors.Join(stdoutErr, stderrErr)
}

func (s submission) result(ctx context.Context) (exitCode int, duration time.Duration, err error) {
	for deadline := time.Now().Add(fileLag); !s.has(resultFile) && time.Now().Before(deadline); {
		if err := job.Sleep(ctx, filePoll); err != nil {
			return 0, 0, err
		}
	}
	content, err := os.ReadFile(s.file(resultFile))
	if err != nil {
		return 0, 0, notShared(s.dir, "")
	}
	_, err = fmt.Sscan(string(content), &exitCode, &duration)
	return exitCode, duration, err
}

// replay writes a stream to the command's writer, if it has one, and gives its end.
func (s submission) replay(name string, to io.Writer) ([]byte, error) {
	file, err := os.Open(s.file(name))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	tail := run.NewTail(tailBytes)
	var all io.Writer = tail
	if to != nil {
		all = io.MultiWriter(tail, to)
	}
	_, err = io.Copy(all, file)
	return tail.Bytes(), err
}

func notShared(files, dir string) error {
	folders := strings.TrimSuffix(files+", "+dir, ", ")
	return sdk.Fail(sdk.InvalidInput,
		lang.T("the Slurm node does not share these folders with this machine: %s", "Slurm 节点与本机没有共享这些目录：%s", folders),
		lang.T("Keep OpenClaw's state folder and the repository on a filesystem that every node mounts at the same path.",
			"请把 OpenClaw 的状态目录和仓库放在所有节点都以相同路径挂载的文件系统上。"))
}
