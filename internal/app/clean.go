package app

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// CleanRequest asks to free all that has landed.
type CleanRequest struct {
	Caller
	// PlanOptions are as for a reap, except that a fetch which fails is reported and stops nothing.
	PlanOptions
	// Names limits the offer to these sessions and branches.
	Names []string
	// OlderThan is a length of time such as "90d". It adds the unlanded work that nobody has touched for that long.
	OlderThan string
	// DryRun reports the offer, and removes nothing.
	DryRun bool
	// Choose is shown the offer, and returns the items to remove. If it is nil, all of them go.
	Choose func(offer *report.Reap) ([]report.Removed, error)
}

// Clean removes every branch and worktree whose work is proved to have landed, as one run that
// Undo can bring back. If nothing is chosen, the report is the offer, marked as a dry run.
func Clean(ctx context.Context, request CleanRequest) (*report.Reap, error) {
	job, err := request.begin(ctx)
	if err != nil {
		return nil, err
	}
	if request.Choose == nil && !request.DryRun {
		return job.remove(ctx)
	}
	offer, err := job.offer(ctx)
	if err != nil || request.DryRun || len(offer.Reaped) == 0 {
		return offer, err
	}
	chosen, err := request.Choose(offer)
	if err != nil || len(chosen) == 0 {
		return offer, err
	}
	// The person may have taken their time, so the sweep plans again, and takes no more than they saw.
	return job.remove(ctx, newChoice(chosen))
}

// cleaning is one call of Clean.
type cleaning struct {
	CleanRequest
	manager *session.Manager
	policy  sweep.Policy
	// requests has the numbers of the remote's pull requests, by head.
	requests   map[string]int
	notFetched error
	sizes      diskUse
	// wasUnleased has the worktrees that had no lease when the sweep began.
	wasUnleased map[string]bool
}

// begin opens the repository, and fetches if it can.
func (r CleanRequest) begin(ctx context.Context) (*cleaning, error) {
	olderThan, err := r.age()
	if err != nil {
		return nil, err
	}
	options := r.PlanOptions
	options.Fetch = false
	manager, err := r.openWith(ctx, options)
	if err != nil {
		return nil, err
	}
	job := &cleaning{
		CleanRequest: r,
		manager:      manager,
		policy:       manager.Sweeper.Policy,
		sizes:        diskUse{},
		wasUnleased:  map[string]bool{},
	}
	job.policy.Clean = true
	job.policy.OlderThan = olderThan
	if !r.Fetch {
		return job, nil
	}
	fetched, err := manager.Sweeper.With(job.policy).Fetch(ctx)
	job.requests = fetched.Requests
	if !errors.Is(err, sweep.ErrNoRemote) {
		job.notFetched = manager.ExplainFetch(ctx, fetched, err)
	}
	if job.notFetched != nil && ctx.Err() == nil {
		r.complain(job.notFetched)
		r.hint("Going on offline: work that has landed since the last fetch is not seen.")
	}
	return job, context.Cause(ctx)
}

func (r CleanRequest) age() (time.Duration, error) {
	if r.OlderThan == "" {
		return 0, nil
	}
	age, err := sweep.ParseDuration(r.OlderThan)
	if err != nil {
		return 0, invalidf("%s: %w", display.Option("older-than"), err)
	}
	// The policy's zero means "none", and here zero means "of any age".
	return max(age, time.Nanosecond), nil
}

func (c *cleaning) offer(ctx context.Context) (*report.Reap, error) {
	ctx = git.WithCarryOver(ctx)
	plan, err := c.manager.Sweeper.With(c.policy, inReview{job: c}).Plan(ctx, c.Names...)
	if err != nil {
		return nil, err
	}
	outcome := plan.Outcome()
	c.measure(ctx, outcome.Reaped)
	c.hintAtUpstream(ctx, outcome)
	offer := c.describe(ctx, outcome)
	offer.DryRun = true
	return offer, context.Cause(ctx)
}

func (c *cleaning) remove(ctx context.Context, rules ...sweep.Rule) (*report.Reap, error) {
	// Nothing carries over from the offer, so the sweep judges afresh. What it reads serves the description.
	ctx = git.WithCarryOver(ctx)
	rules = append(rules, observer{job: c}, inReview{job: c})
	outcome, err := c.manager.Sweeper.With(c.policy, rules...).Reap(ctx, c.Names...)
	if err != nil {
		return nil, err
	}
	c.shareLeases(ctx, c.manager)
	if c.Choose == nil {
		c.hintAtUpstream(ctx, outcome)
	}
	cleaned := c.describe(ctx, outcome)
	cleaned.AfterPullIsOpen = c.afterPullIsOpen(ctx)
	return cleaned, nil
}

// measure finds the disk use of those of the entries' worktrees that it has not measured yet.
func (c *cleaning) measure(ctx context.Context, entries []sweep.Entry) {
	c.progress("measuring worktrees")
	unmeasured := slices.DeleteFunc(slices.Clone(entries), func(entry sweep.Entry) bool {
		return c.sizes.of(entry.Worktree) != nil
	})
	maps.Copy(c.sizes, measureWorktrees(ctx, c.manager, unmeasured))
}

func (c *cleaning) afterPullIsOpen(ctx context.Context) bool {
	config, err := c.manager.Repo.Config(ctx)
	return err == nil && !settings.CleanAfterPull.IsSet(config)
}

// CleanAfterPullRequest answers whether to clean after every pull.
type CleanAfterPullRequest struct {
	Caller
	Wanted bool
}

// CleanAfterPull saves the answer, so that it is asked once. For a yes it also installs the hooks, and returns them.
func CleanAfterPull(ctx context.Context, request CleanAfterPullRequest) ([]report.Hook, error) {
	manager, err := request.open(ctx)
	if err != nil {
		return nil, err
	}
	err = manager.Repo.SetConfig(ctx, settings.CleanAfterPull.Key, strconv.FormatBool(request.Wanted))
	if err != nil || !request.Wanted {
		return nil, err
	}
	return hooks.Install(ctx, manager.Repo)
}
