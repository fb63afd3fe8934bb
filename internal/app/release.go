package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

// ReleaseRequest names the sessions that are finished.
type ReleaseRequest struct {
	Caller
	// Sessions are IDs, names or branches. None means the current session.
	Sessions []string
	// Force releases another clone's session too.
	Force bool
}

// Release marks sessions as finished, so that a sweep need not wait out their grace.
// Among several sessions, one that fails is a row of the report and stops no other.
func Release(ctx context.Context, request ReleaseRequest) (*report.Changes, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := findSessions(ctx, manager, request.Sessions...)
	if err != nil {
		return nil, err
	}
	changes := &report.Changes{Schema: report.Schema("release")}
	for _, entry := range entries {
		changed, err := manager.Release(ctx, entry, request.Force)
		if err != nil && len(entries) == 1 {
			return nil, err
		}
		changes.Sessions = append(changes.Sessions, changeOf(entry, changed, err))
	}
	request.shareLeases(ctx, manager)
	return changes, nil
}
