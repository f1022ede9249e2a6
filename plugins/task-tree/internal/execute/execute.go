// Package execute runs scripts and checks in a task's folder, and writes their receipts into an attempt.
package execute

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/run/sandbox"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/reply"
	"ganglion/plugins/task-tree/internal/secret"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// ReceiptCharacters is how much of a command's output its receipt keeps.
const ReceiptCharacters = 2000

// An Executor runs commands within the user's limits. A command that fails is recorded in the attempt; an error means that it could not run.
type Executor struct {
	Host   sdk.Host
	Runner run.Runner
	// Wrapper is what Runner puts commands inside, if anything.
	Wrapper sandbox.Wrapper
	// Python is the interpreter that the user has chosen, or "".
	Python         string
	PassEnv        []string
	TimeoutSeconds int
	OutputEncoding string
}

// Probe finds what would make every script in a folder fail.
func (e *Executor) Probe(ctx context.Context, dir string) error {
	python, err := e.FindPython(dir)
	if err != nil || len(e.Wrapper) == 0 {
		return err
	}
	receipt, err := e.run(ctx, run.Command{Args: []string{python, "-c", ""}, Dir: dir}, nil)
	if err != nil || receipt.Passed() {
		return err
	}
	return sdk.Fail(sdk.Unavailable,
		lang.T("Python does not run inside the wrapper: %s", "Python 无法在 wrapper 中运行：%s", receipt.Output),
		lang.T("Check task-tree.wrapper. Nothing is run without it.", "请检查 task-tree.wrapper。不会绕过它运行任何内容。"))
}

// Script runs the blocks in turn, until one fails. It leaves each in the work folder, where the user finds the one that worked.
func (e *Executor) Script(ctx context.Context, caller sdk.Caller, task board.Snapshot, script []reply.Block, attempt *api.Attempt) error {
	for _, block := range script {
		p, err := e.save(task.Dir, "task_"+task.ID, block)
		if err != nil {
			return err
		}
		attempt.File = filepath.Join(task.Dir, p.file)
		receipt, err := e.run(ctx, run.Command{Args: append(p.interpreter, p.file), Dir: task.Dir}, task.Secrets())
		attempt.Receipt = &receipt
		attempt.Fail(e.failureOf(lang.T("the script", "脚本"), receipt), caller.Lang)
		if err != nil || attempt.Failure != "" {
			return err
		}
	}
	return nil
}

// program is a block as a file in the work folder.
type program struct {
	interpreter []string
	file        string
	code        string
}

func (e *Executor) save(dir, name string, block reply.Block) (program, error) {
	p, err := e.programFor(dir, name, block)
	if err != nil {
		return p, err
	}
	// Writing the file would make a missing folder.
	if _, err := os.Stat(dir); err != nil {
		return p, err
	}
	return p, durable.WriteCache(filepath.Join(dir, p.file), []byte(p.code+"\n"))
}

func (e *Executor) programFor(dir, name string, block reply.Block) (program, error) {
	if block.Language == reply.Python {
		python, err := e.FindPython(dir)
		return program{interpreter: []string{python}, file: name + ".py", code: block.Code}, err
	}
	if bash := findProgram("bash"); bash != "" {
		return program{interpreter: []string{bash, "-e"}, file: name + ".sh", code: block.Code}, nil
	}
	if runtime.GOOS == "windows" {
		code := strings.ReplaceAll(block.Code, "\n", "\r\n")
		return program{interpreter: []string{"cmd.exe", "/d", "/c"}, file: name + ".cmd", code: code}, nil
	}
	return program{interpreter: []string{"sh", "-e"}, file: name + ".sh", code: block.Code}, nil
}

