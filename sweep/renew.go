package sweep

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// renewEvery is how often a live lease is renewed.
const renewEvery = time.Hour

// TendLeases does for this clone's leases what each Reap does, without a plan. It
// renews those that are live, at most hourly. And where a session's worktree has
// switched to another branch that is not protected, its lease follows.
func (s *Sweeper) TendLeases(ctx context.Context) error {
	f, err := s.snapshot(ctx)
	if err != nil {
		return err
	}
	f.now = s.Ledger.Now()
	sessions := filter(f.subjects, (*subject).hasOwnLease)
	due := filter(sessions, f.renewalDue)
	addFound(due, s.readLiveness(ctx, due, nil))
	if slices.ContainsFunc(sessions, (*subject).switchedBranch) {
		// Before a first push there may be no base. The patterns protect all the same.
		f.base, _ = s.repo.FindBase(ctx, f.config, f.refs, s.Policy.Base)
		f.protected, err = s.protection(ctx, f)
		if err != nil {
			return err
		}
	}
	return s.tendLeases(ctx, f, sessions)
}

func (s *Sweeper) tendLeases(ctx context.Context, f *facts, sessions []*subject) error {
	var errs []error
	for _, sub := range sessions {
		if sub.switchedBranch() && len(f.protected.holds(sub.Branch)) == 0 {
			_, err := s.Ledger.Follow(ctx, sub.Session.ID, sub.Branch)
			errs = append(errs, err)
		}
		if f.renewalDue(sub) && sub.seenLive() {
			_, err := s.Ledger.Renew(ctx, sub.Session.ID)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// keptSessions lists the sessions that a decision holds, and whose leases this clone can write.
func (f *facts) keptSessions(holds decision) []*subject {
	var kept []*subject
	for i, sub := range f.subjects {
		if sub.hasOwnLease() && len(holds[i]) > 0 {
			kept = append(kept, sub)
		}
	}
	return kept
}

func (sub *subject) hasOwnLease() bool {
	return sub.isSession() && !sub.foreign() && sub.Session.Err == nil
}

func (sub *subject) switchedBranch() bool { return sub.Branch != sub.Session.Branch }

func (f *facts) renewalDue(sub *subject) bool { return f.now.Sub(sub.Session.Renewed) >= renewEvery }

// seenLive leaves out a holder that cannot be seen, which our own renewals must not keep alive.
func (sub *subject) seenLive() bool {
	holderSeen := sub.Session.Holder != nil && sub.holder == proc.Running
	return holderSeen || hasCode(sub.found, CodeHolder) || hasCode(sub.found, CodeProcess)
}
