package watch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const renewEvery = time.Hour

// renew renews the leases that are seen to be live. A plan would tell, but it reads every worktree.
func renew(ctx context.Context, m *session.Manager, sessions []sweep.Entry) error {
	due := slices.DeleteFunc(slices.Clone(sessions), func(e sweep.Entry) bool { return m.Ledger.Now().Sub(e.Session.Renewed) < renewEvery })
	if len(due) == 0 {
		return nil
	}
	inside := func(dir string, e sweep.Entry) bool {
		return e.Worktree != m.Repo.Root && files.Within(dir, e.Worktree)
	}
	processes, err := proc.Scan(func(dir string) bool {
		return slices.ContainsFunc(due, func(e sweep.Entry) bool { return inside(dir, e) })
	}, git.OwnCall)
	processes = slices.DeleteFunc(processes, func(p proc.Process) bool { return p.Own || m.Sweeper.Idle(p.PID) })
	for _, e := range due {
		held := e.Session.Holder != nil && proc.Identity(*e.Session.Holder).State() == proc.Running
		if held || slices.ContainsFunc(processes, func(p proc.Process) bool { return inside(p.Dir, e) }) {
			_, failed := m.Ledger.Renew(ctx, e.Session.ID)
			err = errors.Join(err, failed)
		}
	}
	return err
}

// followBranches makes each lease name the branch that its worktree has switched to, unless that is a protected one.
func followBranches(ctx context.Context, m *session.Manager, sessions []sweep.Entry) error {
	var switched []string
	for _, e := range sessions {
		if e.Branch != e.Session.Branch {
			switched = append(switched, e.Session.FullID())
		}
	}
	if len(switched) == 0 {
		return nil
	}
	plan, err := m.Sweeper.Plan(ctx, switched...)
	for _, e := range slices.DeleteFunc(plan.Entries, func(e sweep.Entry) bool { return e.Has(sweep.CodeProtected) }) {
		_, _, failed := m.Ledger.Announce(ctx, e.Session.ID, "switched", e.Branch, func(lease *ledger.Lease) bool {
			before := lease.Branch
			lease.Branch = e.Branch
			return before != e.Branch
		})
		err = errors.Join(err, failed)
	}
	return err
}
