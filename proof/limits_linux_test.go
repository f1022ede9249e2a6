package proof

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

// Each input is far past its limit, and past the 600 MB of memory that each process gets.
func TestInputPastALimitIsRefusedWithinAMemoryCap(t *testing.T) {
	const huge = 4 << 30
	for _, c := range []struct{ file, content, command, want string }{
		{"big.jsonl", "", "memory import big.jsonl", "200 MB"},
		{"results.tsv", "", "import results.tsv", "64 MB"},
		{"workspace/memory/daily/2026-01-01.jsonl", "", "import", "64 MB"},
		{"experience.txt", "", "task import experience.txt", "KB"},
		{"openclaw.json", "", "plugins list", "16 MB"},
		{"workspace/MEMORY.md", "", "doctor", "64 MB"},
		{"workspace/IDENTITY.md", "", "say hello", "goes to the model"},
		{agentFolder + "memory/daily/2026-01-01.md", "", "memory stats", "64 MB"},
		{agentFolder + "heartbeat/HEARTBEAT.md", "", "heartbeat status", "256 KB"},
		{agentFolder + "tasks/tasks.txt", "", "task next", "KB"},
		{agentFolder + "persona/profile.json", "", "persona state", "profile.json"},
		{"openclaw.json", strings.Repeat("[", 10<<20), "plugins list", "100000 lists"},
		{"deep.jsonl", `{"text": ` + strings.Repeat("[", 900_000), "memory import deep.jsonl", "max depth"},
		{"long.jsonl", `{"text": "` + strings.Repeat("a", 50<<20), "memory import long.jsonl", "1 MB"},
		{"text", strings.Repeat("a", 100_000), `memory save "$(cat text)"`, "20000"},
		{"text", strings.Repeat("$(", 24_000), `persona judge "$(cat text)"`, "would not ask"},
	} {
		t.Run(c.file+" "+c.command, func(t *testing.T) {
			root := t.TempDir()
			if path := writeFile(t, filepath.Join(root, c.file), []byte(c.content)); c.content == "" {
				sdktest.NoError(t, os.Truncate(path, huge)) // It takes no room.
			}
			writeFile(t, filepath.Join(root, "workspace/AGENTS.md"), nil)
			command := exec.Command("sh", "-c", `ulimit -d 600000; exec "$0" `+c.command, *binary)
			command.Dir = root
			command.Env = environ(root)
			output, _ := command.CombinedOutput() // A refusal exits with 1 or 2.
			if text := string(output); !strings.Contains(text, c.want) || strings.Contains(text, "goroutine") || strings.Contains(text, "out of memory") {
				t.Errorf("%.600s", text)
			}
		})
	}
}
