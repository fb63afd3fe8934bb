package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) syncCommand() *cli.Command {
	return &cli.Command{
		Name: "sync", ArgsUsage: "[REMOTE]",
		Usage: "exchange leases and released marks with other clones",
		Description: "After the first time, the pre-push hook keeps them current. Names, branches and this host's name are sent; paths and prompts are not.\n\n" +
			"Example: git shepherd sync origin",
		Flags:  []cli.Flag{jsonFlag()},
		Action: p.sync,
	}
}

func (p *program) sync(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	m, err := p.open(c)
	if err != nil {
		return err
	}
	remote, result, err := m.Sync(c.Context, c.Args().First())
	if err != nil {
		return err
	}
	return p.show(c, report.NewSync(remote, result), func() {
		p.out.Line("Synced with %s: sent %s, removed %d; other clones have %s.",
			remote, display.Count(result.Sent, "lease"), result.Removed, display.Count(result.Foreign, "session"))
	})
}
