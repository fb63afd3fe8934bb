package watch

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// reviewSlots bounds the reviews that run at once.
var reviewSlots = make(chan struct{}, 4)

// advancePlans delivers what planning agents are owed, and starts the reviews that are due.
// Each session has a back-off of its own, so that an agent that does not answer delays no other.
func (w *Watch) advancePlans(ctx context.Context, agents *fleet.Fleet, sessions []*fleet.Session) error {
	var planning []*fleet.Session
	for _, s := range sessions {
		if s.Session.Flags.Plan.Phase == ledger.Planning {
			planning = append(planning, s)
		}
	}
	if len(planning) == 0 {
		return nil
	}
	planGate, err := gate.New(ctx, agents.Manager)
	if err != nil {
		return err
	}
	var due []*fleet.Session
	for _, s := range planning {
		w.step(ctx, "plan of "+s.ID(), func() error {
			reviewDue, err := planGate.CatchUp(ctx, wiring.Gated(s))
			if reviewDue {
				due = append(due, s)
			}
			return err
		})
	}
	statuses, err := fleet.Statuses(ctx, due)
	for _, s := range due {
		status := statuses[s]
		if status == pane.Working || status == pane.Unknown {
			continue // the agent may still be writing its plan
		}
		// The review outlasts this tick, so it gets a lease of its own to update.
		entry := s.Entry
		entry.Session = new(*s.Session)
		w.startReview(ctx, planGate, wiring.Gated(agents.SessionOf(entry)))
	}
	return err
}

// startReview runs a review beside the ticks, since it may take minutes. A session has one at a time.
func (w *Watch) startReview(ctx context.Context, planGate *gate.Gate, s gate.Session) {
	id := s.Lease.ID
	if _, running := w.reviewing.LoadOrStore(id, true); running {
		return
	}
	w.reviews.Go(func() {
		defer w.reviewing.Delete(id)
		reviewSlots <- struct{}{}
		defer func() { <-reviewSlots }()
		w.step(ctx, "review of "+id, func() error { return planGate.Review(ctx, s, false) })
	})
}
