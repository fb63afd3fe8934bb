package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) attachCommand() *cli.Command {
	return &cli.Command{
		Name: "attach", ArgsUsage: "[SESSION]",
		Usage:       "bring a session's pane into view in herdr",
		Description: "Example: git shepherd attach login-bug",
		Flags:       []cli.Flag{jsonFlag()},
		Action: p.onSeat(func(c *cli.Context, _ *fleet.Fleet, seat *fleet.Seat) error {
			server, err := seat.Attach(c.Context)
			if err != nil {
				return fmt.Errorf("%s: %w", seat.Label(), err)
			}
			return p.show(c, report.NewAgentSession(seat, "focused"), func() {
				p.out.Line("Focused the pane of %s.", seat.Label())
				if os.Getenv("HERDR_SOCKET_PATH") != server.Socket && server.Name != "" {
					p.hint("Open herdr's window with `herdr --session %s`.", server.Name)
				}
			})
		}),
	}
}

func (p *program) readCommand() *cli.Command {
	const mostLines = 1000 // that herdr keeps
	return &cli.Command{
		Name: "read", ArgsUsage: "[SESSION]",
		Usage:       "print a session's screen",
		Description: "Example: git shepherd read login-bug --lines 200",
		Flags:       []cli.Flag{&cli.IntFlag{Name: "lines", Usage: "print the last `N` lines, up to 1000", DefaultText: "the screen"}, jsonFlag()},
		Action: p.onSeat(func(c *cli.Context, _ *fleet.Fleet, seat *fleet.Seat) error {
			if c.IsSet("lines") && (c.Int("lines") < 1 || c.Int("lines") > mostLines) {
				return errors.New("--lines is out of range; give a number from 1 to 1000")
			}
			text, err := seat.Read(c.Context, c.Int("lines"))
			if err != nil {
				return fmt.Errorf("%s: %w", seat.Label(), err)
			}
			return p.show(c, report.NewScreen(seat, text), func() { fmt.Fprintln(p.out, display.SafeLines(text)) })
		}),
	}
}
