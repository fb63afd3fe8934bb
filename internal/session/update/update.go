// Package update rebases sessions on their base, or on the sessions that they are stacked on.
package update

import (
	"context"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Outcome is what became of a session. Only Updated moves its branch.
type Outcome string

// These are the values of "outcome" in JSON.
const (
	Updated  Outcome = "updated"
	Current  Outcome = "current"
	Skipped  Outcome = "skipped"
	Conflict Outcome = "conflict"
	Failed   Outcome = "failed"
)

// Result is one session's update. Its Tip is where the branch is now.
type Result struct {
	sweep.Entry
	Outcome        Outcome
	Detail, Remedy string
	OldTip, Onto   string
	Conflicts      []string
}

// Options adjusts Run.
type Options struct {
	Offline bool
}

type updater struct {
	*session.Manager
	Options
	// sessions holds all of this clone's, by ID, and follows them as they move.
	sessions map[string]*sweep.Entry
}

// Run fetches, and updates the sessions, parents first. One's failure does not stop the rest.
func Run(ctx context.Context, m *session.Manager, entries []sweep.Entry, options Options) ([]Result, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	u := updater{Manager: m, Options: options, sessions: map[string]*sweep.Entry{}}
	if err := u.fetch(ctx, entries); err != nil {
		return nil, fmt.Errorf("%w; or pass --offline", err)
	}
	if err := u.judge(ctx); err != nil {
		return nil, err
	}
	var results []Result
	for _, id := range u.parentsFirst(entries) {
		if ctx.Err() != nil {
			return results, context.Cause(ctx)
		}
		if m.Sweeper.Progress != nil {
			m.Sweeper.Progress("updating " + id)
		}
		result := Result{Entry: *u.sessions[id], OldTip: u.sessions[id].Tip}
		if err := m.Sweeper.Exclusively(ctx, func() error { return u.update(ctx, &result) }); err != nil {
			result.Outcome, result.Detail = Failed, err.Error()
		}
		*u.sessions[id], results = result.Entry, append(results, result)
	}
	return results, nil
}

func (u updater) fetch(ctx context.Context, entries []sweep.Entry) error {
	if u.Offline {
		return nil
	}
	config, err := u.Repo.Config(ctx)
	if err != nil || len(config.Remotes()) == 0 {
		return err
	}
	bases := []string{u.Sweeper.Policy.Base}
	for _, e := range entries {
		if len(config.Remotes()) > 1 && e.Session.BasePinned && !slices.Contains(bases, e.Session.Base) {
			bases = append(bases, e.Session.Base) // it may be on another remote
		}
	}
	for i := 0; i < len(bases) && err == nil; i++ {
		err = u.Fetch(ctx, bases[i])
	}
	return err
}

// judge gives every session its verdict, since any may be a parent.
func (u updater) judge(ctx context.Context) error {
	sessions, err := u.Ledger.Sessions(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, s := range sessions {
		if !s.Foreign && s.Err == nil {
			names = append(names, s.FullID())
		} else if !s.Foreign {
			names = append(names, s.ID)
		}
	}
	plan, err := u.Sweeper.Plan(ctx, names...)
	for i, e := range plan.Entries {
		if e.Session != nil && !e.Session.Foreign {
			u.sessions[e.Session.ID] = &plan.Entries[i]
		}
	}
	return err
}

func (u updater) parentsFirst(entries []sweep.Entry) (order []string) {
	waiting := map[string]bool{}
	for _, e := range entries {
		waiting[e.Session.ID] = u.sessions[e.Session.ID] != nil
	}
	seen := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		if seen[id] || u.sessions[id] == nil {
			return
		}
		seen[id] = true
		stack, _ := u.StackOf(id) // its own update reports a bad record
		if visit(stack.Parent); waiting[id] {
			order = append(order, id)
		}
	}
	for _, e := range entries {
		visit(e.Session.ID)
	}
	return order
}
