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
	navigator, place, err := request.find(ctx)
	if err != nil {
		return nil, err
	}
	var arrival string
	if request.Entering {
		arrival, err = navigator.Enter(place)
		if err != nil {
			request.complain(err) // The folder is of use without a port, or a way back.
		}
	}
	path := pathOf(navigator, place)
	path.Arrival = arrival
	return &path, nil
}

// find tries the quick way first, since people wait for this at every change of task.
func (r PathRequest) find(ctx context.Context) (session.Navigator, sweep.Entry, error) {
	names := oneOrNone(r.Name)
	if quick, ok := session.QuickNavigator(ctx, r.Dir); ok {
		if place, err := quick.Place(ctx, names...); err == nil && !quick.MayBeAdopted(place) {
			return quick, place, nil
		}
	}
	manager, err := r.open(ctx)
	if err != nil {
		return session.Navigator{}, sweep.Entry{}, err
	}
	if err := adoptIfNamed(ctx, manager, names...); err != nil {
		return session.Navigator{}, sweep.Entry{}, err
	}
	place, err := manager.Place(ctx, names...)
	return manager.Navigator(), place, err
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
	return convert(places, func(place sweep.Entry) report.Path { return pathOf(manager.Navigator(), place) }), nil
}

func pathOf(navigator session.Navigator, place sweep.Entry) report.Path {
	path := report.Path{
		Schema: report.Schema("path"),
		Named:  report.Named{Branch: place.Branch, Worktree: place.Worktree},
		Row:    rowOf(place),
	}
	if place.Session != nil {
		path.Named = namedOf(place)
		path.Port = navigator.Port(place.Session.ID)
	}
	return path
}
