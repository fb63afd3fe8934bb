package doctor

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// checkInterruptedRuns finds the sweeps that were cut short. It takes the sweep's lock to fix them.
func (e *exam) checkInterruptedRuns(ctx context.Context) {
	sweeper := e.manager.Sweeper
	for _, run := range sweeper.Interrupted() {
		e.mendable("sweep", "the run "+run+" is under way, or was cut short", func() error {
			err := sweeper.FinishInterrupted(ctx)
			if !slices.Contains(sweeper.Interrupted(), run) {
				return nil // the error, if any, is another run's
			}
			return err
		})
	}
}

// checkLeftovers names the folders that sweeps have left on disk. It deletes none.
func (e *exam) checkLeftovers(ctx context.Context) {
	leftovers, err := e.manager.Sweeper.Leftovers(ctx)
	if err != nil {
		e.problem("sweep", err.Error(), "")
	}
	for _, leftover := range leftovers {
		if leftover.Spent {
			e.problem("sweep", leftover.Path+" could not be deleted",
				"unmount anything in it; then, if another user owns files there, as after Docker, "+
					"`sudo rm -rf "+display.Quote(leftover.Path)+"`")
		} else {
			e.problem("sweep", leftover.Path+" has files that a sweep could not put back or delete",
				"take what you need from it, and remove it")
		}
	}
}

// checkMissingFolder gives the remedy for a session whose folder is not there.
func (e *exam) checkMissingFolder(ctx context.Context, entry sweep.Entry) {
	id := entry.Session.ID
	detail := "the worktree of " + id + " is missing"
	if err := e.manager.CheckDeleted(ctx, entry); err != nil {
		e.problem("sessions", detail, err.Error())
		return
	}
	e.note("sessions", detail,
		"`git shepherd resume "+id+"` checks it out again; or `reap` removes it once its commits are safe")
}
