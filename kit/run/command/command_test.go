package command_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/run/command"
	"ganglion/sdk/sdktest"
)

func TestWhatALineIsFor(t *testing.T) {
	for _, c := range []struct {
		line, program string
		changes       bool
	}{
		{"", "", false},
		{"git status && ls | wc -l", "", false},
		{"make --version", "", false},
		{"sed -n 1p a > /dev/null", "", false},
		{"echo a > b", "", true},
		{"sed -i s/a/b/ c", "sed", true},
		{"cd app && sudo /usr/bin/make | tail", "make", true},
		{"python3 -m pytest", "pytest", true},
		{"Remove-Item (Get-Item a", "Remove-Item", true},
	} {
		line := command.Parse(c.line)
		if line.Program() != c.program || line.Changes() != c.changes {
			t.Errorf("%q is for %q, and changes: %v", c.line, line.Program(), line.Changes())
		}
	}
}

func TestFailed(t *testing.T) {
	for _, c := range []struct {
		line     string
		exitCode int
		output   string
		want     bool
	}{
		{"make", 0, "error", false},
		{"make", 1, "", true},
		{"make", 130, "", false},
		{"grep x log", 1, "", false},
		{"grep x log", 2, "no such file", true},
		{"git diff --exit-code", 1, "+a", false},
		{"make && grep x log", 1, "error", true},
		{"make; grep x log", 1, "error", false},
	} {
		if got := command.Parse(c.line).Failed(c.exitCode, c.output); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestAchieves(t *testing.T) {
	for _, c := range []struct {
		failed, passed string
		want           bool
	}{
		{"npm ci", "pnpm install", true},
		{"python app.py", "python3 ./app.py", true},
		{"make", "make clean && make", true},
		{"make", "make clean", false},
		{"make", "make || true", false},
		{"make", "make --version", false},
		{"pytest", "pytest -k fast", false},
		{"go test", "go test ./a", false},
		{"go run .", "go vet .", false},
		{"npm run build", "yarn build", true},
		{"python app.py", "python other.py", false},
	} {
		if got := command.Parse(c.passed).Achieves(command.Parse(c.failed)); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestAnyLineAchievesItselfHoweverItIsSpaced(t *testing.T) {
	pieces := strings.Fields(`git diff make sudo grep -k --help x ; && || | > ( ) ' "`)
	sdktest.Property(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "words")
		tight := command.Parse(strings.Join(words, " "))
		loose := command.Parse(" " + strings.Join(words, "  "))
		if !loose.Achieves(tight) || loose.Changes() != tight.Changes() || loose.Failed(1, "") != tight.Failed(1, "") {
			t.Fatalf("spacing changes the reading of %q", tight.Text)
		}
	})
}
