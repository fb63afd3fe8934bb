package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

func (p *program) renameCommand() *cli.Command {
	return &cli.Command{
		Name:        "rename",
		ArgsUsage:   "[SESSION] NEW",
		Usage:       "give a session a name, which then no longer follows its branch",
		Description: "Its worktree stays where it is.\n\nExample: git shepherd rename bk79 token-expiry --move-branch",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "move-branch", Usage: "rename its local branch too"}, jsonFlag()},
		Action:      p.rename,
	}
}

func (p *program) rename(c *cli.Context) error {
	args, err := atMost(c, 2)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return errors.New("give the new name; see `git shepherd rename -h`")
	}
	session := ""
	if len(args) == 2 {
		session = args[0]
	}
	request := app.RenameRequest{
		SessionRequest: p.sessionNamed(session),
		Name:           args[len(args)-1],
		MoveBranch:     c.Bool("move-branch"),
	}
	renamed, err := app.Rename(c.Context, request)
	if err != nil {
		return err
	}
	return p.show(c, renamed, func() {
		p.out.Line("Session %s is now named %s.", renamed.ID, renamed.Name)
		if request.MoveBranch {
			p.out.Line("Its branch is %s.", renamed.Branch)
		}
	})
}
