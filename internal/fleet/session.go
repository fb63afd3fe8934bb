package fleet

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
	"github.com/gitshepherd/git-shepherd/internal/fleet/scratch"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Session is one of this clone's sessions, with the record of its agent.
type Session struct {
	sweep.Entry
	Fleet *Fleet
	// Agent is nil for a session that was started without one.
	Agent *record.Record
	// Err is set if the record can't be read.
	Err error

	// locked reports that this command holds the session's lock, and has the latest record.
	locked bool
}

// SessionOf reads the record of an entry's agent. The entry must be a session's.
func (f *Fleet) SessionOf(entry sweep.Entry) *Session {
	s := &Session{Entry: entry, Fleet: f}
	s.Agent, s.Err = record.Read(s.LocalDir())
	return s
}

// SessionsOf returns this clone's sessions among entries, oldest first.
func (f *Fleet) SessionsOf(entries []sweep.Entry) []*Session {
	var sessions []*Session
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign {
			sessions = append(sessions, f.SessionOf(entry))
		}
	}
	slices.SortStableFunc(sessions, func(a, b *Session) int { return a.Session.Created.Compare(b.Session.Created) })
	return sessions
}

// All returns every session of this clone.
func (f *Fleet) All(ctx context.Context) ([]*Session, error) {
	entries, err := f.Sweeper.Entries(ctx)
	return f.SessionsOf(entries), err
}

// Named returns the sessions with these IDs, names or branches, each once. With
// no names it returns the current session.
func (f *Fleet) Named(ctx context.Context, names ...string) ([]*Session, error) {
	entries, err := f.FindOwn(ctx, names...)
	if err != nil {
		return nil, err
	}
	sessions := make([]*Session, len(entries))
	for i, entry := range entries {
		sessions[i] = f.SessionOf(entry)
	}
	return sessions, nil
}

// One is Named for one name, which may be empty.
func (f *Fleet) One(ctx context.Context, name string) (*Session, error) {
	var names []string
	if name != "" {
		names = []string{name}
	}
	sessions, err := f.Named(ctx, names...)
	if err != nil {
		return nil, err
	}
	return sessions[0], nil
}

// ID returns the session's ID.
func (s *Session) ID() string { return s.Session.ID }

// Label is what a person calls the session.
func (s *Session) Label() string { return cmp.Or(s.Session.Name, s.ID()) }

// Flags returns the flags of the session's lease.
func (s *Session) Flags() ledger.Flags { return s.Session.Flags }

// LocalDir is the session's private folder.
func (s *Session) LocalDir() string { return s.Fleet.Ledger.LocalDir(s.ID()) }

// InMainCheckout reports that the session has no worktree of its own.
func (s *Session) InMainCheckout() bool { return s.Worktree == s.Fleet.Repo.Root }

// HasAgent reports that the session was started with an agent, even if the record can't be read.
func (s *Session) HasAgent() bool { return s.Agent != nil || s.Err != nil }

// HasPane reports that a pane is on record. It may have gone since.
func (s *Session) HasPane() bool { return s.Agent != nil && s.Agent.Pane != nil }

// MayHavePane is HasPane, or that the record can't be read.
func (s *Session) MayHavePane() bool { return s.HasPane() || s.Err != nil }

// IsCaller reports that this command was run from within the session.
func (s *Session) IsCaller() bool {
	if os.Getenv(session.EnvVar) == s.ID() && os.Getenv(scratch.Var) == s.Fleet.Scratch().Dir(s.ID()) {
		return true
	}
	// A pane that herdr has restored has lost those variables.
	return s.HasPane() && s.Agent.Pane.Started(os.Getpid())
}

// Profile returns the profile of the session's agent, which must be on record.
func (s *Session) Profile() (*agent.Profile, error) { return agent.Find(s.Agent.Kind) }

// NeedAgent refuses a session that has no agent on record.
func (s *Session) NeedAgent() error {
	if !s.HasAgent() {
		return display.Errorf("session %s was started without %s, so it has no pane", s.ID(), display.Option("agent"))
	}
	return s.Err
}

// ChangeFlags changes the session's flags and, if that changes anything, records an event.
func (s *Session) ChangeFlags(ctx context.Context, event, detail string, change func(*ledger.Flags)) error {
	_, err := s.Fleet.ChangeFlags(ctx, s.Entry, event, detail, change)
	return err
}
