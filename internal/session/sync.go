package session

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const syncKey = "shepherd.sync"

// SyncRemote returns the remote that shepherd.sync shares the ledger with, or "" if it is off.
func SyncRemote(config *git.Config) string {
	if value := config.Get(syncKey); slices.Contains(config.Remotes(), value) {
		return value
	}
	if on, _ := config.Bool(syncKey, false); on {
		return usualRemote(config)
	}
	return ""
}

func usualRemote(config *git.Config) string {
	if remotes := config.Remotes(); len(remotes) == 1 {
		return remotes[0]
	}
	if slices.Contains(config.Remotes(), "origin") {
		return "origin"
	}
	return ""
}

// Sync exchanges the ledger with a remote, or with the usual one, and returns
// its name. The first success turns syncing on.
func (m *Manager) Sync(ctx context.Context, remote string) (string, ledger.SyncResult, error) {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return "", ledger.SyncResult{}, err
	}
	for _, choice := range []string{SyncRemote(config), usualRemote(config)} {
		if remote == "" {
			remote = choice
		}
	}
	if remote == "" && len(config.Remotes()) > 1 {
		return "", ledger.SyncResult{}, errors.New("this repository has several remotes; name one: `git shepherd sync REMOTE`")
	}
	result, err := m.Ledger.Sync(ctx, remote, ledger.SyncOptions{Keep: m.Sweeper.Policy.Keep})
	if err == nil && len(config.All(syncKey)) == 0 {
		err = m.Repo.SetConfig(ctx, syncKey, remote)
	}
	return remote, result, err
}
