package heartbeat

import (
	"fmt"
	"os"
	"path/filepath"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
)

// secretsFolder holds a prompt's secrets while its job runs.
const secretsFolder = ".secrets"

// handOver gives a job's prompt with names for its secrets, which it leaves in files for the agent's commands to read.
func (r runner) handOver() (prompt string, err error) {
	secrets := redact.Values(r.job.Prompt)
	prompt = redact.Named(r.job.Prompt, secrets, "{{HIDDEN_%d}}")
	for i, secret := range secrets {
		file := filepath.Join(r.path(secretsFolder), fmt.Sprint(i+1))
		if err := durable.Write(file, []byte(secret)); err != nil {
			return "", err
		}
		prompt += fmt.Sprintf("\n\n{{HIDDEN_%d}} stands for what this file holds. Have your commands read it from there, and never print it: %s", i+1, file)
	}
	return prompt, nil
}

// takeBack removes those files. One that stays is removed after the next job.
func (r runner) takeBack() { _ = os.RemoveAll(r.path(secretsFolder)) }

func (j job) secrets() []string {
	return redact.Values(j.Prompt + "\n" + j.Command + "\n" + j.If + "\n" + j.Check)
}
