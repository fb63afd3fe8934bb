package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (a *app) syncCommand() *cli.Command {
	return &cli.Command{
		Name: "sync", ArgsUsage: "[REMOTE]",
		Usage: "exchange leases and released marks with other clones",
		Description: "After the first time, the pre-push hook keeps them current. Names, branches and this host's name are sent; paths and prompts are not.\n\n" +
			"Example: git shepherd sync origin",
		Flags:  []cli.Flag{jsonFlag()},
		Action: a.sync,
	}
}

func (a *app) sync(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	m, err := a.open(c)
	if err != nil {
		return err
	}
	remote, result, err := m.Sync(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return a.show(c, report.NewSync(remote, result), func() {
		a.out.Line("Synced with %s: sent %s, removed %d; other clones have %s.",
			remote, display.Count(result.Sent, "lease"), result.Removed, display.Count(result.Foreign, "session"))
	})
}
