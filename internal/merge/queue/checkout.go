package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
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
	parent, err := m.Manager.WorktreesDir(ctx)
	if err != nil {
		return err
	}
	m.checkout = filepath.Join(parent, checkoutPrefix+strings.ToLower(rand.Text()[:8]))
	if err := m.repo.AddLockedWorktree(ctx, m.checkout, head, checkoutLock); err != nil {
		return err
	}
	return m.repo.FillWorktree(ctx, m.checkout, tree)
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

// commitWithHooks makes the commit with `git commit`, whose hooks may change it or refuse it.
func (m *merge) commitWithHooks(ctx context.Context, commit git.NewCommit) (string, error) {
	m.Progress("running the commit hooks")
	if err := m.checkOut(ctx, commit.Parent, commit.Tree); err != nil {
		return "", err
	}
	if err := m.lendIgnoredFiles(ctx); err != nil {
		return "", err
	}
	id, err := m.repo.CommitIn(ctx, m.checkout, commit, insideVar+"="+m.repo.CommonDir)
	return id, commitRefusal(err)
}

// lendIgnoredFiles links the ignored files of the session's worktree into the temporary one. Hooks
// often live there, as husky's do, or need tools that were installed there.
func (m *merge) lendIgnoredFiles(ctx context.Context) error {
	lender := cmp.Or(m.source, m.base.checkout)
	if lender == nil {
		return nil
	}
	ignored := m.ignored
	if m.source == nil {
		status, err := m.repo.Status(ctx, lender.Path)
		if err != nil {
			return err
		}
		ignored = status.Ignored
	}
	var problems []error
	for _, name := range ignored {
		// An ignore pattern for a folder does not match a link, so a folder is made, and its entries are linked.
		names := []string{name}
		if strings.HasSuffix(name, "/") {
			names = entriesOf(lender.Path, name)
		}
		for _, name := range names {
			problems = append(problems, link(filepath.Join(lender.Path, name), filepath.Join(m.checkout, name)))
		}
	}
	return errors.Join(problems...)
}

func entriesOf(root, folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // A hook that needs the folder says so.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = folder + entry.Name()
	}
	return names
}

// link leaves a path that the result has a file of its own for.
func link(target, path string) error {
	if files.Exists(path) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.Symlink(target, path)
}
