package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

// ReadyRequest names the sessions whose work is finished, and waits to be merged.
type ReadyRequest struct {
	Caller
	// Sessions are IDs, names or branches. None means the current session.
	Sessions []string
	// Off takes the mark away.
	Off bool
}

// Ready marks sessions as ready to merge, which holds them until they land.
func Ready(ctx context.Context, request ReadyRequest) (*report.Changes, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	sessions, err := findOwnSessions(ctx, manager, request.Sessions...)
	if err != nil {
		return nil, err
	}
	changes := &report.Changes{Schema: report.Schema("ready"), Sessions: []report.Change{}}
	for _, entry := range sessions {
		changed, err := manager.SetReady(ctx, entry, !request.Off)
		changes.Sessions = append(changes.Sessions, changeOf(entry, changed, err))
	}
	return changes, nil
}
