package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// readActivity finds when each subject last moved, for those where it matters.
// The sessions' reflogs have been read already, with that outcome.
func (s *Sweeper) readActivity(ctx context.Context, subjects []*subject, sessionsErr error) {
	ancestors := slices.DeleteFunc(slices.Clone(subjects), func(sub *subject) bool { return sub.Session != nil || !sub.isAncestor() })
	err := cmp.Or(sessionsErr, s.readReflogs(ctx, ancestors))
	for _, sub := range subjects {
		if sub.Session == nil && !sub.isAncestor() {
			sub.Active = sub.Landed.TipTime
			continue
		}
		if err != nil {
			sub.found = append(sub.found, failedCheck("its reflog", err))
		}
		sub.date(s.repo)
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
		if sub.reflog = logs[git.Heads+sub.Branch]; sub.linked() {
			sub.headLog = logs[sub.tree.HeadRef()]
		}
	}
	return nil
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// date works out what follows from the reflogs.
func (sub *subject) date(repo *git.Repo) {
	for _, entry := range slices.Concat(sub.reflog, sub.headLog) {
		sub.moved = latest(sub.moved, entry.Time)
	}
	if sub.moved.IsZero() && (sub.Session == nil || sub.adopting) {
		sub.moved = repo.RefWritten(git.Heads + sub.Branch)
	}
	sub.Active = latest(sub.Active, sub.moved)
	if sub.Session == nil {
		return
	}
	followsBase := sub.Landed.Witness == sub.Tip && git.OnlyMoved(sub.reflog, sub.Session.Start)
	sub.Empty = sub.Tip != "" && (sub.Tip == sub.Session.Start || followsBase)
	if mark := sub.Session.Released; mark != nil {
		sub.Released = mark.Tip == sub.Tip || sub.Tip == "" || mark.Tip == "" && !sub.moved.After(mark.Time)
	}
}
