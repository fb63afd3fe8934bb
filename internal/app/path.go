package app

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// PathRequest names a place to work in.
type PathRequest struct {
	Caller
	// Name is a session, or a branch that stands for the checkout that has it. Empty means the current session.
	Name string
	// Entering says that the caller is about to go there. A session is given its port, and
	// the checkout that is left becomes the one that "-" names.
	Entering bool
}

// Path finds the worktree of a session or a branch.
func Path(ctx context.Context, request PathRequest) (*report.Path, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	names := oneOrNone(request.Name)
	if err := adoptIfNamed(ctx, manager, names...); err != nil {
		return nil, err
	}
	place, err := manager.Place(ctx, names...)
	if err != nil {
		return nil, err
	}
	if !request.Entering {
		return new(pathOf(manager, place)), nil
	}
	// The folder is of use without a port, or a way back.
	if place.Session != nil {
		if _, err := manager.Provision.Env(place); err != nil {
			request.complain(err)
		}
	}
	path := pathOf(manager, place)
	path.Arrival, err = manager.Leave(place.Worktree)
	if err != nil {
		request.complain(err)
	}
	return &path, nil
}

// Places lists the folders that one can work in: this clone's sessions, most recent
// first, and then the checkouts that have no lease.
func Places(ctx context.Context, caller Caller) ([]report.Path, error) {
	manager, err := caller.open(ctx)
	if err != nil {
		return nil, err
	}
	places, err := manager.Places(ctx)
	if err != nil {
		return nil, err
	}
	return convert(places, func(place sweep.Entry) report.Path { return pathOf(manager, place) }), nil
}

func pathOf(manager *session.Manager, place sweep.Entry) report.Path {
	path := report.Path{
		Schema: report.Schema("path"),
		Named:  report.Named{Branch: place.Branch, Worktree: place.Worktree},
		Row:    rowOf(place),
	}
	if place.Session != nil {
		path.Named = namedOf(place)
		path.Port = manager.Provision.Port(place.Session.ID)
	}
	return path
}
