package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) attachCommand() *cli.Command {
	return &cli.Command{
		Name:        "attach",
		ArgsUsage:   "[SESSION]",
		Usage:       "bring a session's pane into view in herdr or tmux",
		Description: "Example: git shepherd attach login-bug",
		Flags:       []cli.Flag{jsonFlag()},
		Action:      p.onSession(p.attach),
	}
}

func (p *program) attach(c *cli.Context, session app.SessionRequest) error {
	attached, err := app.Attach(c.Context, session)
	if err != nil {
		return err
	}
	return p.show(c, attached, func() {
		p.out.Line("Focused the pane of %s.", nameOrID(attached.Named))
		if command := attached.OpenWith; len(command) > 0 {
			p.hint("Open %s's window with `%s`.", command[0], display.Quote(command...))
		}
	})
}

func (p *program) readCommand() *cli.Command {
	return &cli.Command{
		Name:        "read",
		ArgsUsage:   "[SESSION]",
		Usage:       "print a session's screen",
		Description: "Example: git shepherd read login-bug --lines 200",
		Flags: []cli.Flag{
			&cli.IntFlag{Name: "lines", Usage: "print the last `N` lines, up to 1000", DefaultText: "the screen"},
			jsonFlag(),
		},
		Action: p.onSession(p.read),
	}
}

func (p *program) read(c *cli.Context, session app.SessionRequest) error {
	screen, err := app.Read(c.Context, app.ReadRequest{SessionRequest: session, Lines: optional(c, "lines", c.Int)})
	if err != nil {
		return err
	}
	return p.show(c, screen, func() { fmt.Fprintln(p.out, display.SafeLines(screen.Text)) })
}
