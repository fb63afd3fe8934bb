package fleet

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gitshepherd/git-shepherd/internal/fleet/record"
)

// agentLock is the lock that is meant by "the session's lock".
const agentLock = "agent"

func (s *Session) lockFile(name string) *flock.Flock {
	return flock.New(filepath.Join(s.LocalDir(), name+".lock"))
}

// Save writes the record. Hold the session's lock, unless nobody else knows the session yet.
func (s *Session) Save() error { return s.Agent.Write(s.LocalDir()) }

// Lock runs do while no other command types into the session's pane or replaces it.
// Without that, a screen that was read could change before the typing.
func (s *Session) Lock(ctx context.Context, do func() error) error {
	return s.LockNamed(ctx, agentLock, do)
}

// LockNamed runs do while holding one of the session's locks.
func (s *Session) LockNamed(ctx context.Context, name string, do func() error) error {
	// The longest holder ends one agent and starts another.
	waiting, cancel := context.WithTimeout(ctx, 4*s.Fleet.Settings.AgentTimeout+time.Minute)
	defer cancel()
	lock := s.lockFile(name)
	if _, err := lock.TryLockContext(waiting, 20*time.Millisecond); err != nil {
		return fmt.Errorf("session %s is busy with another command, or has just gone (%w); try again", s.ID(), err)
	}
	defer lock.Close()
	return do()
}

// WithRecord is Lock for a session that has an agent. It reads the record again first.
func (s *Session) WithRecord(ctx context.Context, do func() error) error {
	if err := s.NeedAgent(); err != nil {
		return err
	}
	return s.Lock(ctx, func() error {
		s.Agent, s.Err = record.Read(s.LocalDir())
		if err := s.NeedAgent(); err != nil {
			return err
		}
		s.locked = true
		defer func() { s.locked = false }()
		return do()
	})
}

// UpdateRecord changes the record under the lock.
func (s *Session) UpdateRecord(ctx context.Context, change func(*record.Record)) error {
	return s.WithRecord(ctx, func() error {
		change(s.Agent)
		return s.Save()
	})
}

// saveSighting stores what a listing has shown of a pane, unless another command has changed it from before.
// It never waits and never fails: what is not stored now is worked out from the next listing.
func (s *Session) saveSighting(before record.Pane) {
	if s.locked {
		_ = s.Save()
		return
	}
	lock := s.lockFile(agentLock)
	if taken, _ := lock.TryLock(); !taken {
		return
	}
	defer lock.Close()
	latest, _ := record.Read(s.LocalDir())
	if latest == nil || latest.Pane == nil || *latest.Pane != before {
		return
	}
	latest.Pane = s.Agent.Pane
	latest.Conversation = s.Agent.Conversation
	_ = latest.Write(s.LocalDir())
}
