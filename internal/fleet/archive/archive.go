// Package archive ends sessions that have agents: it stops each agent, closes its pane,
// and hands the session to the sweep. A relaunch is a start followed by an archive.
package archive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Options says what an archive may end and throw away.
type Options struct {
	// Kill holds the keys of leftovers to end.
	Kill []string
	// Discard sends unsafe work to the trash, where it would otherwise hold the session.
	Discard bool

	// unnamed says that nobody named the sessions. All their leftovers are ended, and only an agent at rest is stopped.
	unnamed bool
}

// Result is what an archive did.
type Result struct {
	sweep.Outcome
	// Ended holds the leftovers that are known to have stopped.
	Ended []leftover.Leftover
	// Unmatched holds the keys that named no leftover, and so ended nothing.
	Unmatched []string
	Notes     []string
}

// retirement is all of one session's archive but the sweep.
type retirement struct {
	session *fleet.Session
	options Options

	ended []leftover.Leftover
	// matched holds the keys of the leftovers that were chosen, whether or not they ended.
	matched []string
	notes   []string
	err     error
}

// Sessions stops the sessions' agents, closes their panes, releases their leases and reaps
// them, as one run of the trash. One session's failure does not stop the rest.
func Sessions(ctx context.Context, f *fleet.Fleet, sessions []*fleet.Session, options Options) (Result, error) {
	retirements := fleet.Each(sessions, func(s *fleet.Session) *retirement {
		r := &retirement{session: s, options: options}
		r.err = r.run(ctx)
		return r
	})
	var names []string
	for _, r := range retirements {
		if r.err == nil {
			names = append(names, r.session.Session.FullID())
		}
	}
	outcome, err := sweepNamed(ctx, f, names, options.Discard)

	result := Result{Outcome: outcome, Unmatched: slices.Clone(options.Kill)}
	for _, r := range retirements {
		result.add(r)
	}
	return result, err
}

func sweepNamed(ctx context.Context, f *fleet.Fleet, names []string, discard bool) (sweep.Outcome, error) {
	switch {
	case len(names) == 0:
		// A sweep with no names would take everything.
		return sweep.Outcome{}, nil
	case discard:
		return f.Sweeper.Discard(ctx, names...)
	}
	return f.Sweeper.Reap(ctx, names...)
}

func (result *Result) add(r *retirement) {
	result.Ended = append(result.Ended, r.ended...)
	result.Notes = append(result.Notes, r.notes...)
	matched := func(key string) bool { return slices.Contains(r.matched, key) }
	result.Unmatched = slices.DeleteFunc(result.Unmatched, matched)
	if use, isInUse := errors.AsType[inUse](r.err); isInUse {
		result.Kept = append(result.Kept, use.keeping(r.session.Entry))
	} else if r.err != nil {
		result.Failed = append(result.Failed, sweep.Failure{Entry: r.session.Entry, Err: r.err})
	}
}

func (r *retirement) note(format string, args ...any) {
	r.notes = append(r.notes, r.session.Label()+": "+fmt.Sprintf(format, args...))
}

func (r *retirement) run(ctx context.Context) error {
	s := r.session
	if s.IsCaller() && s.HasPane() {
		return fmt.Errorf("%w, or use `git shepherd ready`", s.ErrClosesCaller())
	}
	if r.options.unnamed {
		// An agent that is in use may be using its leftovers too.
		if err := checkPane(ctx, s, true); err != nil {
			return err
		}
	}
	if err := r.endLeftovers(ctx); err != nil {
		return err
	}
	if s.HasAgent() {
		if err := r.endAgent(ctx); err != nil {
			return err
		}
	}
	if s.Fleet.Archiving != nil {
		notes, err := s.Fleet.Archiving(ctx, s.ID())
		r.notes = append(r.notes, notes...)
		if err != nil {
			return err
		}
	}
	return release(ctx, s)
}

func (r *retirement) endAgent(ctx context.Context) error {
	s := r.session
	err := s.WithRecord(ctx, func() error {
		if err := checkPane(ctx, s, r.options.unnamed); err != nil {
			return err
		}
		unsent, err := s.EndAgent(ctx)
		if unsent != "" {
			r.note("%s", fleet.UnsentNote(unsent))
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.MarkLimitHandled(ctx, s.LimitInTranscript(ctx))
}

// release clears the flags that would hold the session, and marks it as finished.
func release(ctx context.Context, s *fleet.Session) error {
	err := s.ChangeFlags(ctx, "archived", "", func(flags *ledger.Flags) {
		flags.Ready = false
		flags.Stopped = false
		flags.Limited = false
		flags.AutoMerge = false
		flags.Plan = ledger.PlanGate{}
	})
	if err != nil {
		return err
	}
	// The agent may have committed until it exited.
	latest, err := s.Fleet.Find(ctx, s.Session.FullID())
	if err != nil {
		return err
	}
	_, err = s.Fleet.Release(ctx, latest[0], false)
	return err
}

// Landed archives every session whose work has landed, and ends its
// leftovers. It leaves one whose pane is in use, or that another command holds.
func Landed(ctx context.Context, f *fleet.Fleet) (Result, error) {
	plan, err := f.Sweeper.Plan(ctx)
	if err != nil {
		return Result{}, err
	}
	var chosen []*fleet.Session
	var busy []sweep.Entry
	for _, s := range f.SessionsOf(plan.Entries) {
		needsHistory := s.Landed.Verdict == landed.ChangedSince && !f.Sweeper.Policy.History
		switch {
		case s.Unlanded() || needsHistory:
		case s.Agent == nil && s.Has(sweep.CodeHolder):
			busy = append(busy, s.Entry)
		default:
			chosen = append(chosen, s)
		}
	}
	result, err := Sessions(ctx, f, chosen, Options{unnamed: true})
	result.Kept = append(result.Kept, busy...)
	return result, err
}
