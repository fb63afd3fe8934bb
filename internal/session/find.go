package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Find returns the sessions with the given IDs, names or branches. With no
// names it returns the current session.
func (m *Manager) Find(ctx context.Context, names ...string) ([]sweep.Entry, error) {
	entries, err := m.entries(ctx)
	if err != nil {
		return nil, err
	}
	return m.FindIn(entries, names...)
}

// FindOwn is Find for a command that changes sessions. It knows them by the names that list
// shows, returns each once, and refuses another clone's.
func (m *Manager) FindOwn(ctx context.Context, names ...string) ([]sweep.Entry, error) {
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return nil, err
	}
	if err := m.UpdateDerivedNames(ctx, entries); err != nil {
		return nil, err
	}
	found, err := m.FindIn(entries, names...)
	if err != nil {
		return nil, err
	}
	var own []sweep.Entry
	for _, entry := range found {
		lease := entry.Session
		if lease.Foreign {
			return nil, fmt.Errorf("session %s belongs to %s; run this there", lease.ID, lease.Owner())
		}
		if !slices.ContainsFunc(own, func(earlier sweep.Entry) bool { return earlier.Session.ID == lease.ID }) {
			own = append(own, entry)
		}
	}
	return own, nil
}

// FindIn is Find among entries that have been read already.
func (m *Manager) FindIn(entries []sweep.Entry, names ...string) (found []sweep.Entry, err error) {
	sessions := slices.DeleteFunc(slices.Clone(entries), func(e sweep.Entry) bool { return e.Session == nil })
	if len(names) == 0 {
		current, err := m.current(sessions)
		return []sweep.Entry{current}, err
	}
	found = make([]sweep.Entry, len(names))
	for i, name := range names {
		found[i], err = findSession(sessions, name)
		if err != nil {
			return nil, err
		}
		// The branch fix/login is not the session fix-login, though start would make that name of it.
		if exact, err := sweep.Find(entries, name); err == nil && exact.Session == nil && !found[i].Session.Foreign {
			return nil, noSession(name)
		}
	}
	return found, nil
}

func findSession(sessions []sweep.Entry, name string) (sweep.Entry, error) {
	entry, err := sweep.Find(sessions, name)
	if errors.Is(err, sweep.ErrUnknownName) {
		err = noSession(name)
	}
	return entry, err
}

func noSession(name string) error {
	return fmt.Errorf("%w: %q; see `git shepherd list`", ledger.ErrNoSession, name)
}

func (m *Manager) current(sessions []sweep.Entry) (sweep.Entry, error) {
	if id := os.Getenv(EnvVar); id != "" {
		entry, err := findSession(sessions, id)
		if err != nil {
			err = fmt.Errorf("$%s: %w", EnvVar, err)
		}
		return entry, err
	}
	worktrees := make([]string, len(sessions))
	for i, entry := range sessions {
		worktrees[i] = entry.Worktree
	}
	worktree, _, found := files.NewFolders(worktrees...).Find(m.Dir)
	if !found {
		return sweep.Entry{}, errors.New("this folder is in no session's worktree; name one from `git shepherd list`")
	}
	return sessions[slices.Index(worktrees, worktree)], nil
}
