package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// ExecRequest says what to run, and where.
type ExecRequest struct {
	Caller
	// Sessions are IDs, names or branches. None means the current session.
	Sessions []string
	// All takes every session that has a worktree of its own.
	All     bool
	Command []string
	// Before is told each session's label just before the command runs there, unless just one
	// session was asked for. Its error ends the use case.
	Before func(label string) error
}

// Exec runs a command in sessions' worktrees, one after another, on this process's terminal.
// It leaves the leases alone.
func Exec(ctx context.Context, request ExecRequest) (*report.Exec, error) {
	if err := session.CheckCommand(request.Command); err != nil {
		return nil, err
	}
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	if request.All {
		err = adoptMatching(ctx, manager)
	} else {
		err = adoptIfNamed(ctx, manager, request.Sessions...)
	}
	if err != nil {
		return nil, err
	}
	entries, err := manager.Select(ctx, request.All, request.Sessions...)
	if err != nil {
		return nil, err
	}
	if request.All || len(entries) > 1 {
		return request.runInEach(ctx, manager, entries)
	}
	code, err := manager.Exec(entries[0], request.Command)
	if err != nil {
		return nil, err
	}
	return &report.Exec{Sessions: 1, ExitCode: code}, nil
}

func (r ExecRequest) runInEach(
	ctx context.Context, manager *session.Manager, entries []sweep.Entry,
) (*report.Exec, error) {
	ran := &report.Exec{Sessions: len(entries)}
	for _, entry := range entries {
		if err := errors.Join(r.Before(labelOf(entry)), context.Cause(ctx)); err != nil {
			return nil, err
		}
		code, err := manager.Exec(entry, r.Command)
		if err != nil {
			r.complain(err)
		}
		if code != 0 || err != nil {
			ran.Failed = append(ran.Failed, entry.Name())
			ran.ExitCode = 1
		}
	}
	return ran, nil
}
