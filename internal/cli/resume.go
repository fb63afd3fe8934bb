package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) resumeCommand() *cli.Command {
	return &cli.Command{
		Name: "resume", ArgsUsage: "[SESSION] [-- COMMAND…]",
		Usage: "take a session's lease again, after a crash or a release",
		Description: "A session that was started with --agent gets its conversation back in a new pane, unless its agent still runs.\n\n" +
			"Example: git shepherd resume bk79 -- claude --continue",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "force", Usage: "act even on an agent that still runs: end it, and restore its conversation"}, pidFlag(), jsonFlag()},
		Action: p.resume,
	}
}

func (p *program) resume(c *cli.Context) error {
	name, command, err := p.nameAndCommand(c)
	if err != nil {
		return err
	}
	pid, err := holderPID(c, command)
	if err != nil {
		return err
	}
	f, seat, err := p.openSeat(c, name)
	switch {
	case err != nil:
		return err
	case pid == 0 && (seat.Agent != nil || seat.Err != nil):
		return p.resumeAgent(c, seat)
	case c.Bool("force"):
		return errors.New("--force restarts the agent of a session that was started with --agent; leave it out")
	}
	entry, err := f.Resume(c.Context, name, pid)
	if err != nil {
		return err
	}
	return p.enter(c, f.Manager, entry, "Resumed", command)
}

func (p *program) resumeAgent(c *cli.Context, seat *fleet.Seat) error {
	p.progress.Set("resuming " + seat.Label())
	outcome := seat.Resume(c.Context, c.Bool("force"))
	if outcome.Note != "" {
		p.hint("%s: %s", seat.Label(), outcome.Note)
	}
	if outcome.Err != nil {
		return errors.Join(errors.New("session "+seat.ID()+" was not resumed"), outcome.Err)
	}
	return p.show(c, report.NewAgentSession(seat, outcome.Result), func() {
		if outcome.Result == "reused" {
			p.out.Line("The agent of session %s is still running. --force restarts it.", seat.ID())
		} else {
			p.printAgent("Resumed", seat)
		}
	})
}
