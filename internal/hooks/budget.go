package hooks

import (
	"context"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// withinBudget returns the context that bounds all of one hook's work, since a person is waiting for git.
//
// Teardowns end well before it does, so that the sweep has time to remove the rest. None
// begins in the second half of their time, so a teardown that is stopped really was slow.
func withinBudget(ctx context.Context, m *session.Manager, config *git.Config) (context.Context, func(), error) {
	budget, err := settings.HookTimeout.Read(config)
	if err != nil {
		return nil, nil, err
	}
	now := time.Now()
	forTeardowns := budget * 7 / 10
	m.Provision.Hook = &provision.HookLimits{
		BeginBy:  now.Add(forTeardowns / 2),
		EndBy:    now.Add(forTeardowns),
		Patience: budget / 25,
	}
	cause := fmt.Errorf("the hook stopped after %s; run `git shepherd reap`, or raise %s",
		budget, settings.HookTimeout.Key)
	limited, cancel := context.WithTimeoutCause(ctx, budget, cause)
	return limited, cancel, nil
}
