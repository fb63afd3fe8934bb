package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (a *app) startCommand() *cli.Command {
	return &cli.Command{
		Name: "start", Category: groupSessions, ArgsUsage: "[NAME] [-- COMMAND…]",
		Usage: "give a task an ID, a branch, a worktree and a lease",
		Description: "With a command, runs it in the worktree, and releases the session if it exits with 0.\n\n" +
			"With --agent, starts that agent in a herdr pane and gives it the prompt; what follows -- goes to the agent.\n\n" +
			"Example: git shepherd start fix-login -- claude\n" +
			"Example: git shepherd start --agent claude --prompt 'Fix the login bug'",
		Flags: append([]cli.Flag{
			&cli.StringFlag{Name: "from", Usage: "start at `REF` or at a session's tip (default: the base)"},
			&cli.StringFlag{Name: "branch", Usage: "take the existing `BRANCH`"},
			baseFlag(), fetchFlag(), pidFlag(), jsonFlag(),
		}, taskFlags()...),
		Action: a.start,
	}
}

func (a *app) start(c *cli.Context) error {
	name, command, err := a.nameAndCommand(c)
	if err != nil {
		return err
	}
	if c.IsSet("agent") {
		return a.startAgent(c, name, command)
	}
	if err := refuseTaskFlags(c); err != nil {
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
	a.offerTemp(m, started.Entry, command)
	err = a.enter(c, m, started.Entry, "Started", command)
	if errors.Is(err, session.ErrNotRun) {
		return errors.Join(err, started.Abandon(c.Context))
	}
	return err
}

// offerTemp gives a session's command its private temp folder. It can run without one.
func (a *app) offerTemp(m *session.Manager, entry sweep.Entry, command []string) {
	if len(command) == 0 {
		return
	}
	if err := fleet.ExportTemp(m, entry.Session.ID); err != nil {
		a.complain(err)
	}
}
