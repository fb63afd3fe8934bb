package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
)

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
	discarded, err := app.Discard(c.Context, app.DiscardRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Names:       c.Args().Slice(),
	})
	if err != nil {
		return err
	}
	return p.showReap(c, discarded, "Discarded", true)
}
