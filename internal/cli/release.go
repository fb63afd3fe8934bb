package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

func (a *app) releaseCommand() *cli.Command {
	return &cli.Command{
		Name: "release", ArgsUsage: "[SESSION…]",
		Usage: "mark sessions as finished, so that a sweep need not wait",
		Description: "It removes nothing and touches no process. The default is $GIT_SHEPHERD_SESSION, then this worktree's session.\n\n" +
			"Example: git shepherd release bk79",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "force", Usage: "act even on another clone's session"}, jsonFlag()},
		Action: a.release,
	}
}

func (a *app) release(c *cli.Context) error {
	m, err := a.open(c)
	if err != nil {
		return err
	}
	entries, err := m.Find(c.Context, c.Args().Slice()...)
	if err != nil {
		return err
	}
	changes := report.NewChanges("release")
	for _, entry := range entries {
		changed, err := m.Release(c.Context, entry, c.Bool("force"))
		if err != nil && len(entries) == 1 {
			return err
		}
		changes.Add(entry, changed, err)
	}
	return a.showChanges(c, changes, func(change report.Change) {
		if change.Changed {
			a.out.Line("Released session %s.", change.ID)
		} else {
			a.out.Line("Session %s was already released.", change.ID)
		}
	})
}

// showChanges prints each success with done and each failure as it is.
func (a *app) showChanges(c *cli.Context, changes *report.Changes, done func(report.Change)) error {
	allDone := true
	for _, change := range changes.Sessions {
		allDone = allDone && change.Error == ""
	}
	return answer(allDone, a.show(c, changes, func() {
		for _, change := range changes.Sessions {
			if change.Error == "" {
				done(change)
			} else {
				a.hint("git shepherd: %s: %s", change.ID, change.Error)
			}
		}
	}))
}
