package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// readActivity finds when each subject was last at work. The sessions' reflogs
// have been read already, and sessionsErr is the error of that.
//
// A plain branch's reflog matters in two cases. For an ancestor of the base, it tells a new
// branch from a merged one. For an upstream of another name, it tells a push from a start.
func (s *Sweeper) readActivity(ctx context.Context, f *facts, subjects []*subject, sessionsErr error) {
	plain := filter(subjects, func(sub *subject) bool {
		return !sub.isSession() && (sub.isAncestor() || f.followsAnotherName(sub))
	})
	err := cmp.Or(sessionsErr, s.readReflogs(ctx, plain))
	if err != nil {
		for _, sub := range append(plain, filter(subjects, (*subject).isSession)...) {
			sub.found = append(sub.found, failedCheck("its reflog", err))
		}
	}
	for _, sub := range subjects {
		if !sub.isSession() && !sub.isAncestor() {
			sub.Active = sub.Landed.TipTime
			continue
		}
		sub.moved = sub.lastMove(s.repo)
		//safety:false the grace runs from the reflog
		if sub.moved.After(sub.Active) {
			sub.Active = sub.moved
		}
		if sub.isSession() {
			sub.Empty = sub.hasNoWork()
			sub.Released = sub.releaseApplies()
		}
	}
}

func (s *Sweeper) readReflogs(ctx context.Context, subjects []*subject) error {
	var refs []string
	for _, sub := range subjects {
		if sub.Tip != "" {
			refs = append(refs, git.Heads+sub.Branch)
		}
		if sub.linked() && sub.tree.Head != "" {
			refs = append(refs, sub.tree.HeadRef())
		}
	}
	slices.Sort(refs)
	logs, err := s.repo.Reflogs(ctx, slices.Compact(refs))
	if err != nil {
		return fmt.Errorf("read reflogs: %w", err)
	}
	for _, sub := range subjects {
		sub.reflog = logs[git.Heads+sub.Branch]
		if sub.linked() {
			sub.headLog = logs[sub.tree.HeadRef()]
		}
	}
	return nil
}

// lastMove returns when the branch or the worktree's HEAD last changed.
func (sub *subject) lastMove(repo *git.Repo) time.Time {
	var moved time.Time
	for _, entry := range slices.Concat(sub.reflog, sub.headLog) {
		// An update of every session says nothing about who is at work in which.
		if !entry.ByUpdate() {
			moved = latest(moved, entry.Time)
		}
	}
	hasLease := sub.isSession() && !sub.adopting
	if moved.IsZero() && !hasLease {
		return repo.RefWritten(git.Heads + sub.Branch)
	}
	return moved
}

// hasNoWork reports that a session is at its start point, or has only followed its base.
func (sub *subject) hasNoWork() bool {
	if sub.Tip == "" {
		// A detached HEAD on the base's own line was only checked out, unless a commit was made there.
		onBase := sub.Landed.Witness != "" && sub.Landed.Witness == sub.Landed.Tip
		return onBase && !slices.ContainsFunc(sub.headLog, git.ReflogEntry.MadeCommit)
	}
	followedBase := sub.Landed.Witness == sub.Tip && git.OnlyMoved(sub.reflog, sub.Session.Start)
	return sub.Tip == sub.Session.Start || followedBase
}

// releaseApplies reports that a session was released, and has not moved since.
func (sub *subject) releaseApplies() bool {
	mark := sub.Session.Released
	switch {
	case mark == nil:
		return false
	case sub.Tip == "":
		return true
	case mark.Tip == "":
		// Another clone made the mark, and could not see the branch.
		return !sub.moved.After(mark.Time)
	}
	//safety:true a move ends a release
	return mark.Tip == sub.Tip
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
