package app

import (
	"context"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/app/watch"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session/events"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

const shortestInterval = 100 * time.Millisecond

// WatchRequest says how a repository is watched.
type WatchRequest struct {
	Caller
	// Interval is the pause between ticks, such as "30s".
	Interval string
	// Reap also sweeps on each tick.
	Reap bool
}

// WatchOnce runs one tick of a watch, and returns what changed.
func WatchOnce(ctx context.Context, request WatchRequest) (*report.Events, error) {
	running, err := request.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer running.release()
	problems := running.Once(ctx)
	for _, problem := range problems {
		request.complain(fmt.Errorf("%s: %w", problem.Step, problem.Err))
	}
	changes, err := nextEvents(ctx, running.feed)
	if err != nil {
		return nil, err
	}
	changes.FailedSteps = len(problems)
	return changes, nil
}

// Watch keeps leases, pull requests, plans, trains and previews moving. It passes
// each tick's events to tell, until tell fails or ctx ends.
func Watch(ctx context.Context, request WatchRequest, tell func([]report.Event) error) error {
	running, err := request.begin(ctx)
	if err != nil {
		return err
	}
	defer running.release()
	request.hint("Watching %s, every %s.", running.root, running.Interval)
	return running.Run(ctx, func(problems []watch.Problem) error {
		for _, problem := range problems {
			request.complain(fmt.Errorf("%s: %w (next try in %s)", problem.Step, problem.Err, problem.Pause))
		}
		fresh, _ := running.feed.Next(ctx) // a ledger that cannot be read has failed a step too
		return tell(convert(fresh, streamedEventOf))
	})
}

// claimedWatch is the repository's one watch, until release is called.
type claimedWatch struct {
	*watch.Watch
	root    string
	feed    *events.Feed
	release func()
}

func (r WatchRequest) begin(ctx context.Context) (claimedWatch, error) {
	interval, err := settings.ParseDuration(r.Interval)
	if err != nil || interval < shortestInterval {
		return claimedWatch{}, invalidf("%s is %q; give a time of %s or more, such as 30s",
			display.Option("interval"), r.Interval, shortestInterval)
	}
	manager, err := r.open(ctx)
	if err != nil {
		return claimedWatch{}, err
	}
	release, err := watch.Claim(ctx, manager.Repo)
	if err != nil {
		return claimedWatch{}, err
	}
	// Skip the past, which is for Events to show. A fault here shows again in the first tick.
	feed := events.NewFeed(manager)
	_, _ = feed.Next(ctx)

	// The caller's own folder may be reaped while the watch runs.
	silent := Caller{Dir: manager.Repo.Root}
	return claimedWatch{
		Watch: &watch.Watch{
			Open:       silent.open,
			ShowStates: silent.refreshSidebar,
			Now:        time.Now,
			Interval:   interval,
			Reap:       r.Reap,
		},
		root:    manager.Repo.Root,
		feed:    feed,
		release: release,
	}, nil
}
