package app

import (
	"context"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// TrashRequest asks what can still be undone.
type TrashRequest struct {
	Caller
	// Remote lists the runs that swept that remote.
	Remote string
	// Forget first deletes this run, for good.
	Forget string
}

// Trash lists the runs that can still be undone, newest first.
func Trash(ctx context.Context, request TrashRequest) (*report.Trash, error) {
	if request.Remote != "" && request.Forget != "" {
		return nil, invalidf("%s is for this clone's trash; a remote's expires by itself, "+
			"at its next sweep after shepherd.keep", display.Option("forget"))
	}
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	if request.Remote != "" {
		if err := manager.Ledger.Fetch(ctx, request.Remote); err != nil {
			return nil, err
		}
	}
	if request.Forget != "" {
		if err := manager.Sweeper.Forget(ctx, request.Forget); err != nil {
			return nil, err
		}
		request.hint("Forgot the run %s.", request.Forget)
	}
	runs, err := manager.Ledger.Runs(ctx, request.Remote)
	if err != nil {
		return nil, err
	}
	trash := &report.Trash{Schema: report.Schema("trash"), Runs: []report.TrashRun{}}
	for _, run := range slices.Backward(runs) {
		listed := trashRunOf(run, manager.Sweeper.Policy.Keep)
		if len(listed.Items) > 0 || listed.Error != "" {
			trash.Runs = append(trash.Runs, listed)
		}
	}
	return trash, nil
}

func trashRunOf(run ledger.Run, keep time.Duration) report.TrashRun {
	listed := report.TrashRun{
		Run:    run.ID,
		Action: run.Action,
		Time:   timestamp(run.Time),
		Items:  []report.TrashItem{},
		Error:  errorText(run.Err),
	}
	if run.Err == nil {
		listed.Expires = timestamp(run.Time.Add(keep))
	}
	for _, item := range run.Items {
		if item.Undo == ledger.Restored {
			continue
		}
		listed.Items = append(listed.Items, report.TrashItem{
			Branch:   item.Branch,
			Tip:      item.Tip,
			Session:  item.Session,
			Unproved: item.Unproved,
		})
	}
	return listed
}
