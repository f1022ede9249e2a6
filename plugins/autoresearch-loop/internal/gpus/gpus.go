// Package gpus finds the GPUs that a run may hand out to its lanes.
package gpus

import (
	"context"
	"os"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
)

// Variable names the GPUs that a program may use.
const Variable = "CUDA_VISIBLE_DEVICES"

// Find gives those that we were given ourselves, else all that nvidia-smi knows. It may give none.
func Find(ctx context.Context) []string {
	if given, set := os.LookupEnv(Variable); set {
		visible, _, _ := strings.Cut(given, "-1") // CUDA sees nothing from there on.
		return strings.FieldsFunc(visible, func(r rune) bool { return r == ',' || r == ' ' })
	}
	var listed strings.Builder
	command := run.Command{Args: []string{"nvidia-smi", "--query-gpu=index", "--format=csv,noheader"}, Stdout: &listed, Timeout: 30 * time.Second}
	if receipt, err := local.Run(ctx, command); err != nil || !receipt.Passed() {
		return nil
	}
	return strings.Fields(listed.String())
}
