package cli

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"ganglion/internal/adapter/dashboard"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func (a *app) dashboardCommand() *cobra.Command {
	var port uint16
	command := &cobra.Command{
		Use:     "dashboard",
		Short:   a.wording("Serve the dashboard on this machine, behind a token"),
		Example: "  ganglion dashboard\n  ganglion dashboard --port 7077 --agent work",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := a.serveDashboard(command.Context(), int(port)); err != nil {
				return sdk.Explain(err, a.language)
			}
			return nil
		},
	}
	command.Flags().Uint16Var(&port, "port", 0, a.wording("the port on 127.0.0.1 (default any free one)"))
	return command
}

func (a *app) serveDashboard(ctx context.Context, port int) error {
	caller, err := a.caller(sdk.ViaDashboard)
	if err != nil {
		return err
	}
	if !caller.OwnerInPrivate() {
		return sdk.Fail(sdk.Denied,
			lang.T("the dashboard is for the owner", "仪表盘仅限主人使用"),
			lang.T("Run `ganglion dashboard` in a terminal.", "请在终端中运行 `ganglion dashboard`。"))
	}
	// A bad agent id is refused here. A bad config is not, since the health page explains it.
	_, err = a.pack.Call(ctx, sdk.Request{Op: "plugins.list", Caller: caller, Input: json.RawMessage("{}")})
	if sdk.HasCode(err, sdk.InvalidInput) {
		return err
	}
	live := newLivePack(ctx, a.options)
	defer live.Close()
	workspace := func(agent string) (string, error) {
		if agent == caller.Agent && a.workspace != "" {
			return caller.Workspace, nil
		}
		return live.Workspace(agent)
	}
	caller.Lang = a.pack.Languages.Choose("") // Unless the config fixes one, the browser's is better than the terminal's.
	options := dashboard.Options{Host: live, Root: a.options.OpenClaw.Root, Caller: caller, Workspace: workspace}
	server, err := dashboard.Listen(options, port)
	if err != nil {
		return err
	}
	if a.json {
		err = json.NewEncoder(a.Out).Encode(server)
	} else {
		invitation := lang.T(
			"Open %s\nWhoever has this address on this machine acts as you. Ctrl-C stops it.",
			"请打开 %s\n本机上拿到这个地址的人都能以你的身份操作。按 Ctrl-C 停止。",
			server.URL)
		_, err = fmt.Fprintln(a.Out, invitation.In(a.language))
	}
	if err != nil {
		return err
	}
	return server.Serve(ctx)
}
