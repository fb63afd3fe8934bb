package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Outcome is what a sweep did.
type Outcome struct {
	// Run names the trash record, for Undo. It is empty if nothing was removed.
	Run    string
	Base   string
	Reaped []Entry
	Kept   []Entry
	// Failed lists what the plan would have removed, and is still there.
	Failed []Failure
	// Warnings are chores that failed, and lost nothing. A later sweep tries them again.
	Warnings []error
	// MoreWithHistory counts the further entries that Policy.History would have reaped.
	MoreWithHistory int
}

// Failure is an entry that could not be removed.
type Failure struct {
	Entry
	Err error
}

// Outcome returns what executing the plan would do if nothing failed.
func (p Plan) Outcome() Outcome {
	outcome := Outcome{Base: p.Base, MoreWithHistory: p.MoreWithHistory, Warnings: slices.Clone(p.Warnings)}
	for _, entry := range p.Entries {
		if entry.State == Reapable {
			outcome.Reaped = append(outcome.Reaped, entry)
		} else {
			outcome.Kept = append(outcome.Kept, entry)
		}
	}
	return outcome
}

// Reap removes what Plan calls Reapable, renews live leases, and expires old
// trash. One entry's failure does not stop the rest.
func (s *Sweeper) Reap(ctx context.Context, names ...string) (Outcome, error) {
	return s.sweep(ctx, names, reaping)
}

// Discard removes the named entries whatever their verdict, and puts their
// commits, changes and untracked files in the trash. What is live, protected or
// cannot be saved is Kept.
func (s *Sweeper) Discard(ctx context.Context, names ...string) (Outcome, error) {
	if len(names) == 0 {
		return Outcome{}, errors.New("name the sessions or branches to discard")
	}
	return s.sweep(ctx, names, discarding)
}

func (s *Sweeper) sweep(ctx context.Context, names []string, act action) (outcome Outcome, err error) {
	err = s.locked(ctx, func(earlier recovery) error {
		f, holds, err := s.plan(ctx, names, act)
		if err != nil {
			return err
		}
		if err := s.writeAdoptions(ctx, f, f.going(holds)); err != nil {
			return err
		}
		outcome = s.describe(f, holds, act).Outcome()
		outcome.warn("finish an earlier run", earlier.failures())
		if err := s.execute(ctx, f, f.going(holds), act, &outcome); err != nil {
			return err
		}
		if outcome.Run != "" {
			outcome.warn("undo is at risk", f.config.CheckPruning())
		}
		if act == reaping && ctx.Err() == nil {
			outcome.warn("renew leases", s.tendLeases(ctx, f, f.keptSessions(holds)))
			outcome.warn("expire the trash", s.expire(ctx, f))
		}
		if ctx.Err() == nil {
			outcome.warn("tidy up", s.afterSweep(ctx, outcome.Reaped))
		}
		return nil
	})
	return outcome, err
}

func (o *Outcome) warn(chore string, err error) {
	if err != nil {
		o.Warnings = append(o.Warnings, fmt.Errorf("%s: %w", chore, err))
	}
}
