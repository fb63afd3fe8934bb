package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// CheckWorktree refuses a session that has no folder to work in here.
func CheckWorktree(e sweep.Entry) error {
	switch {
	case e.Session.Foreign:
		return fmt.Errorf("session %s belongs to %s; work on it there", e.Session.ID, e.Session.Owner())
	case e.Worktree == "" || !files.Exists(e.Worktree):
		return fmt.Errorf("the worktree of session %s is missing; `git shepherd resume %[1]s` checks it out again",
			e.Session.ID)
	}
	return nil
}

// Places lists the folders that one can work in: this clone's sessions, most
// recent first, and then the checkouts that have no lease, whose Session is nil.
func (m *Manager) Places(ctx context.Context) ([]sweep.Entry, error) {
	entries, err := m.entries(ctx)
	if err != nil {
		return nil, err
	}
	places := slices.DeleteFunc(entries, func(e sweep.Entry) bool {
		return e.Session == nil || CheckWorktree(e) != nil
	})
	slices.SortStableFunc(places, func(a, b sweep.Entry) int { return b.Active.Compare(a.Active) })
	worktrees, err := m.worktrees(ctx)
	for _, tree := range worktrees {
		leased := !tree.Main && slices.ContainsFunc(places, func(e sweep.Entry) bool { return e.Worktree == tree.Path })
		if !leased && files.Exists(tree.Path) {
			places = append(places, sweep.Entry{Branch: tree.Branch, Tip: tree.Head, Worktree: tree.Path})
		}
	}
	return places, err
}

// Place finds the session that is named, or the current one. A branch that is no session's
// stands for the checkout that has it. A name may also be [Previous], or a unique part of a name.
func (m *Manager) Place(ctx context.Context, names ...string) (sweep.Entry, error) {
	found, err := m.Find(ctx, names...)
	if err == nil {
		return found[0], CheckWorktree(found[0])
	}
	if !errors.Is(err, ledger.ErrNoSession) || len(names) == 0 {
		return sweep.Entry{}, err
	}
	name := names[0]
	places, listErr := m.Places(ctx)
	if listErr != nil {
		return sweep.Entry{}, listErr
	}
	if name == Previous {
		return m.previousAmong(places)
	}
	if i := slices.IndexFunc(places, func(e sweep.Entry) bool { return e.Branch == name }); i >= 0 {
		return places[i], nil
	}
	if tip, _ := m.Repo.Resolve(ctx, git.Heads+name); tip != "" {
		return sweep.Entry{}, fmt.Errorf(
			"the branch %s has no worktree; give it one with `git shepherd start --branch %s`",
			name, display.Quote(name))
	}
	return findByPart(places, name, err)
}

// Select returns the named sessions or, with all, every one that has a worktree of its own.
func (m *Manager) Select(ctx context.Context, all bool, names ...string) ([]sweep.Entry, error) {
	if !all {
		found, err := m.Find(ctx, names...)
		if err != nil {
			return nil, err
		}
		for _, entry := range found {
			if err := CheckWorktree(entry); err != nil {
				return nil, err
			}
		}
		return found, nil
	}
	if len(names) > 0 {
		return nil, display.Errorf("%s takes every session, so it cannot have names; pass one or the other",
			display.Option("all"))
	}
	places, err := m.Places(ctx)
	places = slices.DeleteFunc(places, func(e sweep.Entry) bool {
		return e.Session == nil || e.Worktree == m.Repo.Root
	})
	slices.SortStableFunc(places, func(a, b sweep.Entry) int { return a.Session.Created.Compare(b.Session.Created) })
	return places, err
}
