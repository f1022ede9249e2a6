package tasks

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/run/sandbox"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/reply"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const receiptCharacters = 2000

// job is a task as it stood when work on it began. Its check is this copy, whatever the file says later.
type job struct {
	api.Task
	trusted, vacuous bool
	depth, size      int      // Size counts the tasks under the same goal.
	lineage          []string // The titles from the goal down to its parent.
	before           []string // The ids of finished tasks under the same goal.
	checks           []check  // Of all that is unfinished under the same goal.
}

type check struct{ id, line, dir string }

func (b *board) jobFor(task *tree.Task) job {
	j := job{Task: b.viewAll(task), trusted: b.Facts[task.ID].Trusted == hashOf(task.Check), depth: task.Depth()}
	if dir, err := config.Resolve(cmp.Or(b.caller.Dir, b.caller.Workspace), j.Dir); err == nil {
		j.Dir = dir
	}
	for above := range task.Parent.Lineage() {
		j.lineage = slices.Insert(j.lineage, 0, above.Title)
	}
	for other := range tree.Walk(task.Root()) {
		if j.size++; other.Status == api.Finished {
			j.before = append(j.before, other.ID)
		} else if other.Check != "" {
			j.checks = append(j.checks, check{other.ID, other.Check, b.folder(other)})
		}
	}
	return j
}

// virtualEnv finds the project's, in the work folder or above it within the project.
func virtualEnv(dir string) string {
	home, _ := os.UserHomeDir()
	for ; dir != home && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{".venv", "venv", "env"} {
			if _, err := os.Stat(filepath.Join(dir, name, "pyvenv.cfg")); err == nil {
				return filepath.Join(dir, name)
			}
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
	}
	return os.Getenv("VIRTUAL_ENV")
}

// virtualEnvFolders is what a sandbox must show for the project's Python to run.
func virtualEnvFolders(dir string) []string {
	if venv := virtualEnv(dir); venv != "" {
		return []string{venv}
	}
	return nil
}

func programsOf(venv string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(venv, "Scripts")
	}
	return filepath.Join(venv, "bin")
}

func (c *call) python(dir string) (string, error) {
	names := []string{"python3", "python"}
	if venv := virtualEnv(dir); venv != "" {
		names = slices.Insert(names, 0, filepath.Join(programsOf(venv), "python"))
	}
	// A container has its own.
	if c.config.Python != "" || sandbox.Wrapper(c.config.Wrapper).IsContainer() {
		return cmp.Or(c.config.Python, "python3"), nil
	}
	for _, name := range names {
		if _, err := exec.LookPath(name); err == nil {
			return name, nil
		}
	}
	return "", sdk.Fail(sdk.Unavailable, lang.T("Python is not on the PATH, so tasks cannot run scripts", "PATH 中没有 Python，任务无法运行脚本"), lang.T("Install Python 3, or set task-tree.python.", "请安装 Python 3，或设置 task-tree.python。"))
}

// execute runs a script's program or a check. It passes on no variable of ours that could hold a key.
func (c *call) execute(j job, command run.Command) (sdk.Receipt, error) {
	command.Timeout, command.Encoding = time.Duration(c.config.TimeoutSeconds)*time.Second, c.env.OutputEncoding
	command.Env = append(run.BasicEnviron(append([]string{"PYTHONPATH", "CONDA_PREFIX"}, c.config.PassEnv...)...), "PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1", "PYTHONIOENCODING="+c.env.OutputEncoding, "MPLBACKEND=Agg")
	command.Env = append(command.Env, j.environment()...)
	if venv := virtualEnv(command.Dir); venv != "" {
		command.Env = append(command.Env, "VIRTUAL_ENV="+venv, "PATH="+programsOf(venv)+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	receipt, err := c.runner.Run(c.ctx, command)
	if err != nil && c.ctx.Err() == nil {
		shown := lang.Clip(redact.Secrets(command.Line()), 60)
		err = sdk.Fail(sdk.Unavailable,
			lang.T("`%s` cannot be started in %s: %v", "无法在 %[2]s 中启动 `%[1]s`：%[3]v", shown, command.Dir, err),
			lang.T("Check the folder, and task-tree.wrapper and task-tree.python in the config.",
				"请检查该目录，以及配置中的 task-tree.wrapper 和 task-tree.python。"))
	}
	return run.ForStorage(receipt, receiptCharacters, j.secrets()...), err
}

func (c *call) failureOf(what lang.Text, receipt sdk.Receipt) string {
	switch {
	case receipt.TimedOut:
		return c.say(what.Then(lang.T(" was killed after %d s", "运行 %d 秒后被终止", c.config.TimeoutSeconds)))
	case !receipt.Passed():
		return c.say(what.Then(lang.T(" exited with %d", "的退出码为 %d", receipt.ExitCode)))
	}
	return ""
}

// runScript leaves each block in the work folder, where the user finds the one that worked.
func (c *call) runScript(j job, script []reply.Block, attempt *api.Attempt) error {
	for _, block := range script {
		name, code := "task_"+j.ID+".sh", block.Code
		args := []string{"sh", "-e", name}
		if _, err := exec.LookPath("bash"); err == nil {
			args[0] = "bash"
		} else if runtime.GOOS == "windows" {
			name = "task_" + j.ID + ".cmd"
			args, code = []string{"cmd.exe", "/d", "/c", name}, strings.ReplaceAll(code, "\n", "\r\n")
		}
		if block.Language == reply.Python {
			python, err := c.python(j.Dir)
			if name = "task_" + j.ID + ".py"; err != nil {
				return err
			}
			args = []string{python, name}
		}
		attempt.File = filepath.Join(j.Dir, name)
		if _, err := os.Stat(j.Dir); err != nil {
			return err
		}
		if err := durable.WriteCache(attempt.File, []byte(code+"\n")); err != nil {
			return err
		}
		receipt, err := c.execute(j, run.Command{Args: args, Dir: j.Dir})
		if attempt.Receipt, attempt.Failure = &receipt, c.failureOf(lang.T("the script", "脚本"), receipt); err != nil || attempt.Failure != "" {
			return err
		}
	}
	return nil
}

// judge runs a task's check.
func (c *call) judge(j job, attempt *api.Attempt) error {
	// The model's file tools can edit tasks.txt, and must not get a command run that its exec could not.
	if !j.trusted && c.caller.Via != sdk.ViaCLI && c.caller.Via != sdk.ViaMCP {
		if limit, err := sdk.ExecLimit.Call(c.ctx, c.host, c.caller, sdk.None{}); err != nil || limit.Setting != "" {
			return sdk.Fail(sdk.Denied, lang.T("the check of %s was written into tasks.txt, and OpenClaw limits this agent's commands (%s)", "%s 的检查命令是直接写进 tasks.txt 的，而 OpenClaw 限制了这个智能体执行命令（%s）", j.ID, limit.Setting),
				lang.T("Set it in a terminal, with `ganglion task edit %s --check …`.", "请在终端中用 `ganglion task edit %s --check …` 设置它。", j.ID))
		}
	}
	receipt, err := c.execute(j, run.Command{Shell: j.Check, Dir: j.Dir})
	attempt.Check, attempt.Failure = &receipt, c.failureOf(lang.T("the check `%s`", "检查命令 `%s` ", lang.Clip(receipt.Command, 200)), receipt)
	return err
}
