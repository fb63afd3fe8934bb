package session

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Fetch refreshes the base's remote, and prunes the branches that it no longer has.
func (m *Manager) Fetch(ctx context.Context, base string) error {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return err
	}
	// Until the base is known, which a first fetch may change, every remote could have it.
	names := config.Remotes()
	if found, err := m.Base(ctx, base); err == nil && found.Remote != "" {
		names = []string{found.Remote}
	}
	if len(names) == 0 {
		return display.Errorf("%s needs a remote, and this repository has none; leave it out", display.Option("fetch"))
	}
	for _, name := range names {
		remote, err := m.Repo.Remote(config, name)
		if err == nil {
			err = remote.Fetch(ctx, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Base resolves name, or finds the repository's base if name is empty.
func (m *Manager) Base(ctx context.Context, name string) (git.Base, error) {
	_, _, base, err := m.Repo.Survey(ctx, name)
	return base, err
}
