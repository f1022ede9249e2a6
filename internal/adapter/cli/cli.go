// Package cli builds the ganglion command from the operations' definitions.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ganglion/internal/adapter/mcp"
	"ganglion/internal/adapter/openclaw/bridge"
	"ganglion/internal/host/load"
	"ganglion/internal/pack"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Streams are the process's standard streams.
type Streams struct {
	In       io.ReadCloser
	Out, Err io.Writer
}

// The exit codes.
const (
	exitSuccess = 0
	exitFailure = 1
	exitMisuse  = 2
)

// errUnsuccessful ends a command that has printed its own bad news.
var errUnsuccessful = errors.New("unsuccessful")

type app struct {
	Streams
	pack     *pack.Pack
	options  pack.Options
	language lang.Code
	progress mcp.Progress

	json                       bool
	agent, workspace, agentCmd string
}

// Run runs one command line and returns its exit code.
func Run(ctx context.Context, builtins []load.Builtin, args []string, streams Streams) int {
	a := &app{Streams: streams, options: pack.Options{Builtins: builtins, Log: streams.Err}}
	if slices.Equal(args, []string{"bridge"}) {
		// OpenClaw's entry sends the live config, so the file is not read.
		paths, err := config.Locate()
		if err != nil {
			return a.report(err)
		}
		a.options.OpenClaw.Paths = paths
		bridge.Serve(ctx, a.options, a.In, a.Out)
		return exitSuccess
	}
	a.options.OpenClaw, a.options.ConfigError = config.Load()
	a.options.Terminal.Print = func(text string) {
		_, _ = fmt.Fprintln(a.Err, printable(text))
		a.progress.Print(text)
	}
	a.options.Terminal.Ask = a.confirm()
	a.pack = pack.New(ctx, a.options)
	defer a.pack.Close()
	a.language = a.pack.Languages.Choose(localeLanguage())

	root := a.root()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return exitSuccess
	}
	if errors.Is(err, errUnsuccessful) {
		return exitFailure
	}
	// Our commands fail with an *sdk.Error; anything else is cobra refusing the command line.
	if _, ours := errors.AsType[*sdk.Error](err); !ours {
		a.json = a.json || slices.Contains(args, "--json")
		err = sdk.Fail(sdk.InvalidInput, lang.Plain(err.Error()), lang.T("See `%s --help`.", "请查看 `%s --help`。", command.CommandPath()))
	}
	return a.report(err)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "ganglion",
		Short:         a.wording("Memory and checked work for an OpenClaw agent"),
		Example:       "  ganglion say \"记住 我对花生过敏\"\n  ganglion memory search 过敏\n  ganglion doctor",
		Version:       sdk.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	// A config key's spelling works as its flag too.
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(dashed(name)) })
	if a.language == lang.Chinese {
		a.translateHelp(root)
	}
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, a.wording("print one JSON object"))
	flags.StringVar(&a.agent, "agent", "", a.wording(`the OpenClaw agent whose data to use (default "main")`))
	flags.StringVar(&a.workspace, "workspace", "", a.wording("the agent's workspace folder (default from OpenClaw's config)"))
	_ = root.MarkPersistentFlagDirname("workspace") // The flag exists.

	for _, group := range a.pack.Groups(sdk.CLI) {
		parent := root
		if group.Name != "" {
			parent = &cobra.Command{Use: group.Name, Short: a.wording(group.Summary), RunE: helpOrUnknown, SuggestionsMinimumDistance: 2}
			root.AddCommand(parent)
		}
		for _, operation := range group.Operations {
			command := a.command(operation)
			if group.UsesModel {
				a.addAgentCmdFlag(command)
			}
			parent.AddCommand(command)
		}
	}
	root.AddCommand(a.mcpCommand(), a.dashboardCommand())
	return root
}

func helpOrUnknown(group *cobra.Command, args []string) error {
	if len(args) == 0 {
		return group.Help()
	}
	if near := group.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unknown command %q", args[0])
}

func (a *app) addAgentCmdFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.agentCmd, "agent-cmd", "", a.wording("command that stands in for the agent; it gets the prompt on standard input"))
}

func (a *app) mcpCommand() *cobra.Command {
	var choice mcp.Choice
	command := &cobra.Command{
		Use:     "mcp",
		Short:   a.wording("Serve the operations as MCP tools on standard input and output"),
		Example: "  ganglion mcp --tools memory_search,memory_save,notes",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			caller, err := a.caller(sdk.ViaMCP)
			if err == nil {
				a.pack.UseAgentCmd(a.agentCmd)
				server := mcp.Server{Host: a.pack.Host, Caller: caller, Choice: choice, Progress: &a.progress}
				err = server.Serve(command.Context(), a.In, a.Out)
			}
			if err == nil || errors.Is(err, context.Canceled) {
				return nil
			}
			return sdk.Explain(err, a.language)
		},
	}
	command.Flags().BoolVar(&choice.AllowRun, "allow-run", false, a.wording("also offer the tools that run commands"))
	command.Flags().StringSliceVar(&choice.Names, "tools", nil, a.wording("offer only these tools or groups, such as memory_search,notes"))
	a.addAgentCmdFlag(command)
	return command
}

func (a *app) report(err error) int {
	failure := sdk.Explain(err, a.language)
	// There is nowhere to report that the report could not be written.
	if a.json {
		encoder := json.NewEncoder(a.Out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(sdk.ErrorReport{Error: failure})
	} else {
		_, _ = fmt.Fprintf(a.Err, "ganglion: %s\n%s\n", printable(failure.Message), printable(failure.Hint))
	}
	if failure.Code == sdk.InvalidInput {
		return exitMisuse
	}
	return exitFailure
}
