package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Release marks a session as finished, and reports false if it already was. It
// touches no process. Another clone's session needs force.
func (m *Manager) Release(ctx context.Context, entry sweep.Entry, force bool) (bool, error) {
	if s := entry.Session; s.Foreign && !force {
		return false, display.Errorf("session %s belongs to %s; release it there, or pass %s",
			s.ID, s.Owner(), display.Option("force"))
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
	var names []string
	if name != "" {
		names = []string{name}
	}
	err = m.Sweeper.Exclusively(ctx, func() error {
		found, err := m.Find(ctx, names...)
		if err != nil {
			return err
		}
		entry = found[0]
		if err := checkResumable(entry, pid); err != nil {
			return err
		}
		*entry.Session, err = m.Ledger.Retake(ctx, entry.Session.ID, holder)
		return err
	})
	return entry, err
}

func checkResumable(entry sweep.Entry, pid int) error {
	s := entry.Session
	switch {
	case s.Foreign:
		return fmt.Errorf("session %s belongs to %s; resume it there", s.ID, s.Owner())
	case s.Err != nil:
		return nil //nolint:nilerr // Retake says what is wrong with its lease.
	case s.Holder != nil && s.Holder.PID != pid && proc.Identity(*s.Holder).State() == proc.Running:
		return fmt.Errorf("session %s is held by pid %d, which is running; end that first", s.ID, s.Holder.PID)
	}
	return CheckWorktree(entry)
}

// setHolder names the process that holds a lease. A nil holder is nobody.
func (m *Manager) setHolder(ctx context.Context, id string, holder *ledger.Holder) error {
	_, err := m.Ledger.Update(ctx, id, "hold", func(lease *ledger.Lease) bool {
		lease.Holder = holder
		return true
	})
	return err
}
