package session

import (
	"cmp"
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// SyncOptions returns how this repository syncs. A short shepherd.keep must not expire a lease that is still live.
func (m *Manager) SyncOptions() ledger.SyncOptions {
	return ledger.SyncOptions{Keep: max(m.Sweeper.Policy.Keep, m.Sweeper.Policy.Grace)}
}

// Sync exchanges the ledger with a remote, or with the usual one, and returns
// its name. The first success turns syncing on.
func (m *Manager) Sync(ctx context.Context, remote string) (string, ledger.SyncResult, error) {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return "", ledger.SyncResult{}, err
	}
	configured, err := config.SyncRemote()
	if remote == "" && err != nil {
		return "", ledger.SyncResult{}, err
	}
	remote = cmp.Or(remote, configured, config.UsualRemote())
	if remote == "" && len(config.Remotes()) > 1 {
		return "", ledger.SyncResult{}, errors.New("this repository has several remotes; name one: `git shepherd sync REMOTE`")
	}
	result, err := m.Ledger.Sync(ctx, remote, m.SyncOptions())
	if err == nil && !settings.Sync.IsSet(config) {
		err = m.Repo.SetConfig(ctx, settings.Sync.Key, remote)
	}
	return remote, result, err
}
