package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

func (p *program) diffCommand() *cli.Command {
	return &cli.Command{
		Name: "diff", ArgsUsage: "[SESSION|BRANCH] [-- PATH…]",
		Usage: "show what a session has changed, committed or not",
		Description: "It shows the session's own work, since it left its base or its parent, " +
			"with untracked files too.\n" +
			"Your pager and colours apply. The default is this session, or this branch.\n\n" +
			"Example: git shepherd diff fix-login --stat",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "stat", Usage: "list the files and count their lines, without the patch"},
			baseFlag(), jsonFlag(),
		},
		Action: p.diff,
	}
}

func (p *program) diff(c *cli.Context) error {
	name, paths, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	request := app.DiffRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Name:        name,
		Paths:       paths,
		Stat:        c.Bool("stat"),
	}
	if !c.Bool("json") {
		request.Progress = nil // The pager is about to take the terminal.
		return app.ShowDiff(c.Context, request, os.Stdout)
	}
	diff, err := app.Diff(c.Context, request)
	if err != nil {
		return err
	}
	return p.out.JSON(diff)
}
