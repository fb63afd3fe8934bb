// Package watch does, at intervals, what would otherwise wait for a command. It
// keeps nothing but its back-offs in memory, and nothing depends on its running.
package watch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const maxBackOff = 10 * time.Minute

// Watch tends one repository. Set its fields before the first tick.
type Watch struct {
	// Open is called on each tick, so that a changed setting needs no restart.
	Open func(context.Context) (*session.Manager, error)
	Now  func() time.Time
	// Interval is the pause between ticks, and the start of a back-off.
	Interval time.Duration
	Reap     bool

	mu        sync.Mutex
	failures  map[string]failure
	problems  []Problem
	reviewing map[string]bool
	reviews   sync.WaitGroup
}

// Problem is a step that failed, and is left out for a while.
type Problem struct {
	Step  string
	Err   error
	Pause time.Duration
}

type failure struct {
	pause time.Duration
	until time.Time
}

// Run ticks until ctx ends or after fails. After is given each tick's problems.
func (w *Watch) Run(ctx context.Context, after func([]Problem) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer w.reviews.Wait()
	defer cancel()
	for {
		w.Tick(ctx)
		if err := after(w.Problems()); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(w.Interval):
		}
	}
}

// Once is one tick, with the reviews that it starts.
func (w *Watch) Once(ctx context.Context) []Problem {
	w.Tick(ctx)
	w.reviews.Wait()
	return w.Problems()
}

// Problems returns those since it was last called.
func (w *Watch) Problems() (problems []Problem) {
	w.mu.Lock()
	defer w.mu.Unlock()
	problems, w.problems = w.problems, nil
	return problems
}

// Tick does each step once. One that fails does not stop the others.
func (w *Watch) Tick(ctx context.Context) {
	var f *fleet.Fleet
	var entries []sweep.Entry
	read := w.step(ctx, "reading the repository", func() error {
		m, err := w.Open(ctx)
		if err != nil {
			return err
		}
		m.Ledger.Now, m.Sweeper.Policy.Unattended = w.Now, true
		if f, err = fleet.New(ctx, m); err == nil {
			entries, err = m.Sweeper.Entries(ctx)
		}
		return err
	})
	if !read {
		return
	}
	sessions := pull.Own(entries)
	seats := f.SeatsOf(sessions)
	w.step(ctx, "leases", func() error {
		return errors.Join(f.Sweeper.TendLeases(ctx), f.Follow(ctx, entries))
	})
	w.step(ctx, "pull requests", func() error {
		if err := train.In(f.Manager).RefreshWith(ctx, sessions); !errors.Is(err, pull.ErrNoRemote) {
			return err
		}
		return nil
	})
	w.step(ctx, "plans", func() error { return w.tendGates(ctx, f, seats) })
	w.step(ctx, "agents", func() error { return fleet.FlagLimits(ctx, seats) })
	w.step(ctx, "previews", func() error { return stopPreviews(ctx, f, seats) })
	if w.Reap {
		w.step(ctx, "sweep", func() error { return reap(ctx, f.Sweeper) })
	}
}

// step runs do unless it is backing off, and reports whether it succeeded.
func (w *Watch) step(ctx context.Context, name string, do func() error) bool {
	w.mu.Lock()
	last := w.failures[name]
	w.mu.Unlock()
	// A clock that was set back must not stretch the pause.
	if wait := last.until.Sub(w.Now()); ctx.Err() != nil || wait > 0 && wait <= last.pause {
		return false
	}
	err := do()
	w.mu.Lock()
	defer w.mu.Unlock()
	// Steps are named after sessions too, and those go.
	maps.DeleteFunc(w.failures, func(other string, f failure) bool { return other == name || w.Now().Sub(f.until) > 24*time.Hour })
	if err == nil || ctx.Err() != nil {
		return err == nil
	}
	if w.failures == nil {
		w.failures = map[string]failure{}
	}
	pause := min(2*max(last.pause, w.Interval), max(maxBackOff, w.Interval))
	w.failures[name], w.problems = failure{pause, w.Now().Add(pause)}, append(w.problems, Problem{name, err, pause})
	return false
}

func stopPreviews(ctx context.Context, f *fleet.Fleet, seats []*fleet.Seat) error {
	signalled, err := f.StopIdlePreviews(ctx, seats)
	if len(signalled) == 0 {
		return err
	}
	_, failed := f.Ledger.UpdateJournal(ctx, func(j *ledger.Journal) error {
		for _, o := range signalled {
			j.Events = append(j.Events, ledger.Event{Type: "preview", Session: o.Seat.ID(), Detail: "idle: sent " + o.Result})
		}
		return nil
	})
	return errors.Join(err, failed)
}

func reap(ctx context.Context, sweeper *sweep.Sweeper) error {
	outcome, err := sweeper.Reap(ctx)
	if errors.Is(err, sweep.ErrBusy) {
		return nil
	}
	for _, failure := range outcome.Failed {
		err = errors.Join(err, fmt.Errorf("%s: %w", failure.Name(), failure.Err))
	}
	return errors.Join(append(outcome.Warnings, err)...)
}
