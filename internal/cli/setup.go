package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/sweep"
)

func (p *program) setupCommand() *cli.Command {
	return &cli.Command{
		Name: "setup", ArgsUsage: "[SESSION…]",
		Usage: "copy the included files and run shepherd.setup, as start does",
		Description: "Use it after a set-up failed, or for an adopted worktree. It overwrites no file.\n\n" +
			"Example: git shepherd setup bk79",
		Flags:  []cli.Flag{allFlag(), jsonFlag()},
		Action: func(c *cli.Context) error { return p.provision(c, "Set up", (*provision.Provisioner).SetUp) },
	}
}

func (p *program) teardownCommand() *cli.Command {
	return &cli.Command{
		Name: "teardown", ArgsUsage: "[SESSION…]",
		Usage: "run shepherd.teardown now, as a sweep would",
		Description: "A success lifts the hold that a failed teardown left. The session stays.\n\n" +
			"Example: git shepherd teardown bk79",
		Flags:  []cli.Flag{allFlag(), jsonFlag()},
		Action: func(c *cli.Context) error { return p.provision(c, "Tore down", (*provision.Provisioner).TearDown) },
	}
}

func (p *program) provision(c *cli.Context, verb string, do func(*provision.Provisioner, context.Context, sweep.Entry) error) error {
	m, err := p.open(c)
	if err != nil {
		return err
	}
	entries, err := m.Select(c.Context, c.Bool("all"), c.Args().Slice()...)
	if err != nil {
		return err
	}
	changes := report.NewChanges(c.Command.Name)
	for _, entry := range entries {
		if c.Err() != nil {
			return context.Cause(c.Context)
		}
		changes.Add(entry, true, do(m.Provision, c.Context, entry))
	}
	return p.showChanges(c, changes, func(change report.Change) { p.out.Line("%s session %s.", verb, change.ID) })
}
