package session

import (
	"context"

	"github.com/gitshepherd/git-shepherd/sweep"
)

// Reap sweeps this clone or, if one is named, a remote. A dry run returns the same plan, unexecuted.
func (m *Manager) Reap(ctx context.Context, remote string, dryRun bool, names ...string) (sweep.Outcome, error) {
	var plan sweep.Plan
	var err error
	switch {
	case dryRun && remote != "":
		plan, err = m.Sweeper.PlanRemote(ctx, remote, names...)
	case dryRun:
		plan, err = m.Sweeper.Plan(ctx, names...)
	case remote != "":
		return m.Sweeper.ReapRemote(ctx, remote, names...)
	default:
		return m.Sweeper.Reap(ctx, names...)
	}
	return plan.Outcome(), err
}
