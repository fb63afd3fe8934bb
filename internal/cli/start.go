package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

func (a *app) startCommand() *cli.Command {
	return &cli.Command{
		Name: "start", Category: groupSessions, ArgsUsage: "[NAME] [-- COMMAND…]",
		Usage: "give a task an ID, a branch, a worktree and a lease",
		Description: "With a command, runs it in the worktree, and releases the session if it exits with 0.\n\n" +
			"Example: git shepherd start fix-login -- claude",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "start at `REF` or at a session's tip (default: the base)"},
			&cli.StringFlag{Name: "branch", Usage: "take the existing `BRANCH`"},
			baseFlag(), fetchFlag(), pidFlag(), jsonFlag(),
		},
		Action: a.start,
	}
}

func (a *app) start(c *cli.Context) error {
	name, command, err := a.nameAndCommand(c)
	if err != nil {
		return err
	}
	pid, err := holderPID(c, command)
	if err != nil {
		return err
	}
	m, err := a.open(c)
	if err != nil {
		return err
	}
	a.progress.Set("making the worktree")
	started, err := m.Start(c.Context, session.StartRequest{Name: name, Base: c.String("base"), From: c.String("from"), Branch: c.String("branch"), PID: pid})
	if err != nil {
		return err
	}
	m.Sweeper.Policy.Base = "" // --base was this session's, not the sweep's
	a.relay(hooks.AfterStart(c.Context, m, started.Session.ID))
	err = a.enter(c, m, started.Entry, "Started", command)
	if errors.Is(err, session.ErrNotRun) {
		return errors.Join(err, started.Abandon(c.Context))
	}
	return err
}
