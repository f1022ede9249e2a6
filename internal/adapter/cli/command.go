package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"ganglion/kit/run"
	"ganglion/manifest"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxPipedBytes = 1 << 30

// Usage is an operation's command line without its flags, such as "memory save TEXT".
func Usage(operation sdk.Operation) string {
	usage := dashed(strings.ReplaceAll(operation.Name, ".", " "))
	switch {
	case operation.Arg == "":
		return usage
	case slices.Contains(operation.Input.Required, operation.Arg):
		return usage + " " + strings.ToUpper(operation.Arg)
	}
	return usage + " [" + strings.ToUpper(operation.Arg) + "]"
}

func dashed(name string) string { return strings.ReplaceAll(name, "_", "-") }

func onlyFlags(command *cobra.Command, words []string) error {
	if len(words) > 0 {
		return fmt.Errorf("%s takes only flags, and was given %q", command.CommandPath(), words[0])
	}
	return nil
}

func (a *app) command(operation sdk.Operation) *cobra.Command {
	group, _ := operation.Split()
	summary := a.wording(operation.Summary)
	command := &cobra.Command{Use: strings.TrimPrefix(Usage(operation), dashed(group)+" "), Short: summary, Args: onlyFlags}
	if arg := manifest.Field(operation.Input, operation.Arg); arg != nil {
		command.Args = cobra.ArbitraryArgs
		command.Long = lang.T("%s.\n\n%s: %s", "%s。\n\n%s：%s", summary, strings.ToUpper(operation.Arg), a.wording(arg.Description)).In(a.language)
	}
	if operation.ArgIsFile {
		command.Args = cobra.MaximumNArgs(1)
	} else {
		command.ValidArgsFunction = cobra.NoFileCompletions
	}
	if len(operation.Examples) > 0 {
		command.Example = forThisSystem("  ganglion " + strings.Join(operation.Examples, "\n  ganglion "))
	}
	input := a.addFlags(command, operation)
	command.RunE = func(command *cobra.Command, words []string) error {
		err := a.run(command.Context(), operation, input, words)
		if err == nil || err == errUnsuccessful { //nolint:errorlint // Never wrapped.
			return err
		}
		return sdk.Explain(err, a.language)
	}
	return command
}

func (a *app) run(ctx context.Context, operation sdk.Operation, input fields, words []string) error {
	arg := strings.Join(words, " ")
	if !utf8.ValidString(arg) {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("the text is not UTF-8", "文本不是 UTF-8 编码"),
			lang.T("Set the terminal to UTF-8.", "请把终端设为 UTF-8。"))
	}
	if operation.ArgIsFile && arg != "" {
		path, cleanUp, err := a.fileArg(arg)
		if err != nil {
			return err
		}
		defer cleanUp()
		arg = path
	} else if goal, _ := input["goal"].(string); lang.Of(arg+goal) == lang.Chinese {
		a.language = a.pack.Languages.Choose(lang.Chinese)
	}
	if len(words) > 0 {
		input[operation.Arg] = arg
	}
	if output, ok := input[operation.Output].(string); ok {
		input[operation.Output] = run.Decode(output, a.pack.Settings.Host.OutputEncoding)
	}
	caller, err := a.caller(sdk.ViaCLI)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(input)
	if err != nil {
		return err
	}
	a.pack.UseAgentCmd(a.agentCmd)
	request := sdk.Request{Op: operation.Name, Caller: caller, Input: encoded, Render: !a.json || operation.RawOutput}
	response, err := a.pack.Call(ctx, request)
	if err == nil {
		err = a.print(operation, response)
	}
	if err == nil && response.Unsuccessful {
		return errUnsuccessful
	}
	return err
}

// fileArg gives a path that the plugin's process can open. Input that only
// this process can read, such as a pipe, is copied to a temporary file.
func (a *app) fileArg(name string) (path string, cleanUp func(), err error) {
	source := a.In
	if name != "-" && name != "/dev/stdin" {
		if info, err := os.Stat(name); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			path, err = filepath.Abs(name)
			return path, func() {}, err
		}
		source, err = os.Open(name)
		if err != nil {
			return "", nil, err
		}
	}
	defer func() { _ = source.Close() }()
	spool, err := os.CreateTemp("", "ganglion-input-")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = spool.Close() }()
	cleanUp = func() { _ = os.Remove(spool.Name()) }
	// Every reader's own limit is lower, and names itself.
	if _, err := io.Copy(spool, io.LimitReader(source, maxPipedBytes)); err != nil {
		cleanUp()
		return "", nil, err
	}
	return spool.Name(), cleanUp, nil
}

func (a *app) print(operation sdk.Operation, response sdk.Response) (err error) {
	switch {
	case operation.RawOutput:
		_, err = io.WriteString(a.Out, response.Text)
	case a.json:
		_, err = fmt.Fprintf(a.Out, "%s\n", response.Data)
	case response.Text != "":
		_, err = fmt.Fprintln(a.Out, printable(response.Text))
	case !response.Worded:
		var indented bytes.Buffer
		err = json.Indent(&indented, response.Data, "", "  ")
		if err == nil {
			_, err = fmt.Fprintln(a.Out, printable(indented.String()))
		}
	}
	return err
}

// printable keeps stored text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return utf8.RuneError
		}
		return r
	}, text)
}
