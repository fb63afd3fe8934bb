package session

import (
	"context"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// PlanName is the file in which a session with a worktree of its own writes its plan.
const PlanName = ".shepherd-plan.md"

// PlanFile returns where a session with a plan gate writes its plan.
func (m *Manager) PlanFile(entry sweep.Entry) string {
	if entry.Worktree == m.Repo.Root {
		// Several sessions may share the main checkout.
		return filepath.Join(entry.Worktree, ".shepherd-plan-"+entry.Session.ID+".md")
	}
	return filepath.Join(entry.Worktree, PlanName)
}

// SetFirstFlags gives a session that has just started its flags, and keeps its plan and uploads out of commits.
func (m *Manager) SetFirstFlags(ctx context.Context, entry sweep.Entry, flags ledger.Flags) error {
	if flags != entry.Session.Flags {
		flagged, err := m.Ledger.Update(ctx, entry.Session.ID, "flag", func(lease *ledger.Lease) bool {
			lease.Flags = flags
			return true
		})
		if err != nil {
			return err
		}
		*entry.Session = flagged
	}
	return m.Repo.Exclude("/.shepherd-*")
}

// ChangeFlags changes a session's flags, in the entry too. If that changes anything, it records an event.
func (m *Manager) ChangeFlags(
	ctx context.Context, entry sweep.Entry, event, detail string, change func(*ledger.Flags),
) (changed bool, err error) {
	now, changed, err := m.Ledger.Announce(ctx, entry.Session.ID, event, detail, func(lease *ledger.Lease) bool {
		before := lease.Flags
		change(&lease.Flags)
		return lease.Flags != before
	})
	if err != nil {
		return false, err
	}
	*entry.Session = now
	return changed, nil
}

// SetReady marks a session as ready to merge, or takes that back.
func (m *Manager) SetReady(ctx context.Context, entry sweep.Entry, ready bool) (changed bool, err error) {
	event := "ready"
	if !ready {
		event = "unready"
	}
	return m.ChangeFlags(ctx, entry, event, "", func(flags *ledger.Flags) { flags.Ready = ready })
}
