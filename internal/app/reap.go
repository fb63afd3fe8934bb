package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
)

// ReapRequest says what to sweep.
type ReapRequest struct {
	Caller
	PlanOptions
	// Names limits the sweep to these sessions and branches.
	Names []string
	// Remote sweeps that remote's branches, in place of this clone's.
	Remote string
	RemoteLimits
	// DryRun reports the same plan, and changes nothing.
	DryRun bool
}

// Reap removes the sessions and branches that are spent, as one run that Undo can bring back.
func Reap(ctx context.Context, request ReapRequest) (*report.Reap, error) {
	if request.Remote != "" || request.limited() {
		return reapRemote(ctx, request)
	}
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	outcome, err := manager.Reap(ctx, request.DryRun, request.Names...)
	if err != nil {
		return nil, err
	}
	if !request.DryRun {
		request.shareLeases(ctx, manager)
	}
	reap := reapOf(outcome)
	reap.DryRun = request.DryRun
	return &reap, nil
}

// DiscardRequest names the attempts to throw away.
type DiscardRequest struct {
	Caller
	PlanOptions
	Names []string
}

// Discard removes sessions and branches whatever their verdict, and puts their work in the trash.
func Discard(ctx context.Context, request DiscardRequest) (*report.Reap, error) {
	manager, err := request.openWith(ctx, request.PlanOptions)
	if err != nil {
		return nil, err
	}
	outcome, err := manager.Sweeper.Discard(ctx, request.Names...)
	if err != nil {
		return nil, err
	}
	request.shareLeases(ctx, manager)
	discarded := reapOf(outcome)
	for i, entry := range outcome.Reaped {
		if entry.Dirty {
			discarded.Reaped[i].Row.Reason += "; its uncommitted files are in the trash"
		}
	}
	return &discarded, nil
}
