package local_test

import (
	"context"
	"fmt"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
)

func ExampleRun() {
	command := run.Command{Shell: "echo checking&& exit 3", Env: run.BasicEnviron(), Timeout: time.Minute}
	receipt, err := local.Run(context.Background(), command)
	// A command that fails is no error. The receipt says how it went.
	fmt.Println(strings.TrimSpace(receipt.Output), receipt.ExitCode, err)
	// Output: checking 3 <nil>
}
