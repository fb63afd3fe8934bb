package cli

import (
	"context"

	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) setupCommand() *cli.Command {
	return &cli.Command{
		Name: "setup", ArgsUsage: "[SESSION…]",
		Usage: "copy the included files and run shepherd.setup, as start does",
		Description: "Use it after a set-up failed, or for an adopted worktree. It overwrites no file.\n\n" +
			"Example: git shepherd setup bk79",
		Flags:  []cli.Flag{allFlag(), jsonFlag()},
		Action: func(c *cli.Context) error { return p.provision(c, "Set up", app.SetUp) },
	}
}

func (p *program) teardownCommand() *cli.Command {
	return &cli.Command{
		Name: "teardown", ArgsUsage: "[SESSION…]",
		Usage: "run shepherd.teardown now, as a sweep would",
		Description: "A success lifts the hold that a failed teardown left. The session stays.\n\n" +
			"Example: git shepherd teardown bk79",
		Flags:  []cli.Flag{allFlag(), jsonFlag()},
		Action: func(c *cli.Context) error { return p.provision(c, "Tore down", app.TearDown) },
	}
}

type provisionUseCase func(context.Context, app.ProvisionRequest) (*report.Changes, error)

func (p *program) provision(c *cli.Context, verb string, do provisionUseCase) error {
	changes, err := do(c.Context, app.ProvisionRequest{
		Caller:    p.asCaller(),
		Selection: app.Selection{Sessions: c.Args().Slice(), All: c.Bool("all")},
	})
	if err != nil {
		return err
	}
	return p.showChanges(c, changes, func(change report.Change) { p.out.Line("%s session %s.", verb, change.ID) })
}
