// Package session starts, resumes and releases sessions, and runs commands in them.
package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// EnvVar holds the ID of the session that a command runs in.
const EnvVar = provision.SessionVar

// Manager acts on one repository's sessions.
type Manager struct {
	Repo    *git.Repo
	Ledger  *ledger.Ledger
	Sweeper *sweep.Sweeper
	// Provision sets worktrees up, and is attached to the sweep.
	Provision *provision.Provisioner
	// Dir is where the caller stands.
	Dir string
}

// Open finds the repository that contains dir, or the working directory if dir is empty.
func Open(ctx context.Context, dir string) (*Manager, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	sweeper, err := sweep.Open(ctx, repo.CommonDir)
	if err != nil {
		return nil, err
	}
	return &Manager{Repo: repo, Ledger: sweeper.Ledger, Sweeper: sweeper, Provision: provision.Attach(ctx, repo, sweeper), Dir: files.RealPath(dir)}, nil
}

// Find returns the sessions with the given IDs, names or branches. With no
// names it returns the current session.
func (m *Manager) Find(ctx context.Context, names ...string) ([]sweep.Entry, error) {
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return nil, err
	}
	return m.FindIn(entries, names...)
}

// FindIn is Find among entries that have been read already.
func (m *Manager) FindIn(entries []sweep.Entry, names ...string) (found []sweep.Entry, err error) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e sweep.Entry) bool { return e.Session == nil })
	if len(names) == 0 {
		current, err := m.current(entries)
		return []sweep.Entry{current}, err
	}
	found = make([]sweep.Entry, len(names))
	for i, name := range names {
		if found[i], err = findSession(entries, name); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func findSession(sessions []sweep.Entry, name string) (sweep.Entry, error) {
	entry, err := sweep.Find(sessions, name)
	if errors.Is(err, sweep.ErrUnknownName) {
		err = fmt.Errorf("%w: %q; see `git shepherd list`", ledger.ErrNoSession, name)
	}
	return entry, err
}

func (m *Manager) current(sessions []sweep.Entry) (sweep.Entry, error) {
	if id := os.Getenv(EnvVar); id != "" {
		entry, err := findSession(sessions, id)
		if err != nil {
			err = fmt.Errorf("$%s: %w", EnvVar, err)
		}
		return entry, err
	}
	var innermost sweep.Entry
	for _, entry := range sessions {
		if files.Within(m.Dir, entry.Worktree) && len(entry.Worktree) > len(innermost.Worktree) {
			innermost = entry
		}
	}
	if innermost.Session == nil {
		return innermost, errors.New("this folder is in no session's worktree; name one from `git shepherd list`")
	}
	return innermost, nil
}

// Release marks a session as finished, and reports false if it already was. It
// touches no process. Another clone's session needs force.
func (m *Manager) Release(ctx context.Context, entry sweep.Entry, force bool) (bool, error) {
	if s := entry.Session; s.Foreign && !force {
		return false, fmt.Errorf("session %s belongs to a clone on %s; release it there, or pass --force", s.ID, s.Host)
	}
	return m.Ledger.Release(ctx, *entry.Session, entry.Tip)
}

// HolderOf identifies a running process. Pid 0 is nobody.
func HolderOf(pid int) (*ledger.Holder, error) {
	if pid == 0 {
		return nil, nil
	}
	identity, err := proc.Identify(pid)
	if errors.Is(err, errors.ErrUnsupported) {
		return &ledger.Holder{PID: pid}, nil // it will count as a holder that cannot be seen
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give the pid of a running process", err)
	}
	return (*ledger.Holder)(&identity), nil
}

// Resume takes a session's lease again, for the process pid or for nobody. It
// refuses while another holder runs.
func (m *Manager) Resume(ctx context.Context, name string, pid int) (entry sweep.Entry, err error) {
	holder, err := HolderOf(pid)
	if err != nil {
		return entry, err
	}
	err = m.Sweeper.Exclusively(ctx, func() error {
		found, err := m.Find(ctx, slices.DeleteFunc([]string{name}, func(name string) bool { return name == "" })...)
		if err != nil {
			return err
		}
		entry = found[0]
		s := entry.Session
		switch {
		case s.Foreign || s.Err != nil: // Retake says why not
		case s.Holder != nil && s.Holder.PID != pid && proc.Identity(*s.Holder).State() == proc.Running:
			return fmt.Errorf("session %s is held by pid %d, which is running; end that first", s.ID, s.Holder.PID)
		case entry.Worktree == "" || !files.Exists(entry.Worktree):
			return fmt.Errorf("the worktree of session %s is missing; bring it back, or see `git shepherd why %s`", s.ID, s.ID)
		}
		if s.Foreign {
			return fmt.Errorf("session %s belongs to a clone on %s; resume it there", s.ID, s.Host)
		}
		*s, err = m.Ledger.Retake(ctx, s.ID, holder)
		return err
	})
	return entry, err
}

// Fetch refreshes the base's remote, and prunes the branches that it no longer has.
func (m *Manager) Fetch(ctx context.Context, base string) error {
	config, err := m.Repo.Config(ctx)
	if err != nil {
		return err
	}
	// Until the base is known, which a first fetch may change, every remote could have it.
	names := config.Remotes()
	if found, err := m.Base(ctx, base); err == nil && found.Remote != "" {
		names = []string{found.Remote}
	}
	if len(names) == 0 {
		return errors.New("--fetch needs a remote, and this repository has none; leave it out")
	}
	for _, name := range names {
		remote, err := m.Repo.Remote(config, name)
		if err == nil {
			err = remote.Fetch(ctx, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Base resolves name, or finds the repository's base if name is empty.
func (m *Manager) Base(ctx context.Context, name string) (git.Base, error) {
	_, _, base, err := m.Repo.Survey(ctx, name)
	return base, err
}
