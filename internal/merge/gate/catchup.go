package gate

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// owed is a step that follows from a plan's state, and needs nobody's decision.
type owed int

const (
	nothingOwed owed = iota
	withdrawalOwed
	goAheadOwed
	commentOwed
)

// CatchUp records that an edit has withdrawn an approval, or delivers a message that the
// agent is still owed. It reports whether the plan is ready for the reviewer.
func (g *Gate) CatchUp(ctx context.Context, s Session) (reviewDue bool, err error) {
	if s.state().Phase != ledger.Planning || s.Worktree == "" {
		return false, nil
	}
	plan, err := g.Show(s)
	if err != nil {
		return false, err
	}
	// Most calls have nothing to do, and those take no lock.
	if owedFor(s, plan) != nothingOwed {
		err := g.whilePlanning(ctx, s, func(latest Plan) error { return g.takeStep(ctx, s, owedFor(s, latest)) })
		if err != nil {
			return false, err
		}
	}
	return g.reviewer != "" && plan.awaitsReview(), nil
}

func owedFor(s Session, plan Plan) owed {
	state := s.state()
	switch {
	case state.Approved != "" && state.Approved != plan.Hash:
		return withdrawalOwed
	case s.Lease.Flags.Stopped:
		return nothingOwed // no agent is there to be told
	case plan.Status == report.PlanApproved && state.Auto:
		return goAheadOwed
	case state.Untold && state.Rejected == plan.Hash:
		return commentOwed
	}
	return nothingOwed
}

func (g *Gate) takeStep(ctx context.Context, s Session, step owed) error {
	switch step {
	case withdrawalOwed:
		return g.change(ctx, s, "approval withdrawn", func(state *ledger.PlanGate) { state.Approved = "" })
	case goAheadOwed:
		return g.startExecuting(ctx, s)
	case commentOwed:
		return g.deliverComment(ctx, s)
	default:
		return nil
	}
}
