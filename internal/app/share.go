package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/session"
)

// shareLeases keeps the remote's ledger current, where sync is on. A use case calls it after it
// has changed leases. A failure is a complaint, since the work is done and the next sync catches up.
func (c Caller) shareLeases(ctx context.Context, manager *session.Manager) {
	if err := manager.SyncIfOn(ctx); err != nil {
		c.complain(err)
	}
}
