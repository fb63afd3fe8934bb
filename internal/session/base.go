package session

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Fetch refreshes the remotes of a base, or of the repository's bases if that is empty.
// It prunes the branches that they no longer have.
func (m *Manager) Fetch(ctx context.Context, base string) error {
	policy := m.Sweeper.Policy
	policy.Base = base
	fetched, err := m.Sweeper.With(policy).FetchBranches(ctx)
	return m.ExplainFetch(ctx, fetched, err)
}

// ExplainFetch tells the user what a fetch found. If there is no remote, its error names the option to leave out.
func (m *Manager) ExplainFetch(ctx context.Context, fetched sweep.Fetched, err error) error {
	for _, change := range fetched.NewDefaults {
		if old, _ := m.Repo.Resolve(ctx, git.Remotes+change.Remote+"/"+change.Was); old == "" {
			m.Provision.Say("The default branch of %s is now %s, and %s is gone.",
				change.Remote, change.Now, change.Was)
			continue
		}
		m.Provision.Say("The default branch of %s is now %s. To go on with %s: git config shepherd.base %s",
			change.Remote, change.Now, change.Was, display.Quote(change.Remote+"/"+change.Was))
	}
	for _, warning := range fetched.Warnings {
		m.Provision.Say("git shepherd: warning: %v", warning)
	}
	if errors.Is(err, sweep.ErrNoRemote) {
		return display.Errorf("%s needs a remote, and this repository has none; leave it out", display.Option("fetch"))
	}
	return err
}

// Base resolves name, or finds the repository's base if name is empty.
func (m *Manager) Base(ctx context.Context, name string) (git.Base, error) {
	_, _, base, err := m.Repo.Survey(ctx, name)
	return base, err
}
