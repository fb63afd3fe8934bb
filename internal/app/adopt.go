package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// AdoptRequest names the worktrees to lease.
type AdoptRequest struct {
	Caller
	PlanOptions
	// Paths are folders of worktrees. None means the caller's own.
	Paths []string
	// All takes every worktree that has no lease.
	All bool
	// Unlock clears a lock whose reason names a pid that has ended.
	Unlock bool
}

// Adopt leases worktrees that other tools made, so that they can be swept.
func Adopt(ctx context.Context, request AdoptRequest) (*report.Changes, error) {
	if request.All && len(request.Paths) > 0 {
		return nil, invalidf("%s takes every worktree, so it cannot have paths; pass one or the other",
			display.Option("all"))
	}
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	paths := request.Paths
	if !request.All && len(paths) == 0 {
		paths = []string{manager.Dir}
	}
	adoptions, err := manager.Sweeper.Adopt(ctx, request.Unlock, paths...)
	if err != nil {
		return nil, err
	}
	return &report.Changes{Schema: report.Schema("adopt"), Sessions: convert(adoptions, adoptionOf)}, nil
}

func adoptionOf(adoption sweep.Adoption) report.Change {
	change := changeOf(adoption.Entry, adoption.Fresh || adoption.Unlocked, adoption.Err)
	change.Adopted = adoption.Fresh
	change.Unlocked = adoption.Unlocked
	return change
}
