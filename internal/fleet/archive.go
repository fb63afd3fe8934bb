package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// listeners returns the session's own servers. What runs in the main checkout may be anyone's.
func (s *Seat) listeners(ctx context.Context) ([]leftover.Leftover, error) {
	if s.Here() {
		return leftover.Listeners(ctx, s.fleet.tempDir(s.ID()))
	}
	return leftover.Listeners(ctx, s.fleet.tempDir(s.ID()), s.Worktree)
}

// Leftovers lists the processes and ports that would outlive the session.
func (s *Seat) Leftovers(ctx context.Context) ([]leftover.Leftover, error) {
	found, err := s.listeners(ctx)
	if err != nil {
		return nil, err
	}
	var commands []string
	if c, exists := s.conversation(); exists {
		// A transcript that can't be read only hides ports.
		_, _ = c.Turns(ctx, func(turn recalled.Turn) bool {
			var input struct{ Command string }
			if turn.Role == recalled.RoleToolUse && turn.Tool == "Bash" && json.Unmarshal([]byte(turn.Text), &input) == nil {
				commands = append(commands, input.Command)
			}
			return true
		})
	}
	served, err := leftover.Served(ctx, commands)
	return append(found, served...), err
}

// ArchiveOptions says what an archive may end and throw away.
type ArchiveOptions struct {
	// Kill holds the keys of leftovers to end.
	Kill []string
	// Bulk says that nobody named the sessions. All their leftovers are ended, and only an agent at rest is stopped.
	Bulk bool
	// Discard sends unsafe work to the trash, where it would otherwise hold the session.
	Discard bool
}

// Archived is what an archive did.
type Archived struct {
	sweep.Outcome
	// Ended holds the leftovers that are known to have stopped.
	Ended []leftover.Leftover
	// Unmatched holds the keys that named no leftover, and so ended nothing.
	Unmatched []string
	Notes     []string
}

// Archive stops the seats' agents, closes their panes, releases their leases and
// reaps them, as one run of the trash. One seat's failure does not stop the rest.
func (f *Fleet) Archive(ctx context.Context, seats []*Seat, opts ArchiveOptions) (Archived, error) {
	parts, errs := make([]Archived, len(seats)), make([]error, len(seats))
	each(len(seats), func(i int) { errs[i] = seats[i].retire(ctx, opts, &parts[i]) })

	archived := Archived{Unmatched: opts.Kill}
	var names []string
	var kept []sweep.Entry
	var failed []sweep.Failure
	for i, s := range seats {
		archived.Ended, archived.Notes = append(archived.Ended, parts[i].Ended...), append(archived.Notes, parts[i].Notes...)
		archived.Unmatched = slices.DeleteFunc(slices.Clone(archived.Unmatched), func(key string) bool { return !slices.Contains(parts[i].Unmatched, key) })
		if used, is := errors.AsType[inUse](errs[i]); is {
			kept = append(kept, used.keeps(s))
		} else if errs[i] == nil {
			names = append(names, s.Session.FullID())
		} else {
			failed = append(failed, sweep.Failure{Entry: s.Entry, Err: errs[i]})
		}
	}
	var err error
	switch {
	case len(names) == 0: // a sweep with no names would take everything
	case opts.Discard:
		archived.Outcome, err = f.Sweeper.Discard(ctx, names...)
	default:
		archived.Outcome, err = f.Sweeper.Reap(ctx, names...)
	}
	archived.Kept, archived.Failed = append(archived.Kept, kept...), append(archived.Failed, failed...)
	return archived, err
}

// retire does all of an archive but the sweep.
func (s *Seat) retire(ctx context.Context, opts ArchiveOptions, part *Archived) error {
	if s.IsCaller() && s.HasPane() {
		return fmt.Errorf("this would close the pane that it runs in; run it from outside session %s, or use `git shepherd ready`", s.ID())
	}
	if opts.Bulk {
		if err := s.checkPane(ctx, true); err != nil {
			return err // with its leftovers, which may be in use too
		}
	}
	if err := s.endLeftovers(ctx, opts, part); err != nil {
		return err
	}
	if s.Agent != nil || s.Err != nil {
		err := s.locked(ctx, func() error {
			if err := s.checkPane(ctx, opts.Bulk); err != nil {
				return err
			}
			unsent, err := s.end(ctx)
			if unsent != "" {
				part.Notes = append(part.Notes, s.Label()+": "+unsentNote(unsent))
			}
			return err
		})
		if err == nil {
			err = s.settleLimit(ctx, s.limitInTranscript(ctx))
		}
		if err != nil {
			return err
		}
	}
	if s.fleet.Archiving != nil {
		notes, err := s.fleet.Archiving(ctx, s.ID())
		if part.Notes = append(part.Notes, notes...); err != nil {
			return err
		}
	}
	err := s.flag(ctx, "archived", "", func(flags *ledger.Flags) {
		flags.Ready, flags.Stopped, flags.Limited, flags.AutoMerge, flags.Plan = false, false, false, false, ledger.PlanGate{}
	})
	if err != nil {
		return err
	}
	latest, err := s.fleet.Find(ctx, s.Session.FullID()) // the agent may have committed to the last
	if err == nil {
		_, err = s.fleet.Release(ctx, latest[0], false)
	}
	return err
}

// endLeftovers looks again, and signals only what is both found now and chosen.
func (s *Seat) endLeftovers(ctx context.Context, opts ArchiveOptions, part *Archived) error {
	part.Unmatched = slices.Clone(opts.Kill)
	if !opts.Bulk && len(opts.Kill) == 0 {
		return nil
	}
	found, err := s.Leftovers(ctx)
	if err != nil {
		return err
	}
	var asked []leftover.Leftover
	for _, l := range found {
		if !opts.Bulk && !slices.Contains(opts.Kill, l.Key) {
			continue
		}
		part.Unmatched = slices.DeleteFunc(part.Unmatched, func(key string) bool { return key == l.Key })
		if err := l.End(ctx); err != nil {
			part.Notes = append(part.Notes, fmt.Sprintf("%s: %s was not ended: %v", s.Label(), l.Key, err))
		} else {
			asked = append(asked, l)
		}
	}
	_, err = poll(ctx, 10*time.Millisecond, s.fleet.agentTimeout/6, func() (bool, error) {
		return !slices.ContainsFunc(asked, leftover.Leftover.Running), nil
	})
	for _, l := range asked {
		if l.Running() {
			part.Notes = append(part.Notes, fmt.Sprintf("%s: %s (pid %d) was asked to end, and is still running", s.Label(), l.Name, l.PID))
		} else {
			part.Ended = append(part.Ended, l)
		}
	}
	return err
}

// ArchiveLanded archives every session whose work has landed, and ends its
// leftovers. It leaves one whose pane is in use, or that another command holds.
func (f *Fleet) ArchiveLanded(ctx context.Context) (Archived, error) {
	plan, err := f.Sweeper.Plan(ctx)
	if err != nil {
		return Archived{}, err
	}
	seats := slices.DeleteFunc(f.SeatsOf(plan.Entries), func(s *Seat) bool {
		return Unlanded(s.Entry) || s.Landed.Verdict == landed.ChangedSince && !f.Sweeper.Policy.History
	})
	var busy []sweep.Entry
	seats = slices.DeleteFunc(seats, func(s *Seat) bool {
		left := s.Agent == nil && s.Has(sweep.CodeHolder)
		if left {
			busy = append(busy, s.Entry)
		}
		return left
	})
	archived, err := f.Archive(ctx, seats, ArchiveOptions{Bulk: true})
	archived.Kept = append(archived.Kept, busy...)
	return archived, err
}
