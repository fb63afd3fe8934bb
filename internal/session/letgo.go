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

// LetGo takes a session off the branches that spare names, so that they outlive its
// removal and another session can take them. TakeAgain undoes that.
func (m *Manager) LetGo(ctx context.Context, e sweep.Entry, spare func(branch string) bool) (takeAgain func(context.Context) error, err error) {
	var tree git.Worktree
	var leased string
	var detached bool
	err = m.Sweeper.Exclusively(ctx, func() (err error) {
		ctx := context.WithoutCancel(ctx)
		if tree, _, err = m.worktreeAt(ctx, e.Worktree); err != nil {
			return err
		}
		if tree.Branch != "" && spare(tree.Branch) {
			if err := m.Repo.Detach(ctx, tree.Path); err != nil {
				return err
			}
			detached = true
		}
		_, err = m.Ledger.Update(ctx, e.Session.ID, "leave branch", func(lease *ledger.Lease) bool {
			if lease.Branch == "" || !spare(lease.Branch) {
				return false
			}
			leased, lease.Branch = lease.Branch, ""
			return true
		})
		return err
	})
	takeAgain = func(ctx context.Context) error {
		ctx = context.WithoutCancel(ctx)
		return m.Sweeper.Exclusively(ctx, func() (err error) {
			if detached {
				err = m.reattach(ctx, tree)
			}
			if err == nil && leased != "" {
				_, err = m.Ledger.Update(ctx, e.Session.ID, "take branch", func(lease *ledger.Lease) bool { lease.Branch = leased; return true })
			}
			return err
		})
	}
	if err != nil {
		return nil, errors.Join(err, takeAgain(ctx))
	}
	return takeAgain, nil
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
