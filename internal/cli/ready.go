package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) readyCommand() *cli.Command {
	return &cli.Command{
		Name: "ready", ArgsUsage: "[SESSION…]",
		Usage:       "mark sessions as ready to merge, which holds them until they land",
		Description: "Example: git shepherd ready login-bug",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "off", Usage: "take the mark away"}, jsonFlag()},
		Action:      p.ready,
	}
}

func (p *program) ready(c *cli.Context) error {
	request := app.ReadyRequest{Caller: p.asCaller(), Sessions: c.Args().Slice(), Off: c.Bool("off")}
	changes, err := app.Ready(c.Context, request)
	if err != nil {
		return err
	}
	return p.showChanges(c, changes, func(change report.Change) {
		if request.Off {
			p.out.Line("Session %s is not ready to merge.", change.ID)
		} else {
			p.out.Line("Session %s is ready to merge.", change.ID)
		}
	})
}
