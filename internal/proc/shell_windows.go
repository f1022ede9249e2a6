package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

const (
	// PowerShell would colour its errors, and write what its console's code page lacks as "?".
	plainText = "if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }; "
	inUTF8    = "$OutputEncoding = [Console]::OutputEncoding = New-Object Text.UTF8Encoding $false; "
	// It would also exit with 1 whatever the program's own code was.
	withExitCode = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"
)

// ShellCommand gives a line to PowerShell, as OpenClaw's exec tool does. The shell's own output is in UTF-8 if that is asked for.
func ShellCommand(line string, isUTF8 bool) *exec.Cmd {
	prelude := plainText
	if isUTF8 {
		prelude += inUTF8
	}
	cmd := exec.Command(powerShell(), "-NoProfile", "-NonInteractive", "-Command", prelude+line+withExitCode)
	// A console of its own, unseen, so that the user's keeps its code page.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd
}

// powerShell looks where OpenClaw does, in its order.
func powerShell() string {
	for _, name := range []string{
		filepath.Join(os.Getenv("ProgramFiles"), `PowerShell\7\pwsh.exe`),
		"pwsh",
		filepath.Join(os.Getenv("SystemRoot"), `System32\WindowsPowerShell\v1.0\powershell.exe`),
	} {
		if found, err := exec.LookPath(name); err == nil {
			return found
		}
	}
	return "powershell.exe"
}

// Command starts a program with no shell. A batch file, as npm makes for `openclaw`, has cmd.exe whatever we do,
// which would take off the quotes around a path with a space.
func Command(args []string) *exec.Cmd {
	if kind := strings.ToLower(filepath.Ext(args[0])); kind != ".cmd" && kind != ".bat" {
		return exec.Command(args[0], args[1:]...)
	}
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c ""` + strings.Join(args, `" "`) + `""`}
	return cmd
}
