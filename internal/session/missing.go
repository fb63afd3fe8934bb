package session

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// FolderIsMissing reports that a session of this clone had a worktree, whose folder is not there.
func (m *Manager) FolderIsMissing(entry sweep.Entry) bool {
	path := m.expectedFolder(entry)
	return path != "" && !files.Exists(path)
}

// expectedFolder returns where git has the worktree or, once git has pruned it, where it was made.
func (m *Manager) expectedFolder(entry sweep.Entry) string {
	if entry.Worktree != "" || entry.Session.Foreign || entry.Session.Err != nil {
		return entry.Worktree
	}
	local, _ := m.Ledger.Local(entry.Session.ID) // a record that cannot be read names no folder
	if local.Starting != nil || entry.Tip == "" {
		return ""
	}
	return local.Worktree
}

// CheckDeleted returns nil if a missing folder seems to have been deleted. If the
// folder may be elsewhere, with uncommitted work in it, the error says what to do.
func (m *Manager) CheckDeleted(ctx context.Context, entry sweep.Entry) error {
	if entry.Worktree == "" {
		parent := filepath.Dir(m.expectedFolder(entry))
		if !files.Exists(parent) {
			return fmt.Errorf("%s is not there; bring its drive back, or `mkdir -p %s`", parent, display.Quote(parent))
		}
		return nil
	}
	holds, err := m.Sweeper.Inspect(ctx, entry.Session.FullID())
	for _, hold := range holds {
		if hold.Code == sweep.CodeMissing {
			return fmt.Errorf("%s; %s", hold.Detail, hold.Remedy)
		}
	}
	return err
}

// CheckOutAgain makes anew the folder of a session that was deleted by hand, with
// its commits and whatever was staged, and sets it up. It returns the session as it is then.
func (m *Manager) CheckOutAgain(ctx context.Context, entry sweep.Entry) (sweep.Entry, error) {
	id := entry.Session.ID
	dir := m.expectedFolder(entry)
	err := m.Sweeper.Exclusively(ctx, func() error {
		if err := m.CheckDeleted(ctx, entry); err != nil {
			return err
		}
		if err := m.linkFolder(ctx, entry, dir); err != nil {
			return err
		}
		return m.Repo.FinishWorktree(ctx, dir, id)
	})
	if err != nil {
		return entry, fmt.Errorf("the worktree of session %s is missing: %w", id, err)
	}
	entry.Worktree = dir
	m.Provision.Say("Checked out %s again. What was neither committed nor staged went with the old folder.", dir)
	if err := m.Provision.SetUp(ctx, entry); err != nil {
		m.Provision.Say("git shepherd: %v", err)
	}
	return entry, nil
}

// linkFolder makes an empty worktree, with the session's own git folder if git still has that.
func (m *Manager) linkFolder(ctx context.Context, entry sweep.Entry, dir string) error {
	worktrees, err := m.Repo.Worktrees(ctx)
	if err != nil {
		return err
	}
	for _, tree := range worktrees {
		if tree.Session == entry.Session.ID {
			return git.LinkWorktree(dir, tree.AdminDir)
		}
	}
	return m.Repo.AddWorktree(ctx, dir, entry.Branch, entry.Session.ID)
}
