package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) previewCommand() *cli.Command {
	start := &cli.Command{
		Name:        "start",
		ArgsUsage:   "[SESSION]",
		Usage:       "ask the agent to run the dev server, and print its URL",
		Description: "Example: git shepherd preview start login-bug --command 'make serve'",
		Flags: []cli.Flag{
			&cli.StringFlag{
				Name:  "command",
				Usage: "ask for the `LINE` to be run (default: package.json's dev script)",
			},
			jsonFlag(),
		},
		Action: p.onSession(p.startPreview),
	}
	stop := &cli.Command{
		Name:      "stop",
		ArgsUsage: "[SESSION]",
		Usage:     "signal the session's own process on the preview's port",
		Description: "It prints stopped, not_bound or not_found, and exits with 0 only for the first.\n\n" +
			"Example: git shepherd preview stop login-bug",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "force", Usage: "act even on a server that ignores TERM: send KILL"},
			jsonFlag(),
		},
		Action: p.onSession(p.stopPreview),
	}
	return &cli.Command{
		Name:        "preview",
		Usage:       "start or stop a session's dev server",
		Description: "Example: git shepherd preview start login-bug",
		Subcommands: []*cli.Command{start, stop},
	}
}

func (p *program) startPreview(c *cli.Context, session app.SessionRequest) error {
	request := app.StartPreviewRequest{SessionRequest: session, Command: c.String("command")}
	preview, err := app.StartPreview(c.Context, request)
	if err != nil {
		return err
	}
	running := preview.URL != ""
	err = p.show(c, preview, func() {
		if running {
			p.out.Line("%s", preview.URL)
			return
		}
		p.out.Line("The agent was asked, but no server of its own is seen yet.")
		p.hint("It may be asking for permission: see `git shepherd read %s`.", preview.Session)
	})
	return answer(running, err)
}

func (p *program) stopPreview(c *cli.Context, session app.SessionRequest) error {
	preview, err := app.StopPreview(c.Context, app.StopPreviewRequest{SessionRequest: session, Force: c.Bool("force")})
	if err != nil {
		return err
	}
	stopped := preview.Killed > 0
	err = p.show(c, preview, func() {
		switch {
		case stopped:
			p.out.Line("%s: sent %s to port %d", preview.Result, display.Count(preview.Killed, "signal"), preview.Port)
		case preview.NotFound != "":
			p.out.Line("%s: %s", preview.Result, preview.NotFound)
		default:
			p.out.Line("%s: nothing of this session's serves a preview", preview.Result)
		}
	})
	return answer(stopped, err)
}