// Check runs a task's check, and gives what its tests and linters said.
func (e *Executor) Check(ctx context.Context, caller sdk.Caller, task board.Snapshot, attempt *api.Attempt) (report.Report, error) {
	if err := e.allowCheck(ctx, caller, task); err != nil {
		return report.Report{}, err
	}
	command := e.withinLimits(run.Command{Shell: task.Check, Dir: task.Dir}, task.Secrets())
	result, err := check.OnDisk(task.Dir).Follow(task.Check).Run(ctx, e.Runner, command)
	receipt := run.ForStorage(result.Receipt, ReceiptCharacters, task.Secrets()...)
	name := lang.T("the check `%s`", "检查命令 `%s` ", lang.Clip(receipt.Command, 200))
	attempt.Check = &receipt
	attempt.Fail(e.failureOf(name, receipt), caller.Lang)
	return result.Report, notStarted(ctx, command, err)
}

// allowCheck guards a check that was written into tasks.txt.
// The model's file tools can edit that, and must not get a command run that its exec could not.
func (e *Executor) allowCheck(ctx context.Context, caller sdk.Caller, task board.Snapshot) error {
	if task.Trusted || caller.Via == sdk.ViaCLI || caller.Via == sdk.ViaMCP {
		return nil
	}
	limit, err := sdk.ExecLimit.Call(ctx, e.Host, caller, sdk.None{})
	if err == nil && limit.Setting == "" {
		return nil
	}
	return sdk.Fail(sdk.Denied,
		lang.T("the check of %s was written into tasks.txt, and OpenClaw limits this agent's commands (%s)",
			"%s 的检查命令是直接写进 tasks.txt 的，而 OpenClaw 限制了这个智能体执行命令（%s）", task.ID, limit.Setting),
		lang.T("Set it in a terminal, with `ganglion task edit %s --check …`.",
			"请在终端中用 `ganglion task edit %s --check …` 设置它。", task.ID))
}

// run gives a receipt that is fit to store, with the secrets masked.
func (e *Executor) run(ctx context.Context, command run.Command, secrets secret.Values) (sdk.Receipt, error) {
	receipt, err := e.Runner.Run(ctx, e.withinLimits(command, secrets))
	return run.ForStorage(receipt, ReceiptCharacters, secrets...), notStarted(ctx, command, err)
}

func (e *Executor) withinLimits(command run.Command, secrets secret.Values) run.Command {
	command.Timeout = time.Duration(e.TimeoutSeconds) * time.Second
	command.Encoding = e.OutputEncoding
	command.Env = slices.Concat(e.environ(), secrets.Environ(), virtualEnvVariables(command.Dir))
	return command
}

// notStarted words a runner's error.
func notStarted(ctx context.Context, command run.Command, err error) error {
	if err == nil || ctx.Err() != nil {
		return err
	}
	shown := lang.Clip(redact.Secrets(command.Line()), 60)
	return sdk.Fail(sdk.Unavailable,
		lang.T("`%s` cannot be started in %s: %v", "无法在 %[2]s 中启动 `%[1]s`：%[3]v", shown, command.Dir, err),
		lang.T("Check the folder, and task-tree.wrapper and task-tree.python in the config.",
			"请检查该目录，以及配置中的 task-tree.wrapper 和 task-tree.python。"))
}

// environ passes on no variable of ours that could hold a key.
func (e *Executor) environ() []string {
	passed := append([]string{"PYTHONPATH", "CONDA_PREFIX"}, e.PassEnv...)
	return append(run.BasicEnviron(passed...),
		"PYTHONUNBUFFERED=1",
		"PYTHONDONTWRITEBYTECODE=1",
		"PYTHONUTF8=1",
		"PYTHONIOENCODING="+e.OutputEncoding,
		"MPLBACKEND=Agg",
	)
}

// failureOf gives no text for a command that passed.
func (e *Executor) failureOf(name lang.Text, receipt sdk.Receipt) lang.Text {
	switch {
	case receipt.TimedOut:
		return name.Then(lang.T(" was killed after %d s", "运行 %d 秒后被终止", e.TimeoutSeconds))
	case !receipt.Passed():
		return name.Then(lang.T(" exited with %d", "的退出码为 %d", receipt.ExitCode))
	}
	return lang.Text{}
}
