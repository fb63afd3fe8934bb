package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// open finds the caller's repository, with every feature's rules added to its sweep,
// and with the policy that the repository's settings give.
func (c Caller) open(ctx context.Context) (*session.Manager, error) {
	return c.openWith(ctx, PlanOptions{})
}

// openWith is open for a request that shapes the plan. It fetches if the options say so.
//
// A step that needs other options, such as the sweep after a start, opens the
// repository again, or sweeps with a copy from Sweeper.With.
func (c Caller) openWith(ctx context.Context, options PlanOptions) (*session.Manager, error) {
	if c.Dir != "" && !isFolder(c.Dir) {
		return nil, invalidf("%s is %q, which is not a folder", display.Option("cwd"), c.Dir)
	}
	manager, err := wiring.Open(ctx, c.Dir)
	if err != nil {
		return nil, err
	}
	manager.Sweeper.Progress = c.progress
	manager.Provision.Say = c.hint
	manager.Sweeper.Policy, err = options.over(manager.Sweeper.Policy)
	if err != nil {
		return nil, err
	}
	if options.Fetch {
		fetch := manager.Sweeper.Fetch
		if options.skipRequests {
			fetch = manager.Sweeper.FetchBranches
		}
		fetched, fetchErr := fetch(ctx)
		if err := manager.ExplainFetch(ctx, fetched, fetchErr); err != nil {
			return nil, err
		}
		c.shareLeases(ctx, manager)
	}
	return manager, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// openFleet is openWith for a use case that drives agents.
func (c Caller) openFleet(ctx context.Context, options PlanOptions) (*fleet.Fleet, error) {
	manager, err := c.openWith(ctx, options)
	if err != nil {
		return nil, err
	}
	return fleetOf(ctx, manager)
}

// fleetOf returns the agents of a repository that is open.
func fleetOf(ctx context.Context, manager *session.Manager) (*fleet.Fleet, error) {
	return wiring.Fleet(ctx, manager)
}

// openEverywhere opens each repository that has a pane of ours. A repository that can't
// be opened is named in the error and does not hide the rest, so both results may be set.
// The list is nil only if the request is refused.
func (c Caller) openEverywhere(ctx context.Context, options PlanOptions) ([]*session.Manager, error) {
	if len(options.Bases) > 0 || options.Fetch {
		return nil, invalidf("%s and %s are for one repository; leave them out, or %s",
			display.Option("base"), display.Option("fetch"), display.Option("everywhere"))
	}
	if _, err := options.over(sweep.Policy{}); err != nil {
		return nil, err
	}
	managers := []*session.Manager{}
	var problems []error
	for _, dir := range fleet.Repositories() {
		there := c
		there.Dir = dir
		manager, err := there.openWith(ctx, options)
		if err != nil {
			problems = append(problems, fmt.Errorf("%s was left out: %w", dir, err))
			continue
		}
		managers = append(managers, manager)
	}
	return managers, errors.Join(problems...)
}
