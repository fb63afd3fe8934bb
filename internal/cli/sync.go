package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
)

func (p *program) syncCommand() *cli.Command {
	return &cli.Command{
		Name: "sync", ArgsUsage: "[REMOTE]",
		Usage: "exchange leases and released marks with other clones",
		Description: "After the first time, pushes, releases, sweeps and fetches keep them current. " +
			"Sessions' names, branches, your name and this host's are sent; paths and prompts are not.\n\n" +
			"Example: git shepherd sync origin",
		Flags:  []cli.Flag{jsonFlag()},
		Action: p.sync,
	}
}

func (p *program) sync(c *cli.Context) error {
	if _, err := atMost(c, 1); err != nil {
		return err
	}
	synced, err := app.Sync(c.Context, app.SyncRequest{Caller: p.asCaller(), Remote: c.Args().First()})
	if err != nil {
		return err
	}
	return p.show(c, synced, func() {
		p.out.Line("Synced with %s: sent %s, removed %d; other clones have %s.", synced.Remote,
			display.Count(synced.Sent, "lease"), synced.Removed, display.Count(synced.Foreign, "session"))
	})
}
