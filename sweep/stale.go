package sweep

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// markStale finds the unlanded work that nobody has touched for Policy.OlderThan.
func (s *Sweeper) markStale(ctx context.Context, f *facts, subjects []*subject) error {
	if s.Policy.OlderThan <= 0 || !s.Policy.Clean || s.Policy.Unattended {
		return nil
	}
	unlanded := filter(subjects, (*subject).couldBeAbandoned)
	// A plain branch is dated by its tip so far, and an old commit may have been checked out today.
	plain := filter(unlanded, func(sub *subject) bool { return !sub.isSession() })
	if err := s.readReflogs(ctx, plain); err != nil {
		return err
	}
	for _, sub := range unlanded {
		touched := latest(sub.Active, sub.Landed.TipTime)
		touched = latest(touched, sub.lastMove(s.repo))
		touched = latest(touched, sub.lastEdit(f.now))
		sub.Active = touched
		//safety:true only what nobody has touched is stale
		sub.Stale = f.now.Sub(touched) >= s.Policy.OlderThan
	}
	return nil
}

// couldBeAbandoned reports commits that are not in the base, or only files that were never committed.
func (sub *subject) couldBeAbandoned() bool {
	if sub.isSession() && sub.Session.Flags.Pull.State == ledger.PullOpen {
		return false // It waits for others, and has not been given up.
	}
	status := sub.contents.status
	if sub.Empty {
		return len(status.Changed)+len(status.Untracked) > 0
	}
	//safety:true reverted and unknown are never stale
	return sub.notLanded()
}

// lastEdit returns when an uncommitted or ignored file of the worktree last changed, or now if that cannot be told.
func (sub *subject) lastEdit(now time.Time) time.Time {
	var edited time.Time
	status := sub.contents.status
	for _, name := range slices.Concat(status.Changed, status.Untracked, status.Ignored) {
		path := filepath.Join(sub.Worktree, name)
		info, err := os.Lstat(path)
		// A deletion shows in the time of the nearest folder that is left.
		for errors.Is(err, fs.ErrNotExist) && path != sub.Worktree {
			path = filepath.Dir(path)
			info, err = os.Lstat(path)
		}
		if err != nil {
			return now
		}
		edited = latest(edited, info.ModTime())
	}
	return edited
}

// despiteStaleness returns the holds that still keep stale work. It goes as Discard would
// take it, but for what undo brought back, which a person has asked for.
func despiteStaleness(holds []Hold) []Hold {
	return filter(holds, func(hold Hold) bool { return hold.Code == CodeRestored || !hold.Code.Info().Discardable })
}
