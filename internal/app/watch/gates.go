package watch

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// reviewers bounds the reviews that run at once.
var reviewers = make(chan struct{}, 4)

// tendGates gives each session a back-off of its own, so that one deaf agent delays no other.
func (w *Watch) tendGates(ctx context.Context, f *fleet.Fleet, seats []*fleet.Seat) error {
	seats = slices.DeleteFunc(slices.Clone(seats), func(s *fleet.Seat) bool { return s.Session.Flags.Plan.Phase != ledger.Planning })
	if len(seats) == 0 {
		return nil
	}
	g, err := gate.New(ctx, f)
	if err != nil {
		return err
	}
	due := slices.DeleteFunc(seats, func(s *fleet.Seat) bool {
		reviewDue := false
		w.step(ctx, "plan of "+s.ID(), func() (err error) { reviewDue, err = g.Tend(ctx, s); return err })
		return !reviewDue
	})
	statuses, err := fleet.Statuses(ctx, due)
	for _, s := range due {
		// An agent that is at work may still be writing its plan.
		if status := herdr.Status(statuses[s]); status != herdr.Working && status != herdr.Unknown {
			lease, entry := *s.Session, s.Entry
			entry.Session = &lease // the review outlasts this tick
			w.review(ctx, g, f.Seat(entry))
		}
	}
	return err
}

// review runs beside the ticks, since it may take minutes.
func (w *Watch) review(ctx context.Context, g *gate.Gate, s *fleet.Seat) {
	w.mu.Lock()
	defer w.mu.Unlock()
	id := s.ID()
	if w.reviewing[id] {
		return
	}
	if w.reviewing == nil {
		w.reviewing = map[string]bool{}
	}
	w.reviewing[id] = true
	w.reviews.Go(func() {
		reviewers <- struct{}{}
		w.step(ctx, "review of "+id, func() error { return g.Review(ctx, s, false) })
		<-reviewers
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.reviewing, id)
	})
}
