package app

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// UndoRequest says what to bring back.
type UndoRequest struct {
	Caller
	// Run names a run of the trash, or a session or branch in it. Empty means the latest run.
	Run string
	// Only restores just this session or branch.
	Only string
	// Remote undoes a sweep of that remote.
	Remote string
}

// Undo brings back what a run removed, and overwrites nothing.
func Undo(ctx context.Context, request UndoRequest) (*report.Undo, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	sweeper := manager.Sweeper.With(manager.Sweeper.Policy, updaterOf(manager, false).UndoRule())
	var restoration sweep.Restoration
	if request.Remote != "" {
		restoration, err = sweeper.UndoRemote(ctx, request.Remote, request.Run, request.Only)
	} else {
		restoration, err = sweeper.Undo(ctx, request.Run, request.Only)
	}
	if err != nil {
		return nil, err
	}
	if request.Remote == "" {
		request.shareLeases(ctx, manager)
	}
	undo := undoOf(restoration)
	undo.Advice = adviceAfterUndo(ctx, manager.Repo, undo.Restored)
	return undo, nil
}

func undoOf(restoration sweep.Restoration) *report.Undo {
	undo := &report.Undo{
		Schema:     report.Schema("undo"),
		Run:        restoration.Run,
		RolledBack: restoration.RolledBack,
		Restored:   []report.Item{},
		Failed:     []report.Failed{},
		Warnings:   []string{},
	}
	for _, restored := range restoration.Items {
		for _, name := range restored.Absent {
			undo.Warnings = append(undo.Warnings, fmt.Sprintf(
				"%s of session %s did not come back: it was a copy, and the main checkout no longer has it as it was",
				name, restored.Session))
		}
		for _, name := range restored.Unchecked {
			undo.Warnings = append(undo.Warnings, fmt.Sprintf(
				"%s of session %s was a copy, and came back as the main checkout has it now", name, restored.Session))
		}
		undo.TookUpdateBack = restored.Moved != nil
		item := report.Item{
			Branch:   restored.Branch,
			Tip:      restored.Tip,
			Session:  restored.Session,
			Worktree: restored.Worktree,
		}
		if restored.Err != nil {
			undo.Failed = append(undo.Failed, report.Failed{Item: item, Error: restored.Err.Error()})
		} else {
			undo.Restored = append(undo.Restored, item)
		}
	}
	return undo
}
