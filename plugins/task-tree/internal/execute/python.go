package execute

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// FindPython gives the interpreter for the scripts in a folder.
func (e *Executor) FindPython(dir string) (string, error) {
	if e.Python != "" {
		return e.Python, nil
	}
	if e.Wrapper.IsContainer() {
		return "python3", nil // A container has its own.
	}
	names := []string{"python3", "python", "py"}
	if venv := virtualEnv(dir); venv != "" {
		names = slices.Insert(names, 0, filepath.Join(programsOf(venv), "python"))
	}
	for _, name := range names {
		if found := findProgram(name); found != "" {
			return found, nil
		}
	}
	return "", sdk.Fail(sdk.Unavailable,
		lang.T("Python is not on the PATH, so tasks cannot run scripts", "PATH 中没有 Python，任务无法运行脚本"),
		lang.T("Install Python 3, or set task-tree.python.", "请安装 Python 3，或设置 task-tree.python。"))
}

// VirtualEnvFolders is what a sandbox must show for the project's Python to run in a folder.
func VirtualEnvFolders(dir string) []string {
	if venv := virtualEnv(dir); venv != "" {
		return []string{venv}
	}
	return nil
}

// virtualEnvVariables activate the project's virtual environment, if it has one.
func virtualEnvVariables(dir string) []string {
	venv := virtualEnv(dir)
	if venv == "" {
		return nil
	}
	return []string{"VIRTUAL_ENV=" + venv, "PATH=" + programsOf(venv) + string(os.PathListSeparator) + os.Getenv("PATH")}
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

func programsOf(venv string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(venv, "Scripts")
	}
	return filepath.Join(venv, "bin")
}
