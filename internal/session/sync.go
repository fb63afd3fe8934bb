package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// SyncOptions returns how this repository syncs. A short shepherd.keep must not expire a lease that is still live.
func (m *Manager) SyncOptions() ledger.SyncOptions {
	return ledger.SyncOptions{Keep: max(m.Sweeper.Policy.Keep, m.Sweeper.Policy.Grace)}
}

// syncTimeout is the longest that a push or a command waits for a sync that nobody asked for.
const syncTimeout = 4 * time.Second

// SyncIfOn is SyncBriefly with the remote that shepherd.sync names. It does nothing while sync is off.
func (m *Manager) SyncIfOn(ctx context.Context) error {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return err
	}
	remote, err := config.SyncRemote()
	if err != nil || remote == "" {
		return err
	}
	return m.SyncBriefly(ctx, remote)
}

// SyncBriefly exchanges the ledger with a remote. It never prompts, and soon gives up.
func (m *Manager) SyncBriefly(ctx context.Context, remote string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, syncTimeout, fmt.Errorf("no answer in %s", syncTimeout))
	defer cancel()
	options := m.SyncOptions()
	options.Unattended = true
	if _, err := m.Ledger.Sync(ctx, remote, options); err != nil {
		return fmt.Errorf("the ledger was not synced: %w", err)
	}
	return nil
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
		err := errors.New("this repository has several remotes; name one: `git shepherd sync REMOTE`")
		return "", ledger.SyncResult{}, err
	}
	result, err := m.Ledger.Sync(ctx, remote, m.SyncOptions())
	if err == nil && !settings.Sync.IsSet(config) {
		err = m.Repo.SetConfig(ctx, settings.Sync.Key, remote)
	}
	return remote, result, err
}
