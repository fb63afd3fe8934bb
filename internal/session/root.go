package session

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// WorktreesDir returns the folder in which new sessions get their worktrees.
func (m *Manager) WorktreesDir(ctx context.Context) (string, error) {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return "", err
	}
	return m.worktreeRoot(config), nil
}

func (m *Manager) worktreeRoot(config *git.Config) string {
	root := settings.WorktreeRoot.Value(config)
	switch {
	case root == "":
		root = usualWorktreeRoot(m.Repo)
	case !filepath.IsAbs(root):
		root = filepath.Join(m.Repo.Root, root)
	}
	return files.RealPath(root)
}

// usualWorktreeRoot is a folder beside the repository, in plain sight and in no checkout.
func usualWorktreeRoot(repo *git.Repo) string {
	const suffix = ".worktrees"
	bare := repo.Root == repo.CommonDir
	superproject, _, isSubmodule := strings.Cut(repo.CommonDir, filepath.FromSlash("/.git/"))
	switch {
	case bare && strings.HasPrefix(filepath.Base(repo.Root), "."):
		// With project/.bare, the checkouts are kept in project.
		return filepath.Join(filepath.Dir(repo.Root), "worktrees")
	case bare:
		return strings.TrimSuffix(repo.Root, ".git") + suffix
	case isSubmodule:
		return superproject + "." + filepath.Base(repo.Root) + suffix
	}
	return repo.Root + suffix
}
