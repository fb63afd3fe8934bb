package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) adoptCommand() *cli.Command {
	return &cli.Command{
		Name: "adopt", ArgsUsage: "[PATH…]",
		Usage: "lease worktrees that other tools made, so that they can be swept",
		Description: "A lease is dated from the worktree's last activity. The default is this worktree.\n\n" +
			"Example: git shepherd adopt --all",
		Flags: []cli.Flag{
			allFlag(),
			&cli.BoolFlag{Name: "unlock", Usage: "clear a lock whose reason names a pid that has ended"},
			baseFlag(), jsonFlag(),
		},
		Action: p.adopt,
	}
}

func (p *program) adopt(c *cli.Context) error {
	changes, err := app.Adopt(c.Context, app.AdoptRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Paths:       c.Args().Slice(),
		All:         c.Bool("all"),
		Unlock:      c.Bool("unlock"),
	})
	if err != nil {
		return err
	}
	if len(changes.Sessions) == 0 {
		p.hint("Every worktree has a lease already.")
	}
	return p.showChanges(c, changes, func(change report.Change) {
		p.out.Line("%s %s: session %s.", adoptionVerb(change), change.Worktree, change.ID)
	})
}

func adoptionVerb(change report.Change) string {
	switch {
	case change.Adopted && change.Unlocked:
		return "Adopted and unlocked"
	case change.Adopted:
		return "Adopted"
	case change.Unlocked:
		return "Unlocked"
	}
	return "Already adopted"
}
