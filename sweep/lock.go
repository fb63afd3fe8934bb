package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy is returned when another sweep has the repository's lock: at once if
// the policy is Unattended, and otherwise after a long wait.
var ErrBusy = errors.New("another git shepherd is changing this repository; try again when it has finished")

// Exclusively runs do while no sweep can, after finishing any sweep that was cut
// short. Whatever makes or retakes a lease must run inside it. It is not re-entrant.
func (s *Sweeper) Exclusively(ctx context.Context, do func() error) error {
	return s.locked(ctx, func(recovery) error { return do() })
}

// locked is Exclusively, and tells do what became of the interrupted runs.
func (s *Sweeper) locked(ctx context.Context, do func(recovery) error) error {
	lock, err := s.takeLock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	recovered, err := s.finishInterrupted(ctx)
	if err != nil {
		return err
	}
	s.tidyConfig(ctx)
	return advise(do(recovered))
}

// takeLock takes a lock that cannot go stale: the kernel drops it when the process ends.
func (s *Sweeper) takeLock(ctx context.Context) (*flock.Flock, error) {
	const patience, poll = 5 * time.Minute, 5 * time.Millisecond
	if err := os.MkdirAll(s.repo.StateDir(), 0o777); err != nil {
		return nil, s.errReadOnly(err)
	}
	lock := flock.New(s.repo.StateDir("lock"), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	taken, err := lock.TryLock()
	if err != nil {
		return nil, s.errReadOnly(err)
	}
	if !taken && !s.Policy.Unattended {
		s.progress("waiting for another git shepherd")
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		taken, _ = lock.TryLockContext(waiting, poll) // it fails when the time is up
	}
	//safety:false one sweep runs at a time
	if !taken {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, ErrBusy
	}
	return lock, nil
}

func (s *Sweeper) errReadOnly(cause error) error {
	return fmt.Errorf("cannot write to %s (%w); make it writable, or use a command that only reads",
		s.repo.StateDir(), cause)
}

// advise adds the next step to the errors that any write can meet.
func advise(err error) error {
	if err == nil {
		return nil
	}
	text := strings.ToLower(err.Error())
	switch {
	case strings.Contains(text, "no space left"), strings.Contains(text, "quota exceeded"):
		return fmt.Errorf("%w; free some disk space, and try again", err)
	case strings.Contains(text, "writable"), strings.Contains(text, "credentials"):
		return err // it has its advice already
	case errors.Is(err, fs.ErrPermission),
		strings.Contains(text, "insufficient permission"),
		strings.Contains(text, "permission denied"):
		return fmt.Errorf("%w; make that folder writable, and try again", err)
	}
	return err
}
