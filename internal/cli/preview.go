package cli

import (
	"errors"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

func (p *program) previewCommand() *cli.Command {
	return &cli.Command{
		Name:        "preview",
		Usage:       "start or stop a session's dev server",
		Description: "Example: git shepherd preview start login-bug",
		Subcommands: []*cli.Command{{
			Name: "start", ArgsUsage: "[SESSION]",
			Usage:       "ask the agent to run the dev server, and print its URL",
			Description: "Example: git shepherd preview start login-bug --command 'make serve'",
			Flags:       []cli.Flag{&cli.StringFlag{Name: "command", Usage: "ask for the `LINE` to be run (default: package.json's dev script)"}, jsonFlag()},
			Action:      p.onSeat(p.startPreview),
		}, {
			Name: "stop", ArgsUsage: "[SESSION]",
			Usage:       "signal the session's own process on the preview's port",
			Description: "It prints stopped, not_bound or not_found, and exits with 0 only for the first.\n\nExample: git shepherd preview stop login-bug",
			Flags:       []cli.Flag{&cli.BoolFlag{Name: "force", Usage: "act even on a server that ignores TERM: send KILL"}, jsonFlag()},
			Action:      p.stopPreview,
		}},
	}
}

func (p *program) startPreview(c *cli.Context, _ *fleet.Fleet, seat *fleet.Seat) error {
	p.progress.Set("waiting for the dev server")
	started, err := seat.StartPreview(c.Context, c.String("command"))
	if err != nil {
		return err
	}
	result := report.NewPreview(started)
	return answer(result.URL != "", p.show(c, result, func() {
		if result.URL != "" {
			p.out.Line("%s", result.URL)
		} else {
			p.out.Line("The agent was asked, but no server of its own is seen yet.")
			p.hint("It may be asking for permission: see `git shepherd read %s`.", seat.ID())
		}
	}))
}

func (p *program) stopPreview(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	stopped, signal := fleet.Preview{Result: fleet.PreviewNotFound}, syscall.SIGTERM
	if c.Bool("force") {
		signal = syscall.SIGKILL
	}
	_, seat, err := p.openSeat(c, c.Args().First())
	if err == nil {
		stopped, err = seat.StopPreview(c.Context, signal)
	}
	if err != nil && !errors.Is(err, ledger.ErrNoSession) {
		return err
	}
	return answer(stopped.Result == fleet.PreviewStopped, p.show(c, report.NewPreview(stopped), func() {
		switch stopped.Result {
		case fleet.PreviewStopped:
			p.out.Line("stopped: sent %s to port %d", display.Count(stopped.Signalled, "signal"), stopped.Port)
		case fleet.PreviewNotBound:
			p.out.Line("not_bound: nothing of this session's serves a preview")
		default:
			p.out.Line("not_found: %v", err)
		}
	}))
}
