package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// PlanRequest names a session that was started with a plan gate.
type PlanRequest struct {
	Caller
	// Session is an ID, a name or a branch. Empty means the current session.
	Session string
	// Hash makes a verdict fail unless the plan's hash still starts with it.
	Hash string
	// Comment says what a rejected plan must change.
	Comment string
	// Force reviews a plan that has a verdict, or has stalled.
	Force bool
}

// ShowPlan returns a session's plan, and where it stands.
func ShowPlan(ctx context.Context, request PlanRequest) (*report.Plan, error) {
	return request.decide(ctx, func(*gate.Gate, gate.Session) error { return nil })
}

// ApprovePlan approves a plan as it is now. An edit withdraws the approval.
func ApprovePlan(ctx context.Context, request PlanRequest) (*report.Plan, error) {
	return request.decide(ctx, func(g *gate.Gate, s gate.Session) error { return g.Approve(ctx, s, request.Hash) })
}

// RejectPlan sends the agent a comment, and has it plan again.
func RejectPlan(ctx context.Context, request PlanRequest) (*report.Plan, error) {
	return request.decide(ctx, func(g *gate.Gate, s gate.Session) error {
		return g.Reject(ctx, s, request.Hash, request.Comment)
	})
}

// ReviewPlan has the command in shepherd.planReviewer approve or reject a plan.
func ReviewPlan(ctx context.Context, request PlanRequest) (*report.Plan, error) {
	return request.decide(ctx, func(g *gate.Gate, s gate.Session) error {
		request.progress("waiting for the reviewer")
		return g.Review(ctx, s, request.Force)
	})
}

// ExecutePlan tells the agent to carry out its approved plan.
func ExecutePlan(ctx context.Context, request PlanRequest) (*report.Plan, error) {
	return request.decide(ctx, func(g *gate.Gate, s gate.Session) error { return g.Go(ctx, s) })
}

// decide runs act, and reports where the plan then stands. A message that
// did not reach the agent is part of the report, since the verdict holds without it.
func (r PlanRequest) decide(ctx context.Context, act func(*gate.Gate, gate.Session) error) (*report.Plan, error) {
	agents, err := r.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	found, err := agents.One(ctx, r.Session)
	if err != nil {
		return nil, err
	}
	planGate, err := gate.New(ctx, agents.Manager)
	if err != nil {
		return nil, err
	}
	gated := wiring.Gated(found)
	actErr := act(planGate, gated)
	if actErr != nil && !errors.Is(actErr, gate.ErrNotDelivered) {
		return nil, actErr
	}
	plan, err := planGate.Show(gated)
	if err != nil {
		return nil, err
	}
	state := gated.Lease.Flags.Plan
	return &report.Plan{
		Schema:  report.Schema("plan"),
		Named:   namedOf(found.Entry),
		Phase:   string(state.Phase),
		Status:  plan.Status,
		Auto:    state.Auto,
		Path:    plan.Path,
		Hash:    plan.Hash,
		Text:    plan.Text,
		Comment: plan.Comment,
		Rounds:  state.Rounds,
		Error:   errorText(actErr),
	}, nil
}
