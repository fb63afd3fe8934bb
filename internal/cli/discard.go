package cli

import "github.com/urfave/cli/v2"

func (p *program) discardCommand() *cli.Command {
	return &cli.Command{
		Name: "discard", ArgsUsage: "NAME…",
		Usage: "throw a failed attempt away, with an undo",
		Description: "Its commits, changes and untracked files go to the trash, for shepherd.keep (30 days).\n" +
			"It refuses what is live, protected or cannot be saved.\n\nExample: git shepherd discard bk79",
		Flags:  []cli.Flag{baseFlag(), jsonFlag()},
		Action: p.discard,
	}
}

func (p *program) discard(c *cli.Context) error {
	m, err := p.open(c)
	if err != nil {
		return err
	}
	outcome, err := m.Sweeper.Discard(c.Context, c.Args().Slice()...)
	if err != nil {
		return err
	}
	return p.showOutcome(c, outcome, "Discarded")
}
