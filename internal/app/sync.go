package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

// SyncRequest names the remote to exchange leases with.
type SyncRequest struct {
	Caller
	// Remote may be empty, for shepherd.sync or the usual remote.
	Remote string
}

// Sync exchanges leases and released marks with other clones. The first success turns syncing on.
func Sync(ctx context.Context, request SyncRequest) (*report.Sync, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	remote, result, err := manager.Sync(ctx, request.Remote)
	if err != nil {
		return nil, err
	}
	return &report.Sync{
		Schema:  report.Schema("sync"),
		Remote:  remote,
		Sent:    result.Sent,
		Removed: result.Removed,
		Foreign: result.Foreign,
	}, nil
}
