package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// shownPaths is how many paths a line names before it counts the rest.
const shownPaths = 5

func (p *program) conflictsCommand() *cli.Command {
	return &cli.Command{
		Name: "conflicts", ArgsUsage: "[SESSION…] [-- PATH…]",
		Usage: "show which sessions would conflict with each other or with the base",
		Description: "It counts uncommitted work, changes nothing, and exits with 1 if there is a conflict.\n" +
			"With paths, it also names the other sessions that have changed them.\n\n" +
			"Example: git shepherd conflicts fix-login",
		Flags:  []cli.Flag{baseFlag(), fetchFlag(), fullFlag(), jsonFlag()},
		Action: p.conflicts,
	}
}

func (p *program) conflicts(c *cli.Context) error {
	args := c.Args().Slice()
	dashes := len(args) - p.afterDashes
	request := app.ConflictsRequest{
		Caller:      p.asCaller(),
		PlanOptions: planOptions(c),
		Sessions:    args[:dashes],
		Paths:       args[dashes:],
	}
	found, err := app.Conflicts(c.Context, request)
	if err != nil {
		return err
	}
	err = p.show(c, found, func() {
		p.printConflicts(found, c.Bool("full"))
		if len(request.Paths) > 0 {
			p.printEditing(found.Editing)
		}
	})
	for _, unchecked := range found.Unchecked {
		p.hint("git shepherd: session %s was not checked: %s", unchecked.Session, oneLine(unchecked.Error))
	}
	if err == nil && len(found.Conflicts) == 0 && len(found.Unchecked) > 0 {
		return exitError // A session that could not be checked may still conflict.
	}
	return answer(len(found.Conflicts) == 0, err)
}

func (p *program) printConflicts(found *report.Conflicts, full bool) {
	if len(found.Conflicts) == 0 && len(found.Unchecked) == 0 {
		p.out.Line("No conflicts.")
	}
	for _, conflict := range found.Conflicts {
		p.out.Styled(display.Yellow, "%s conflicts with %s", conflict.Label, conflict.WithLabel)
		paths := conflict.Paths
		if !full && len(paths) > shownPaths+1 {
			paths = paths[:shownPaths]
		}
		for _, path := range paths {
			p.out.Line("  %s", path)
		}
		if more := len(conflict.Paths) - len(paths); more > 0 {
			p.out.Styled(display.Faint, "  … %d more (--full shows them)", more)
		}
	}
	if len(found.Conflicts) > 0 {
		p.hint("%s", conflictAdvice(found.Conflicts[0]))
	}
}

func (p *program) printEditing(editing []report.Editing) {
	if len(editing) == 0 {
		p.out.Line("No other session has changed those paths.")
	}
	for _, other := range editing {
		p.out.Line("%s has changed %s", other.Label, display.Few(other.Paths, shownPaths))
	}
}

// printConflictsOf is the part of why that points out a session's conflicts.
func (p *program) printConflictsOf(conflicts []report.Conflict) {
	for _, conflict := range conflicts {
		p.out.Styled(display.Yellow, "It conflicts with %s in %s",
			conflict.WithLabel, display.Few(conflict.Paths, shownPaths))
		p.out.Line("  %s", conflictAdvice(conflict))
	}
}

func conflictAdvice(conflict report.Conflict) string {
	if !conflict.WithBase {
		return "Whichever is merged second must resolve it. " +
			"See the other side with `git shepherd diff " + conflict.With + "`."
	}
	rebase := "git rebase " + display.Quote(conflict.With)
	if conflict.LandedUpTo != "" {
		rebase = "git rebase --onto " + display.Quote(conflict.With) + " " + report.Short(conflict.LandedUpTo)
	}
	if conflict.Uncommitted {
		return "To resolve it, commit in the worktree of " + conflict.Session + ", and run `" + rebase + "` there."
	}
	return "To resolve it, run `" + rebase + "` in the worktree of " + conflict.Session + "."
}
