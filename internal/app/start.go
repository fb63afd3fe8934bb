package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// StartRequest describes a new session. Every field may be empty.
type StartRequest struct {
	Caller
	// PlanOptions gives the base that the session's work lands on, and says whether to fetch first.
	PlanOptions
	Entering
	Task
	Name string
	// From is the ref or session to start at, in place of the base.
	From string
	// Branch is the branch to work on: a local one, a remote's, or a new one.
	Branch string
	// PullRequest is the number of a request to fetch, whose branch the session takes.
	PullRequest string
	// Plan has the session write a plan first. With AutoApprove, it goes on as soon as that is approved.
	Plan        bool
	AutoApprove bool
	// AutoMerge marks the session ready when its pull request appears.
	AutoMerge bool
}

// Start gives a task an ID, a branch, a worktree and a lease, and if asked an agent: all of them, or none.
func Start(ctx context.Context, request StartRequest) (*report.Entered, error) {
	if request.Agent != "" {
		return request.startWithAgent(ctx)
	}
	if err := request.checkUnused(); err != nil {
		return nil, err
	}
	holder, err := request.firstHolder()
	if err != nil {
		return nil, err
	}
	manager, err := request.openWith(ctx, request.withoutRequests())
	if err != nil {
		return nil, err
	}
	start, flags, checkout, err := request.prepare(ctx, manager)
	if err != nil {
		return nil, err
	}
	start.PID = holder
	request.progress("making the worktree")
	started, err := manager.Start(ctx, start)
	if err != nil {
		return nil, errors.Join(err, checkout.Abandon(ctx))
	}
	abandon := func(cause error) error {
		return errors.Join(cause, started.Abandon(ctx), checkout.Abandon(ctx))
	}
	if flags != (ledger.Flags{}) {
		if err := manager.SetFirstFlags(ctx, started.Entry, flags); err != nil {
			return nil, abandon(err)
		}
	}
	if flags.Plan.Phase != "" {
		request.hint("Its plan goes in %s, at the top of its worktree.", session.PlanName)
	}
	request.sweepAfterStart(ctx, started.Session.ID)
	entered, err := request.enter(ctx, manager, started.Entry, request.Entering, true)
	if errors.Is(err, session.ErrNotRun) {
		return nil, abandon(err)
	}
	return entered, err
}

// prepare works out what a start with or without an agent begins from. For a pull request
// it also makes a branch, which a start that fails must abandon.
func (r StartRequest) prepare(
	ctx context.Context, manager *session.Manager,
) (session.StartRequest, ledger.Flags, *pull.Checkout, error) {
	start := session.StartRequest{Name: r.Name, Base: r.base(), From: r.From, Branch: r.Branch}
	flags := ledger.Flags{AutoMerge: r.AutoMerge}
	if r.Plan || r.AutoApprove {
		flags.Plan = ledger.PlanGate{Phase: ledger.Planning, Auto: r.AutoApprove}
	}
	if r.From != "" {
		if err := adoptIfNamed(ctx, manager, r.From); err != nil {
			return start, flags, nil, err
		}
	}
	if r.PullRequest == "" {
		return start, flags, nil, nil
	}
	checkout, err := r.checkOutPullRequest(ctx, manager)
	if err != nil {
		return start, flags, nil, err
	}
	start.Branch = checkout.Branch
	start.Review = true
	flags.Pull = checkout.Request
	flags.Ready = r.AutoMerge
	return start, flags, checkout, nil
}

func (r StartRequest) checkOutPullRequest(ctx context.Context, manager *session.Manager) (*pull.Checkout, error) {
	option := display.Option("pr")
	number := pull.ParseNumber(r.PullRequest)
	if number == 0 {
		return nil, invalidf("%s is %q; give the number of a pull request", option, r.PullRequest)
	}
	if r.From != "" || r.Branch != "" || r.Here {
		return nil, invalidf("%s takes the pull request's branch; leave out %s, %s and %s",
			option, display.Option("from"), display.Option("branch"), display.Option("here"))
	}
	r.progress("fetching the pull request")
	return pull.CheckOut(ctx, manager, number)
}

// sweepAfterStart runs the sweep that installed hooks ask for, sparing the new session.
// It opens the repository again, because the start's options were that session's alone.
func (c Caller) sweepAfterStart(ctx context.Context, sessionID string) {
	manager, err := c.open(ctx)
	if err != nil {
		c.relay(nil, err)
		return
	}
	c.relay(hooks.AfterStart(ctx, manager, sessionID))
}
