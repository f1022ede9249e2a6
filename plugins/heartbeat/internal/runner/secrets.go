package runner

import (
	"fmt"
	"path/filepath"
	"strconv"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/plugins/heartbeat/api"
)

const secretInFile = "\n\n{{HIDDEN_%d}} stands for what this file holds. Have your commands read it from there, and never print it: %s"

// moveSecretsToFiles gives a prompt with names for its secrets, which it leaves in dir for the agent's commands to read.
func moveSecretsToFiles(prompt, dir string) (string, error) {
	secrets := redact.Values(prompt)
	prompt = redact.Named(prompt, secrets, "{{HIDDEN_%d}}")
	for i, secret := range secrets {
		file := filepath.Join(dir, strconv.Itoa(i+1))
		if err := durable.Write(file, []byte(secret)); err != nil {
			return "", err
		}
		prompt += fmt.Sprintf(secretInFile, i+1, file)
	}
	return prompt, nil
}

func secretsOf(j api.Job) []string {
	return redact.Values(j.Prompt + "\n" + j.Command + "\n" + j.If + "\n" + j.Check)
}
