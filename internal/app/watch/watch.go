// Package watch does, at intervals, what would otherwise wait for a command. It
// keeps nothing but its back-offs in memory, and nothing depends on its running.
package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/preview"
	"github.com/gitshepherd/git-shepherd/internal/merge/pull"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Watch looks after one repository. Set its fields before the first tick.
type Watch struct {
	// Open is called on each tick, so that a changed setting needs no restart.
	Open func(context.Context) (*session.Manager, error)
	// ShowStates offers the sessions' states to their panes. It may be nil.
	ShowStates func(context.Context) error
	Now        func() time.Time
	// Interval is the pause between ticks, and the start of a back-off.
	Interval time.Duration
	Reap     bool

	// mu guards backOffs and problems, which reviews write too.
	mu       sync.Mutex
	backOffs map[string]backOff
	problems []Problem
	// reviewing holds the IDs of the sessions whose plan is with the reviewer.
	reviewing sync.Map
	reviews   sync.WaitGroup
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

// Tick does each step once. A step that fails does not stop the others.
func (w *Watch) Tick(ctx context.Context) {
	var agents *fleet.Fleet
	var entries []sweep.Entry
	read := w.step(ctx, "reading the repository", func() (err error) {
		agents, err = w.open(ctx)
		if err != nil {
			return err
		}
		entries, err = agents.Sweeper.Entries(ctx)
		return err
	})
	if !read {
		return
	}
	own := pull.Own(entries)
	sessions := agents.SessionsOf(own)
	w.step(ctx, "leases", func() error {
		return errors.Join(agents.Sweeper.TendLeases(ctx), agents.UpdateDerivedNames(ctx, entries))
	})
	w.step(ctx, "pull requests", func() error { return refreshPullRequests(ctx, agents.Manager, own) })
	w.step(ctx, "plans", func() error { return w.advancePlans(ctx, agents, sessions) })
	w.step(ctx, "agents", func() error { return fleet.FlagLimits(ctx, sessions) })
	w.step(ctx, "previews", func() error { return stopPreviews(ctx, agents, sessions) })
	if w.ShowStates != nil && slices.ContainsFunc(sessions, (*fleet.Session).HasPane) {
		w.step(ctx, "sidebar", func() error { return w.ShowStates(ctx) })
	}
	if w.Reap {
		w.step(ctx, "sweep", func() error { return reap(ctx, agents.Sweeper) })
	}
	w.step(ctx, "sync", func() error { return agents.SyncIfOn(ctx) })
}

func (w *Watch) open(ctx context.Context) (*fleet.Fleet, error) {
	manager, err := w.Open(ctx)
	if err != nil {
		return nil, err
	}
	manager.Ledger.Now = w.Now
	manager.Sweeper.Policy.Unattended = true
	return wiring.Fleet(ctx, manager)
}

func refreshPullRequests(ctx context.Context, manager *session.Manager, sessions []sweep.Entry) error {
	err := train.In(manager).RefreshWith(ctx, sessions)
	if errors.Is(err, pull.ErrNoRemote) {
		return nil
	}
	return err
}

func stopPreviews(ctx context.Context, f *fleet.Fleet, sessions []*fleet.Session) error {
	signalled, err := preview.StopIdle(ctx, f, sessions)
	if len(signalled) == 0 {
		return err
	}
	_, failed := f.Ledger.UpdateJournal(ctx, func(j *ledger.Journal) error {
		for _, o := range signalled {
			event := ledger.Event{Type: "preview", Session: o.Session.ID(), Detail: "idle: sent " + o.Word}
			j.Events = append(j.Events, event)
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
