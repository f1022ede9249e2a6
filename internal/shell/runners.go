package shell

import "ganglion/internal/words"

type runner struct {
	named words.Pattern
	files []string
}

var (
	makeRunner = words.NewPattern(`\bmake\b`)
	npmRunner  = words.NewPattern(`\b(?:npm|pnpm|yarn|bun) (?:run|t|test|bench|lint)\b`)

	launchers   = []runner{{makeRunner, []string{"GNUmakefile", "makefile", "Makefile"}}, {npmRunner, []string{"package.json"}}}
	overrides   = []runner{{makeRunner, []string{"GNUmakefile"}}, {npmRunner, []string{".npmrc"}}}
	testRunners = []runner{
		{words.NewPattern(`\bgo test\b`), []string{"**/*_test.go"}},
		{words.NewPattern(`\b(?:pytest|unittest)\b`), []string{"**/test_*.py", "**/*_test.py", "**/conftest.py", "**/pytest.ini"}},
		{words.NewPattern(`\b(?:jest|vitest|mocha|node --test)\b`), []string{"**/*.{test,spec}.*", "**/__tests__/**", "{jest,vitest}.config.*", "test/**"}},
		{words.NewPattern(`\bcargo (?:test|bench)\b`), []string{"tests/**", "benches/**"}},
	}
)

func impliedBy(text string, runners []runner) (files []string) {
	for _, runner := range runners {
		if runner.named.In(text) {
			files = append(files, runner.files...)
		}
	}
	return files
}

// LauncherFiles names the files in which make or npm would find the real command.
func LauncherFiles(line string) []string { return impliedBy(line, launchers) }

// OverridingFiles names those that would take their place, if they were added.
func OverridingFiles(line string) []string { return impliedBy(line, overrides) }

// TestGlobs gives the tests that the runners in some text find without being told.
func TestGlobs(text string) []string { return impliedBy(text, testRunners) }
