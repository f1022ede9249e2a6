package cli

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/mattn/go-isatty"

	"ganglion/sdk"
)

// confirm asks the person at the terminal. With input from anything else there is nobody to ask, and a pipe may never close.
func (a *app) confirm() func(context.Context, string) sdk.Answer {
	terminal, ok := a.In.(*os.File)
	if !ok || !isatty.IsTerminal(terminal.Fd()) && !isatty.IsCygwinTerminal(terminal.Fd()) {
		return nil
	}
	typed := sync.OnceValue(func() <-chan string {
		lines := make(chan string)
		go func() {
			defer close(lines)
			for input := bufio.NewScanner(terminal); input.Scan(); {
				lines <- input.Text()
			}
		}()
		return lines
	})
	return func(ctx context.Context, question string) sdk.Answer {
		_, _ = fmt.Fprint(a.Err, printable(question))
		select {
		case line, open := <-typed():
			return sdk.Answer{Answered: open, Text: strings.TrimSpace(line)}
		case <-ctx.Done():
			return sdk.Answer{}
		}
	}
}
