package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Abandon takes back a start in which nobody has worked yet.
func (s *Started) Abandon(ctx context.Context) error {
	m := s.manager
	if s.Session != nil {
		ctx = context.WithoutCancel(ctx)
		if s.provisioned {
			if err := m.Provision.TearDown(ctx, s.Entry); err != nil {
				return fmt.Errorf("session %s is kept: %w", s.Session.ID, err)
			}
		}
		if err := m.Sweeper.Exclusively(ctx, func() error { return s.unmake(ctx) }); err != nil {
			return fmt.Errorf("session %s is left half-made (%w); run `git shepherd doctor --fix`", s.Session.ID, err)
		}
	}
	for _, dir := range s.madeFolders {
		_ = os.Remove(dir) // it stays if another start is using it
	}
	return nil
}

func (s *Started) unmake(ctx context.Context) error {
	m := s.manager
	current, err := m.Ledger.Session(ctx, s.Session.ID)
	if errors.Is(err, ledger.ErrNoSession) {
		return os.RemoveAll(m.Ledger.LocalDir(s.Session.ID))
	}
	if err != nil {
		return err
	}
	updates := []git.RefUpdate{{Name: current.Ref, Old: current.Commit}}
	if s.newBranch {
		updates = append(updates, git.RefUpdate{Name: git.Heads + s.Branch, Old: s.Tip})
	}
	// This fails if the branch has gained a commit, and then all of it stays.
	if err := m.Repo.UpdateRefs(ctx, "abandon start", updates...); err != nil {
		return err
	}
	admin := git.LinkedGitDir(s.Worktree)
	if filepath.Dir(admin) != filepath.Join(m.Repo.CommonDir, "worktrees") {
		admin = ""
	}
	return errors.Join(os.RemoveAll(s.Worktree), os.RemoveAll(admin), os.RemoveAll(m.Ledger.LocalDir(s.Session.ID)))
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
