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
	bare := m.Repo.Root == m.Repo.CommonDir
	switch {
	case root == "" && bare:
		root = strings.TrimSuffix(m.Repo.Root, ".git") + ".worktrees"
	case root == "":
		root = m.Repo.Root + ".worktrees"
	case !filepath.IsAbs(root):
		root = filepath.Join(m.Repo.Root, root)
	}
	return files.RealPath(root)
}
