package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// TrashRequest asks what can still be undone.
type TrashRequest struct {
	Caller
	// Name is a run, a session or a branch. Only that is listed, with its commits and saved files.
	Name string
	// Remote lists the runs that swept that remote.
	Remote string
	// Forget first deletes this run, for good.
	Forget string
	// Confirm is asked before Forget drops the last copy of some work. It is nil where nobody can answer.
	Confirm func(run report.TrashRun) bool
}

// Trash lists the runs that can still be undone, newest first.
func Trash(ctx context.Context, request TrashRequest) (*report.Trash, error) {
	switch {
	case request.Remote != "" && request.Forget != "":
		return nil, invalidf("%s is for this clone's trash; a remote's expires by itself, "+
			"at its next sweep after shepherd.keep, or goes with `git push REMOTE --delete refs/shepherd/trash/RUN`",
			display.Option("forget"))
	case request.Name != "" && request.Forget != "":
		return nil, invalidf("%s takes a whole run; leave out %q", display.Option("forget"), request.Name)
	}
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	trash := &report.Trash{Schema: report.Schema("trash"), Runs: []report.TrashRun{}}
	if request.Remote != "" {
		if err := manager.Ledger.Fetch(ctx, request.Remote); err != nil {
			return nil, err
		}
	}
	if request.Forget != "" {
		trash.Forgotten, err = request.forget(ctx, manager.Sweeper)
		if err != nil {
			return nil, err
		}
	}
	runs, err := manager.Ledger.Runs(ctx, request.Remote)
	if err != nil {
		return nil, err
	}
	for _, run := range slices.Backward(runs) {
		listed, err := request.list(ctx, manager.Sweeper, run)
		if err != nil {
			return nil, err
		}
		if len(listed.Items) > 0 || listed.Error != "" {
			trash.Runs = append(trash.Runs, listed)
		}
	}
	if request.Name != "" && len(trash.Runs) == 0 {
		return nil, fmt.Errorf("the trash has nothing named %q; see `git shepherd trash`", request.Name)
	}
	return trash, nil
}

// list returns as much of a run as the request asks for.
func (r TrashRequest) list(ctx context.Context, sweeper *sweep.Sweeper, run ledger.Run) (report.TrashRun, error) {
	if r.Name == "" {
		return trashRunOf(sweeper, run), nil
	}
	if run.ID != r.Name {
		run.Items = slices.DeleteFunc(run.Items, func(item ledger.Item) bool { return !item.Named(r.Name) })
		if len(run.Items) == 0 {
			return report.TrashRun{}, nil
		}
	}
	return trashRunInFull(ctx, sweeper, run)
}

// forget deletes the request's run, and returns what it had.
func (r TrashRequest) forget(ctx context.Context, sweeper *sweep.Sweeper) (*report.TrashRun, error) {
	runs, err := sweeper.Ledger.Runs(ctx, "")
	if err != nil {
		return nil, err
	}
	var contents report.TrashRun
	// Forget says what is wrong with a run that is not there.
	if i := slices.IndexFunc(runs, func(run ledger.Run) bool { return run.ID == r.Forget }); i >= 0 {
		contents, err = trashRunInFull(ctx, sweeper, runs[i])
		if err != nil {
			return nil, err
		}
	}
	//safety:false forget asks before the last copy
	mustAsk := r.Confirm != nil && len(contents.LastCopies()) > 0
	if mustAsk && !r.Confirm(contents) {
		return nil, errors.New("nothing was forgotten")
	}
	return &contents, sweeper.Forget(ctx, r.Forget)
}

func trashRunOf(sweeper *sweep.Sweeper, run ledger.Run) report.TrashRun {
	listed := report.TrashRun{
		Run:    run.ID,
		Action: run.Action,
		Time:   timestamp(run.Time),
		Items:  []report.TrashItem{},
		Error:  errorText(run.Err),
	}
	if run.Err == nil {
		listed.Expires = timestamp(run.Time.Add(sweeper.Policy.Keep))
	}
	if run.Remote == "" {
		listed.Bytes = sweeper.TrashedBytes(run.ID, "")
	}
	for _, item := range run.Items {
		if item.Undo == ledger.Restored {
			continue
		}
		row := report.TrashItem{
			Branch:   item.Branch,
			Tip:      item.Tip,
			Session:  item.Session,
			Name:     item.Name,
			Unproved: item.Unproved,
			Moved:    item.Moved != nil,
		}
		if item.Session != "" && run.Remote == "" {
			row.Bytes = sweeper.TrashedBytes(run.ID, item.Session)
		}
		listed.Items = append(listed.Items, row)
	}
	return listed
}

// trashRunInFull is trashRunOf with each item's commits and files.
func trashRunInFull(ctx context.Context, sweeper *sweep.Sweeper, run ledger.Run) (report.TrashRun, error) {
	listed := trashRunOf(sweeper, run)
	trashed, err := sweeper.Trashed(ctx, run)
	for i, item := range trashed {
		contents := &report.TrashContents{
			Commits:  []report.TrashCommit{},
			Files:    orEmpty(item.Files),
			LastCopy: item.LastCopy,
		}
		for _, commit := range item.Commits {
			contents.Commits = append(contents.Commits, report.TrashCommit(commit))
		}
		listed.Items[i].Contents = contents
	}
	return listed, err
}
