package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// errTouched stops the plain removal of a worktree that is not as git checked it out.
var errTouched = errors.New("its worktree has been used")

// Abandon takes back a start. A worktree that holds anything new goes to the trash,
// or stays if it can't; the error then says which.
func (s *Started) Abandon(ctx context.Context) error {
	var err error
	if s.Session != nil {
		err = s.takeBack(context.WithoutCancel(ctx))
	}
	for _, dir := range s.madeFolders {
		_ = os.Remove(dir) // it stays if it is kept, or another start is using it
	}
	return err
}

func (s *Started) takeBack(ctx context.Context) error {
	reason := s.removeIfUnused(ctx)
	if reason == nil {
		return nil
	}
	// This process has given up, and must not keep the session live.
	holderErr := s.manager.setHolder(ctx, s.Session.ID, nil)
	if holderErr == nil && errors.Is(reason, errTouched) {
		run, err := s.discard(ctx)
		if err == nil {
			return fmt.Errorf("what was in its worktree is in the trash; `git shepherd undo %s` brings it back", run)
		}
		reason = err
	}
	return fmt.Errorf("session %s is kept: %w; see `git shepherd why %[1]s`", s.Session.ID, reason)
}

func (s *Started) removeIfUnused(ctx context.Context) error {
	if s.provisioned {
		if err := s.manager.Provision.TearDown(ctx, s.Entry); err != nil {
			return err
		}
	}
	return s.manager.Sweeper.Exclusively(ctx, func() error { return s.remove(ctx) })
}

// remove deletes a session that holds nothing, with no trash record.
func (s *Started) remove(ctx context.Context) error {
	m := s.manager
	current, err := m.Ledger.Session(ctx, s.Session.ID)
	if errors.Is(err, ledger.ErrNoSession) {
		return os.RemoveAll(m.Ledger.LocalDir(s.Session.ID))
	}
	if err != nil {
		return err
	}
	tree, registered, err := m.worktreeAt(ctx, s.Worktree)
	if err != nil {
		return err
	}
	if registered {
		if untouched, err := m.Repo.Untouched(ctx, tree, s.Tip); err != nil || !untouched {
			return errTouched
		}
	}
	updates := []git.RefUpdate{{Name: current.Ref, Old: current.Commit}}
	if s.newBranch {
		updates = append(updates, git.RefUpdate{Name: git.Heads + s.Branch, Old: s.Tip})
	}
	// This fails if the branch has just gained a commit, and then all of it stays.
	if err := m.Repo.UpdateRefs(ctx, "abandon start", updates...); err != nil {
		return err
	}
	if registered {
		err = errors.Join(os.RemoveAll(tree.Path), os.RemoveAll(tree.AdminDir))
	}
	return errors.Join(err, os.RemoveAll(m.Ledger.LocalDir(s.Session.ID)))
}

// discard sends the session to the trash, without any branch that it did not make.
func (s *Started) discard(ctx context.Context) (run string, err error) {
	m := s.manager
	if err := m.Ledger.SetLocal(s.Session.ID, ledger.Local{Worktree: s.Worktree}); err != nil {
		return "", err
	}
	notOurs := func(branch string) bool { return !s.newBranch || branch != s.Branch }
	rejoin, err := m.LeaveBranches(ctx, s.Entry, notOurs)
	if err != nil {
		return "", err
	}
	outcome, err := m.Sweeper.Discard(ctx, s.Session.FullID())
	switch {
	case err != nil:
	case len(outcome.Reaped) > 0:
		return outcome.Run, nil
	case len(outcome.Failed) > 0:
		err = outcome.Failed[0].Err
	default:
		err = errors.New(outcome.Kept[0].Holds[0].Detail)
	}
	return "", errors.Join(err, rejoin(ctx))
}

// FinishStart completes a session whose start was cut short. It overwrites no file.
func (m *Manager) FinishStart(ctx context.Context, entry sweep.Entry, local ledger.Local) error {
	dir := cmp.Or(entry.Worktree, local.Worktree)
	if entry.Worktree == "" {
		if err := m.Repo.AddWorktree(ctx, dir, entry.Branch, entry.Session.ID); err != nil {
			return err
		}
	}
	if err := m.Repo.FinishWorktree(ctx, dir, entry.Session.ID); err != nil {
		return err
	}
	return m.Ledger.SetLocal(entry.Session.ID, ledger.Local{Worktree: dir})
}
