package queue

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Hooks and the check need the result as files. They get a worktree of their own, so
// that nothing they do, and no crash while they run, can touch the session's.
const (
	checkoutPrefix = "merging-"
	// checkoutLock keeps sweeps away from the worktree, and tells a later merge that it may remove it.
	checkoutLock = "temporary checkout of git shepherd merge; the next merge removes it"
)

// checkOut makes the temporary worktree, with HEAD at a commit and the files of a tree.
func (m *merge) checkOut(ctx context.Context, head, tree string) error {
	if err := m.addCheckout(ctx, head); err != nil {
		return err
	}
	return m.repo.FillWorktree(ctx, m.checkout, tree)
}

// addCheckout makes the temporary worktree, with HEAD at a commit and no files.
func (m *merge) addCheckout(ctx context.Context, head string) error {
	parent, err := m.Manager.WorktreesDir(ctx)
	if err != nil {
		return err
	}
	m.checkout = filepath.Join(parent, checkoutPrefix+strings.ToLower(rand.Text()[:8]))
	return m.repo.AddLockedWorktree(ctx, m.checkout, head, checkoutLock)
}

func (m *merge) removeCheckout() {
	if m.checkout != "" {
		removeWorktree(m.checkout, git.LinkedGitDir(m.checkout))
		m.checkout = ""
	}
}

// removeAbandonedCheckouts removes the worktrees of merges that were killed. Its caller holds the merge lock.
func removeAbandonedCheckouts(worktrees []git.Worktree) {
	for _, tree := range worktrees {
		//safety:true a merge removes only its own checkouts
		ours := tree.LockReason == checkoutLock && strings.HasPrefix(filepath.Base(tree.Path), checkoutPrefix)
		if ours && !tree.Main {
			removeWorktree(tree.Path, tree.AdminDir)
		}
	}
}

// removeWorktree leaves a worktree registered while any of its files stay, so that the next merge tries again.
func removeWorktree(dir, adminDir string) {
	if os.RemoveAll(dir) == nil && adminDir != "" {
		_ = os.RemoveAll(adminDir)
	}
}
