package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/hooks"
)

// sweepAfterStart runs the sweep that installed hooks ask for, sparing the new session.
// It opens the repository again, because the start's options were that session's alone.
func (c Caller) sweepAfterStart(ctx context.Context, sessionID string) {
	manager, err := c.open(ctx)
	if err != nil {
		c.relay(nil, err)
		return
	}
	c.relay(hooks.AfterStart(ctx, manager, sessionID))
}
