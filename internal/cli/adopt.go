package cli

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) adoptCommand() *cli.Command {
	return &cli.Command{
		Name: "adopt", ArgsUsage: "[PATH…]",
		Usage: "lease worktrees that other tools made, so that they can be swept",
		Description: "A lease is dated from the worktree's last activity. The default is this worktree.\n\n" +
			"Example: git shepherd adopt --all",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "take all of them"},
			&cli.BoolFlag{Name: "unlock", Usage: "clear a lock whose reason names a pid that has ended"},
			baseFlag(), jsonFlag(),
		},
		Action: p.adopt,
	}
}

func (p *program) adopt(c *cli.Context) error {
	paths := c.Args().Slice()
	if c.Bool("all") && len(paths) > 0 {
		return errors.New("--all takes every worktree, so it cannot have paths; pass one or the other")
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	if !c.Bool("all") && len(paths) == 0 {
		paths = []string{m.Dir}
	}
	adoptions, err := m.Sweeper.Adopt(c.Context, c.Bool("unlock"), paths...)
	if err != nil {
		return err
	}
	if len(adoptions) == 0 {
		p.hint("Every worktree has a lease already.")
	}
	changes, verbs := report.NewChanges("adopt"), map[string]string{}
	for _, adoption := range adoptions {
		changes.Add(adoption.Entry, adoption.Fresh || adoption.Unlocked, adoption.Err)
		switch {
		case adoption.Fresh && adoption.Unlocked:
			verbs[adoption.Worktree] = "Adopted and unlocked"
		case adoption.Fresh:
			verbs[adoption.Worktree] = "Adopted"
		case adoption.Unlocked:
			verbs[adoption.Worktree] = "Unlocked"
		default:
			verbs[adoption.Worktree] = "Already adopted"
		}
	}
	return p.showChanges(c, changes, func(change report.Change) {
		p.out.Line("%s %s: session %s.", verbs[change.Worktree], change.Worktree, change.ID)
	})
}
