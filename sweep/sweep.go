// Package sweep finds the sessions and branches that are spent, removes them,
// and brings them back.
//
// It gathers facts, turns them into a Plan by a pure function, and executes that
// plan only after writing a trash record. Whatever it is unsure of, it keeps.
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

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Sweeper sweeps one repository. Set its fields before the first call.
type Sweeper struct {
	// Policy starts as the repository's settings.
	Policy Policy
	// Ledger is the repository's ledger. Its Now is the sweep's clock too.
	Ledger *ledger.Ledger

	// Holds adds the caller's own reasons to keep an entry, whose verdict is
	// already known. They do not stop Discard.
	Holds func(Entry) []Hold
	// BeforeRemove runs just before an entry goes. An error keeps the entry.
	BeforeRemove func(context.Context, Entry) error
	// Idle names processes that do not make a session live.
	Idle func(pid int) bool
	// Included names the ignored files, by their path in a worktree, that were
	// copied from the main checkout. One that is still the same as the file there
	// needs no place in the trash: Undo copies it again.
	Included func(path string) bool
	// Chores runs under the lock at the end of each Reap and Discard. Its error is a warning.
	Chores func(context.Context) error
	// Progress is told what a long call is doing.
	Progress func(stage string)

	repo *git.Repo
}

// Open prepares a sweep of the repository that contains dir. It writes nothing.
func Open(ctx context.Context, dir string) (*Sweeper, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	config, err := repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	policy, err := readPolicy(config)
	if err != nil {
		return nil, err
	}
	book, err := ledger.Open(ctx, repo.CommonDir)
	if err != nil {
		return nil, err
	}
	return &Sweeper{Policy: policy, Ledger: book, repo: repo}, nil
}

func (s *Sweeper) progress(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(fmt.Sprintf(format, args...))
	}
}

// ErrBusy is returned when another sweep has the repository's lock: at once if
// the policy is Unattended, and otherwise after a long wait.
var ErrBusy = errors.New("another git shepherd is changing this repository; try again when it has finished")

// Exclusively runs do while no sweep can, after settling any sweep that was cut
// short. Whatever makes or retakes a lease must run inside it. It is not re-entrant.
func (s *Sweeper) Exclusively(ctx context.Context, do func() error) error {
	return s.locked(ctx, func([]string) error { return do() })
}

// locked tells do which interrupted runs it had to roll back.
func (s *Sweeper) locked(ctx context.Context, do func(rolledBack []string) error) error {
	const patience, poll = 5 * time.Minute, 5 * time.Millisecond
	err := os.MkdirAll(s.repo.StateDir(), 0o777)
	// The kernel drops this lock when the process ends, so it cannot go stale.
	lock := flock.New(s.repo.StateDir("lock"), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	got := false
	if err == nil {
		got, err = lock.TryLock()
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s (%w); make it writable, or use a command that only reads", s.repo.StateDir(), err)
	}
	if !got && !s.Policy.Unattended {
		s.progress("waiting for another git shepherd")
		waiting, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		got, _ = lock.TryLockContext(waiting, poll)
	}
	if !got {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return ErrBusy
	}
	defer lock.Close()
	rolledBack, err := s.settleInterrupted(ctx)
	if err != nil {
		return err
	}
	s.tidyConfig(ctx)
	return advise(do(rolledBack))
}

// advise adds the next step to the errors that any write can meet.
func advise(err error) error {
	if err == nil {
		return nil
	}
	switch text := strings.ToLower(err.Error()); {
	case strings.Contains(text, "no space left"), strings.Contains(text, "quota exceeded"):
		return fmt.Errorf("%w; free some disk space, and try again", err)
	case strings.Contains(text, "writable"), strings.Contains(text, "credentials"):
	case errors.Is(err, fs.ErrPermission), strings.Contains(text, "insufficient permission"), strings.Contains(text, "permission denied"):
		return fmt.Errorf("%w; make that folder writable, and try again", err)
	}
	return err
}
