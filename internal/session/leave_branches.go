package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// LeaveBranches takes a session off the branches that keep accepts, so that they outlive its
// removal and another session can take them. It returns what puts the session back on them.
func (m *Manager) LeaveBranches(
	ctx context.Context, entry sweep.Entry, keep func(branch string) bool,
) (rejoin func(context.Context) error, err error) {
	left := &leftBranches{manager: m, session: entry.Session.ID}
	err = m.Sweeper.Exclusively(ctx, func() error {
		return left.leave(context.WithoutCancel(ctx), entry.Worktree, keep)
	})
	if err != nil {
		return nil, errors.Join(err, left.rejoin(ctx))
	}
	return left.rejoin, nil
}

// leftBranches records which branches a session was taken off.
type leftBranches struct {
	manager *Manager
	session string
	// detached is its worktree as that was, or nil if the worktree stayed on its branch.
	detached *git.Worktree
	// leased is the branch that its lease named, or "" if the lease still does.
	leased string
}

func (l *leftBranches) leave(ctx context.Context, worktree string, keep func(branch string) bool) error {
	m := l.manager
	tree, _, err := m.worktreeAt(ctx, worktree)
	if err != nil {
		return err
	}
	if tree.Branch != "" && keep(tree.Branch) {
		if err := m.Repo.Detach(ctx, tree.Path); err != nil {
			return err
		}
		l.detached = &tree
	}
	_, err = m.Ledger.Update(ctx, l.session, "leave branch", func(lease *ledger.Lease) bool {
		if lease.Branch == "" || !keep(lease.Branch) {
			return false
		}
		l.leased = lease.Branch
		lease.Branch = ""
		return true
	})
	return err
}

func (l *leftBranches) rejoin(ctx context.Context) error {
	m := l.manager
	ctx = context.WithoutCancel(ctx)
	return m.Sweeper.Exclusively(ctx, func() error {
		if l.detached != nil {
			if err := m.reattach(ctx, *l.detached); err != nil {
				return err
			}
		}
		if l.leased == "" {
			return nil
		}
		_, err := m.Ledger.Update(ctx, l.session, "take branch", func(lease *ledger.Lease) bool {
			lease.Branch = l.leased
			return true
		})
		return err
	})
}

// reattach puts a worktree back on the branch that it had, unless another has taken that.
func (m *Manager) reattach(ctx context.Context, was git.Worktree) error {
	dir, err := m.Repo.CheckedOutIn(ctx, was.Branch)
	if dir != "" {
		err = fmt.Errorf("that is checked out in %s", dir)
	}
	if err == nil {
		err = m.Repo.Reattach(ctx, was.Path, was.Branch, was.Head)
	}
	if err != nil {
		return fmt.Errorf("%s keeps its files and commits, but is no longer on %s: %w", was.Path, was.Branch, err)
	}
	return nil
}

// worktreeAt returns the linked worktree in a folder.
func (m *Manager) worktreeAt(ctx context.Context, dir string) (tree git.Worktree, found bool, err error) {
	worktrees, err := m.Repo.Worktrees(ctx)
	if i := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return !w.Main && w.Path == dir }); i >= 0 {
		return worktrees[i], true, err
	}
	return tree, false, err
}
