package platforms

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// helper is this binary as the user's own programs, and as the model.
func helper(action string, args []string) int {
	switch action {
	case "exit":
		fmt.Println("退出", args[0])
		return must(strconv.Atoi(args[0]))
	case "measure":
		fmt.Printf("METRIC cost=%s\n", must(os.ReadFile("cost")))
	case "edit": // The first attempt is a gain, and the rest are not.
		brief := string(must(io.ReadAll(os.Stdin)))
		write("cost", map[bool]string{true: "80", false: "90"}[strings.HasPrefix(brief, "Attempt 1") && strings.Contains(brief, "降低")])
	case "script":
		fmt.Println("```python\nopen('out.txt', 'w').write('21')\n```")
	case "-c": // As the sh that comes with Git for Windows, through which git reaches a remote on this machine.
		name, path, _ := strings.Cut(args[0], " ")
		cmd := exec.Command(name, strings.Trim(path, "'"))
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
		must(0, cmd.Run())
	case "openclaw":
		openclaw(os.Getenv("OPENCLAW_STATE_DIR"), args)
	}
	return 0
}

// openclaw does to the files what the real command does. The end-to-end suites run that one, on Linux.
func openclaw(state string, args []string) {
	installed, file := filepath.Join(state, "extensions", "ganglion"), filepath.Join(state, "openclaw.json")
	switch strings.Join(args[:min(len(args), 2)], " ") {
	case "--version":
		fmt.Println("OpenClaw 2026.9.6")
	case "plugins install":
		must(0, os.CopyFS(installed, os.DirFS(args[2])))
	case "plugins uninstall":
		must(0, os.Rename(installed, installed+".removed"))
	case "plugins inspect":
		fmt.Println(`["before_agent_reply"]`)
	case "config patch":
		var config, patch any
		must(0, json.Unmarshal(must(os.ReadFile(file)), &config))
		must(0, json.NewDecoder(os.Stdin).Decode(&patch))
		write(file, string(must(json.Marshal(patched(config, patch)))))
	}
}

func patched(value, patch any) any {
	changes, isObject := patch.(map[string]any)
	if !isObject {
		return patch
	}
	object, isObject := value.(map[string]any)
	if !isObject {
		object = map[string]any{}
	}
	for key, change := range changes {
		object[key] = patched(object[key], change)
		if change == nil {
			delete(object, key)
		}
	}
	return object
}
