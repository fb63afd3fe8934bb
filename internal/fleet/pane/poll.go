package pane

import (
	"context"
	"time"
)

// Poll calls done, with a pause before each call, until it is true, it fails or the time is up.
// A terminal tells nobody when it changes, so every wait on a pane is a poll.
func Poll(ctx context.Context, pause, limit time.Duration, done func() (bool, error)) (bool, error) {
	began := time.Now()
	for {
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-time.After(pause):
		}
		finished, err := done()
		if finished || err != nil || time.Since(began) > limit {
			return finished, err
		}
	}
}

// Forever is a limit of Poll that never runs out.
const Forever = time.Duration(1<<63 - 1)
