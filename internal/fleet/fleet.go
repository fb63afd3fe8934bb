// Package fleet runs sessions' agents in herdr's panes. It types only into a
// screen that it has just read, and only in a terminal that it opened.
package fleet

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Fleet acts on the agents of one repository.
type Fleet struct {
	*session.Manager
	// Archiving is told of a session that is being archived, before it goes. It returns what to tell the user.
	Archiving func(ctx context.Context, id string) ([]string, error)

	herdrSession string
	// herdrTimeout limits a call of herdr, and agentTimeout an agent's start or exit.
	herdrTimeout, agentTimeout time.Duration
	// previewIdle is how long a preview may outlast its agent's work. Zero is for ever.
	previewIdle time.Duration
}

// New reads the settings. It does not call herdr.
func New(ctx context.Context, m *session.Manager) (*Fleet, error) {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	f := &Fleet{Manager: m, herdrSession: config.Get("shepherd.herdrSession")}
	if f.herdrTimeout, err = Duration(config, "shepherd.herdrTimeout", 10*time.Second); err != nil {
		return nil, err
	}
	if f.previewIdle, err = Duration(config, "shepherd.previewIdle", 0); err != nil {
		return nil, err
	}
	f.agentTimeout, err = Duration(config, "shepherd.agentTimeout", 30*time.Second)
	return f, err
}

// Duration reads a setting that is a length of time.
func Duration(config *git.Config, key string, fallback time.Duration) (time.Duration, error) {
	if config.Get(key) == "" {
		return fallback, nil
	}
	d, err := sweep.ParseDuration(config.Get(key))
	if err != nil {
		return 0, fmt.Errorf("%s: %w", key, err)
	}
	return d, nil
}

// Seat is one of this clone's sessions, with the record of its agent.
type Seat struct {
	sweep.Entry
	// Agent is nil for a session that was started without one.
	Agent *Record
	// Err is set if the record can't be read.
	Err error

	fleet *Fleet
	// prompted reports that text which this command sent may have reached the agent.
	prompted bool
}

// ID returns the session's ID.
func (s *Seat) ID() string { return s.Session.ID }

// Label is what a person calls the session.
func (s *Seat) Label() string { return cmp.Or(s.Session.Name, s.ID()) }

// Here reports that the session works in the main checkout.
func (s *Seat) Here() bool { return s.Worktree == s.fleet.Repo.Root }

// HasPane reports that a pane is on record. It may have gone since.
func (s *Seat) HasPane() bool { return s.Agent != nil && s.Agent.Pane != nil }

// IsCaller reports that this command was run by the session's own agent.
func (s *Seat) IsCaller() bool {
	return os.Getenv(session.EnvVar) == s.ID() && os.Getenv(tempVar) == s.fleet.tempDir(s.ID())
}

// Prompt returns the task that the session's agent was given, if it has one.
func (s *Seat) Prompt() string {
	if s.Agent == nil {
		return ""
	}
	return s.Agent.Prompt
}

// Reload reads the lease again.
func (s *Seat) Reload(ctx context.Context) error {
	now, err := s.fleet.Ledger.Session(ctx, s.ID())
	if err = cmp.Or(err, now.Err); err == nil {
		*s.Session = now
	}
	return err
}

func (s *Seat) profile() (*agent.Profile, error) { return loadProfile(s.Agent.Kind) }

func loadProfile(kind string) (*agent.Profile, error) {
	return agent.Load(kind, filepath.Join(userDir("XDG_CONFIG_HOME", ".config"), "agents"))
}

// Seat reads the record of an entry's agent. The entry must be a session's.
func (f *Fleet) Seat(entry sweep.Entry) *Seat {
	s := &Seat{Entry: entry, fleet: f}
	s.Agent, s.Err = ReadRecord(f.Ledger.LocalDir(s.ID()))
	return s
}

// SeatsOf returns a seat for each of this clone's sessions among entries, oldest first.
func (f *Fleet) SeatsOf(entries []sweep.Entry) []*Seat {
	var seats []*Seat
	for _, entry := range entries {
		if entry.Session != nil && !entry.Session.Foreign {
			seats = append(seats, f.Seat(entry))
		}
	}
	slices.SortStableFunc(seats, func(a, b *Seat) int { return a.Session.Created.Compare(b.Session.Created) })
	return seats
}

// All returns every session of this clone.
func (f *Fleet) All(ctx context.Context) ([]*Seat, error) {
	entries, err := f.Sweeper.Entries(ctx)
	return f.SeatsOf(entries), err
}

// Named returns the sessions with these IDs, names or branches, each once. With
// no names it returns the current session.
func (f *Fleet) Named(ctx context.Context, names ...string) ([]*Seat, error) {
	entries, err := f.Sweeper.Entries(ctx)
	if err == nil {
		err = f.Follow(ctx, entries)
	}
	if err == nil {
		entries, err = f.FindIn(entries, names...)
	}
	if err != nil {
		return nil, err
	}
	var seats []*Seat
	for _, entry := range entries {
		if s := entry.Session; s.Foreign {
			return nil, fmt.Errorf("session %s belongs to a clone on %s; run this there", s.ID, s.Host)
		}
		if !slices.ContainsFunc(seats, func(s *Seat) bool { return s.ID() == entry.Session.ID }) {
			seats = append(seats, f.Seat(entry))
		}
	}
	return seats, nil
}

// One is Named for one name, which may be empty.
func (f *Fleet) One(ctx context.Context, name string) (*Seat, error) {
	seats, err := f.Named(ctx, slices.DeleteFunc([]string{name}, func(name string) bool { return name == "" })...)
	if err != nil {
		return nil, err
	}
	return seats[0], nil
}

// needAgent refuses a session that has no agent on record.
func (s *Seat) needAgent() error {
	if s.Err == nil && s.Agent == nil {
		return fmt.Errorf("session %s was started without --agent, so it has no pane", s.ID())
	}
	return s.Err
}

// Outcome is what a command did to one session.
type Outcome struct {
	Seat *Seat
	// Result is one word, such as "sent" or "halted". It is empty if Err is set.
	Result string
	// Note is anything else that the person should know.
	Note string
	Err  error
}

// each runs do for every index at once. Most of its time is spent waiting.
func each(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(64)
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // do returns nothing
}

// poll calls done, with a pause before each call, until it is true or the time is up.
func poll(ctx context.Context, pause, limit time.Duration, done func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(limit); ; {
		select {
		case <-ctx.Done():
			return false, context.Cause(ctx)
		case <-time.After(pause):
		}
		if finished, err := done(); finished || err != nil || time.Now().After(deadline) {
			return finished, err
		}
	}
}

// userDir returns our folder among one kind of the user's files.
func userDir(variable, fallback string) string {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		home, _ := os.UserHomeDir()
		dir = filepath.Join(cmp.Or(home, os.TempDir()), fallback)
	}
	return filepath.Join(dir, "git-shepherd")
}

// repoKey tells this repository from the user's others.
func (f *Fleet) repoKey() string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(f.Repo.CommonDir)))
}
