package session

import (
	"context"

	"github.com/gitshepherd/git-shepherd/sweep"
)

// Reap sweeps this clone. A dry run returns the same plan, unexecuted.
func (m *Manager) Reap(ctx context.Context, dryRun bool, names ...string) (sweep.Outcome, error) {
	if !dryRun {
		return m.Sweeper.Reap(ctx, names...)
	}
	plan, err := m.Sweeper.Plan(ctx, names...)
	return plan.Outcome(), err
}
