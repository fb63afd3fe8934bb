package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Selection names the sessions that a request acts on.
type Selection struct {
	// Sessions are IDs, names or branches. None means the current session.
	Sessions []string
	// All takes every session that has a worktree of its own.
	All bool
}

// selected returns the sessions, each of which has a worktree on disk.
func (s Selection) selected(ctx context.Context, manager *session.Manager) ([]sweep.Entry, error) {
	if !s.All {
		if err := adoptIfNamed(ctx, manager, s.Sessions...); err != nil {
			return nil, err
		}
	}
	return manager.Select(ctx, s.All, s.Sessions...)
}

// ProvisionRequest names the sessions to set up or tear down.
type ProvisionRequest struct {
	Caller
	Selection
}

// SetUp copies the included files and runs shepherd.setup, as a start does.
func SetUp(ctx context.Context, request ProvisionRequest) (*report.Changes, error) {
	return request.forEach(ctx, "setup", (*provision.Provisioner).SetUp)
}

// TearDown runs shepherd.teardown, as a sweep would. The sessions stay.
func TearDown(ctx context.Context, request ProvisionRequest) (*report.Changes, error) {
	return request.forEach(ctx, "teardown", (*provision.Provisioner).TearDown)
}

func (r ProvisionRequest) forEach(
	ctx context.Context, schema string, do func(*provision.Provisioner, context.Context, sweep.Entry) error,
) (*report.Changes, error) {
	manager, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	entries, err := r.selected(ctx, manager)
	if err != nil {
		return nil, err
	}
	changes := &report.Changes{Schema: report.Schema(schema), Sessions: []report.Change{}}
	for _, entry := range entries {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		err := do(manager.Provision, ctx, entry)
		changes.Sessions = append(changes.Sessions, changeOf(entry, true, err))
	}
	return changes, nil
}
