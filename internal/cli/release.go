package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (p *program) releaseCommand() *cli.Command {
	return &cli.Command{
		Name: "release", ArgsUsage: "[SESSION…]",
		Usage: "mark sessions as finished, so that a sweep need not wait",
		Description: "It removes nothing and touches no process. " +
			"The default is $GIT_SHEPHERD_SESSION, then this worktree's session.\n\n" +
			"Example: git shepherd release bk79",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "force", Usage: "act even on another clone's session"}, jsonFlag()},
		Action: p.release,
	}
}

func (p *program) release(c *cli.Context) error {
	changes, err := app.Release(c.Context, app.ReleaseRequest{
		Caller:   p.asCaller(),
		Sessions: c.Args().Slice(),
		Force:    c.Bool("force"),
	})
	if err != nil {
		return err
	}
	return p.showChanges(c, changes, func(change report.Change) {
		if change.Changed {
			p.out.Line("Released session %s.", change.ID)
		} else {
			p.out.Line("Session %s was already released.", change.ID)
		}
	})
}

// showChanges prints each success with done and each failure as it is.
func (p *program) showChanges(c *cli.Context, changes *report.Changes, done func(report.Change)) error {
	allDone := true
	for _, change := range changes.Sessions {
		allDone = allDone && change.Error == ""
	}
	return answer(allDone, p.show(c, changes, func() {
		for _, change := range changes.Sessions {
			if change.Error == "" {
				done(change)
			} else {
				p.hint("git shepherd: %s: %s", change.ID, change.Error)
			}
		}
	}))
}
