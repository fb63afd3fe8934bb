package session

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Rename gives a session a chosen name and, with moveBranch, its branch too. It returns the entry
// as it now is. The worktree stays where it is, so the agent's conversation can still be found.
func (m *Manager) Rename(ctx context.Context, entry sweep.Entry, name string, moveBranch bool) (sweep.Entry, error) {
	if len(slugWords(name)) == 0 {
		return entry, fmt.Errorf("the name %q has no letter and no digit; choose one that has", name)
	}
	id := entry.Session.ID
	err := m.Sweeper.Exclusively(ctx, func() error {
		entries, err := m.Sweeper.Entries(ctx)
		if err != nil {
			return err
		}
		name = unusedName(name, id, entries)
		if moveBranch {
			entry.Branch, err = m.moveBranch(ctx, entry, name)
			if err != nil {
				return err
			}
		}
		// Once the branch has moved, the lease must follow even after an interrupt.
		ctx := context.WithoutCancel(ctx)
		renamed, _, err := m.Ledger.Announce(ctx, id, "renamed", name, func(lease *ledger.Lease) bool {
			lease.Name = name
			lease.Flags.NamedAfter = ""
			if moveBranch {
				lease.Branch = entry.Branch
			}
			return true
		})
		entry.Session = &renamed
		return err
	})
	return entry, err
}

// moveBranch renames a session's branch after its new name, and returns what the branch is now called.
func (m *Manager) moveBranch(ctx context.Context, entry sweep.Entry, name string) (string, error) {
	config, refs, base, err := m.Repo.Survey(ctx, "")
	if err != nil {
		return "", err
	}
	id := entry.Session.ID
	if entry.Tip == "" || entry.Branch == base.Branch {
		return "", display.Errorf("session %s is on no branch of its own; leave out %s",
			id, display.Option("move-branch"))
	}
	branch, err := BranchName(config, refs, id, name)
	switch {
	case err != nil:
		return "", err
	case branch == entry.Branch:
		return branch, nil
	case refs.Get(git.Heads+branch).ID != "":
		return "", fmt.Errorf("the branch %s already exists; choose another name", branch)
	}
	return branch, m.Repo.RenameBranch(ctx, entry.Branch, branch)
}

// InheritName gives a session a name that has come free. Unlike Rename, it leaves a derived name derived.
func (m *Manager) InheritName(ctx context.Context, entry sweep.Entry, name string) error {
	return m.Sweeper.Exclusively(ctx, func() error {
		entries, err := m.Sweeper.Entries(ctx)
		if err != nil {
			return err
		}
		renamed, err := m.Ledger.Update(ctx, entry.Session.ID, "rename", func(lease *ledger.Lease) bool {
			lease.Name = unusedName(name, lease.ID, entries)
			return true
		})
		if err != nil {
			return err
		}
		*entry.Session = renamed
		return nil
	})
}
