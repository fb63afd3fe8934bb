package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) renameCommand() *cli.Command {
	return &cli.Command{
		Name: "rename", ArgsUsage: "[SESSION] NEW",
		Usage:       "give a session a name, which then no longer follows its branch",
		Description: "Its worktree stays where it is.\n\nExample: git shepherd rename bk79 token-expiry --move-branch",
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "move-branch", Usage: "rename its local branch too"}, jsonFlag()},
		Action:      p.rename,
	}
}

func (p *program) rename(c *cli.Context) error {
	args, err := atMost(c, 2)
	switch {
	case err != nil:
		return err
	case len(args) == 0:
		return errors.New("give the new name; see `git shepherd rename -h`")
	case len(args) == 1:
		args = []string{"", args[0]}
	}
	_, seat, err := p.openSeat(c, args[0])
	if err == nil {
		err = seat.Rename(c.Context, args[1], c.Bool("move-branch"))
	}
	if err != nil {
		return err
	}
	if err := seat.Relabel(c.Context); err != nil {
		p.hint("Its workspace in herdr keeps the old label: %v", err)
	}
	return p.show(c, report.NewSession(seat.Entry), func() {
		p.out.Line("Session %s is now named %s.", seat.ID(), seat.Label())
		if c.Bool("move-branch") {
			p.out.Line("Its branch is %s.", seat.Branch)
		}
	})
}
