package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// RenameRequest gives a session a name.
type RenameRequest struct {
	SessionRequest
	Name string
	// MoveBranch renames its local branch too.
	MoveBranch bool
}

// Rename gives a session a chosen name, which then no longer follows its branch.
func Rename(ctx context.Context, request RenameRequest) (*report.Session, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	found, err := findOwnSessions(ctx, manager, oneOrNone(request.Session)...)
	if err != nil {
		return nil, err
	}
	renamed, err := manager.Rename(ctx, found[0], request.Name, request.MoveBranch)
	if err != nil {
		return nil, err
	}
	if err := tellAgentOfRename(ctx, manager, renamed, found[0].Branch); err != nil {
		request.hint("Its pane keeps the old label: %v", err)
	}
	return new(sessionOf(renamed)), nil
}

// tellAgentOfRename brings the record and the pane of a session's agent up to date, if it has one.
func tellAgentOfRename(ctx context.Context, manager *session.Manager, renamed sweep.Entry, oldBranch string) error {
	if agent, err := record.Read(manager.Ledger.LocalDir(renamed.Session.ID)); agent == nil {
		return err
	}
	agents, err := fleetOf(ctx, manager)
	if err != nil {
		return err
	}
	s := agents.SessionOf(renamed)
	if s.Agent != nil && s.Agent.Branch == oldBranch && renamed.Branch != oldBranch {
		// A relaunch takes this branch again.
		if err := s.UpdateRecord(ctx, func(r *record.Record) { r.Branch = renamed.Branch }); err != nil {
			return err
		}
	}
	return s.Relabel(ctx)
}

// findOwnSessions is findSessions for a request that changes sessions of this clone.
func findOwnSessions(ctx context.Context, manager *session.Manager, names ...string) ([]sweep.Entry, error) {
	if err := adoptIfNamed(ctx, manager, names...); err != nil {
		return nil, err
	}
	return manager.FindOwn(ctx, names...)
}
