package session

import "context"

// WorktreesDir returns the folder in which new sessions get their worktrees.
func (m *Manager) WorktreesDir(ctx context.Context) (string, error) {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return "", err
	}
	return m.worktreeRoot(config), nil
}
