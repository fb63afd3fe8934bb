// Package update rebases sessions on their base, or on the sessions that they are stacked on.
//
// Each rebase is worked out in the object store, so a conflict touches nothing. Package move
// then takes the worktree to the result. The old tips go into one run of the trash, for undo.
package update

import (
	"context"
	"errors"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/move"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Status is what became of a session. Only Updated moves its branch.
type Status string

// These are the values of "outcome" in JSON.
const (
	Updated  Status = "updated"
	Current  Status = "current"
	Skipped  Status = "skipped"
	Conflict Status = "conflict"
	Failed   Status = "failed"
)

// Result is one session's update. Its Tip is where the branch is now.
type Result struct {
	sweep.Entry
	Status         Status
	Detail, Remedy string
	OldTip, Onto   string
	Conflicts      []string
}

// Updater updates one repository's sessions.
type Updater struct {
	Manager *session.Manager
	Agents  Agents
	// Offline leaves out every fetch.
	Offline bool
}

// batch is one call of Run.
type batch struct {
	Updater
	// sessions holds all of this clone's, by ID, and follows them as they move.
	sessions map[string]*sweep.Entry
	// trash has an item for each session that has moved. It has no ID before the first.
	trash ledger.Run
}

// Run fetches, and updates the sessions, parents first. One's failure does not stop the rest.
// It also returns the run of the trash that takes the update back, or "" if nothing moved.
func (u Updater) Run(ctx context.Context, entries []sweep.Entry) (results []Result, run string, err error) {
	if len(entries) == 0 {
		return nil, "", nil
	}
	if err := u.fetch(ctx, entries); err != nil {
		return nil, "", display.Errorf("%w; or pass %s", err, display.Option("offline"))
	}
	b := &batch{Updater: u, sessions: map[string]*sweep.Entry{}}
	if err := b.judge(ctx); err != nil {
		return nil, "", err
	}
	for _, id := range b.parentsFirst(entries) {
		if ctx.Err() != nil {
			break
		}
		result := b.updateOne(ctx, *b.sessions[id])
		b.sessions[id] = &result.Entry
		results = append(results, result)
	}
	if len(b.trash.Items) > 0 {
		run = b.trash.ID
	}
	return results, run, context.Cause(ctx)
}

func (b *batch) updateOne(ctx context.Context, entry sweep.Entry) Result {
	sweeper := b.Manager.Sweeper
	if sweeper.Progress != nil {
		sweeper.Progress("updating " + entry.Session.ID)
	}
	result := Result{Entry: entry, OldTip: entry.Tip}
	err := sweeper.Exclusively(ctx, func() error { return b.update(ctx, &result) })
	if refusal, refused := errors.AsType[*move.Refusal](err); refused {
		result.Status = Skipped
		result.Detail = err.Error()
		result.Remedy = refusal.Remedy
	} else if err != nil {
		result.Status = Failed
		result.Detail = err.Error()
	}
	return result
}

func (u Updater) fetch(ctx context.Context, entries []sweep.Entry) error {
	if u.Offline {
		return nil
	}
	config, err := u.Manager.Repo.Config(ctx)
	if err != nil || len(config.Remotes()) == 0 {
		return err
	}
	bases := []string{u.Manager.Sweeper.Policy.Base}
	for _, e := range entries {
		if len(config.Remotes()) > 1 && e.Session.BasePinned && !slices.Contains(bases, e.Session.Base) {
			bases = append(bases, e.Session.Base) // it may be on another remote
		}
	}
	for _, base := range bases {
		if err := u.Manager.Fetch(ctx, base); err != nil {
			return err
		}
	}
	return nil
}

// judge gives every session its verdict, since any may be a parent. It first concludes any update that was killed.
func (b *batch) judge(ctx context.Context) error {
	m := b.Manager
	err := m.Sweeper.Exclusively(ctx, func() error {
		worktrees, err := m.Repo.Worktrees(ctx)
		for _, tree := range worktrees {
			_ = Recover(ctx, m, tree) // If that session is to be updated, it is tried again and reported.
		}
		return err
	})
	if err != nil {
		return err
	}
	sessions, err := m.Ledger.Sessions(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, s := range sessions {
		switch {
		case s.Foreign:
		case s.Err == nil:
			names = append(names, s.FullID())
		default:
			names = append(names, s.ID)
		}
	}
	plan, err := m.Sweeper.Plan(ctx, names...)
	for i, e := range plan.Entries {
		if e.Session != nil && !e.Session.Foreign {
			b.sessions[e.Session.ID] = &plan.Entries[i]
		}
	}
	return err
}

// parentsFirst returns the IDs of the entries, each after the sessions that it is stacked on.
func (b *batch) parentsFirst(entries []sweep.Entry) (order []string) {
	wanted := map[string]bool{}
	for _, e := range entries {
		wanted[e.Session.ID] = true
	}
	seen := map[string]bool{}
	var visit func(id string)
	visit = func(id string) {
		if seen[id] || b.sessions[id] == nil {
			return
		}
		seen[id] = true
		stack, _ := b.Manager.StackOf(id) // its own update reports a bad record
		visit(stack.Parent)
		if wanted[id] {
			order = append(order, id)
		}
	}
	for _, e := range entries {
		visit(e.Session.ID)
	}
	return order
}
