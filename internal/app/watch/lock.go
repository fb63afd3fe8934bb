package watch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

const pollInterval = 20 * time.Millisecond

// The kernel drops the lock when the watch ends, so a crash leaves nothing stale.
func lockOf(repo *git.Repo) *flock.Flock { return flock.New(repo.StateDir("watch.lock")) }

func ownerFile(repo *git.Repo) string { return repo.StateDir("watch.json") }

func ownerOf(repo *git.Repo) (owner proc.Identity) {
	data, _ := os.ReadFile(ownerFile(repo))
	_ = json.Unmarshal(data, &owner) // the zero Identity is never signalled
	return owner
}

// Claim makes this process the repository's one watch, until it calls release.
func Claim(ctx context.Context, repo *git.Repo) (release func(), err error) {
	if err := os.MkdirAll(repo.StateDir(), 0o777); err != nil {
		return nil, err
	}
	// Wait a little, since Stop takes the lock for an instant to see whether it is free.
	waiting, cancel := context.WithTimeout(ctx, 10*pollInterval)
	defer cancel()
	lock := lockOf(repo)
	_, err = lock.TryLockContext(waiting, pollInterval)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf(
			"a watch already runs for this repository, as pid %d; end that, or run `git shepherd down`",
			ownerOf(repo).PID)
	}
	if err != nil {
		return nil, err
	}
	if err := recordOwner(repo); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() {
		// The lock decides who watches, and it ends with the process at the latest.
		_ = os.Remove(ownerFile(repo))
		_ = lock.Close()
	}, nil
}

func recordOwner(repo *git.Repo) error {
	self, _ := proc.Identify(os.Getpid()) // without it, down says that it cannot stop the watch
	data, err := json.Marshal(self)
	if err != nil {
		return err
	}
	return files.Write(ownerFile(repo), data, 0o600)
}

// Stop asks the repository's watch to end, sees it go, and reports whether there was one.
func Stop(ctx context.Context, repo *git.Repo, dryRun bool) (ran bool, err error) {
	const patience = 15 * time.Second
	lock := lockOf(repo)
	if !files.Exists(lock.Path()) {
		return false, nil
	}
	defer lock.Close()
	asked := false
	deadline := time.Now().Add(patience)
	for time.Now().Before(deadline) && ctx.Err() == nil {
		if free, err := lock.TryLock(); free || err != nil {
			return ran, err
		}
		if dryRun {
			return true, nil
		}
		ran = true
		if !asked {
			// This fails for a watch that is only starting, and has not said who it is yet.
			asked = leftover.Signal(ownerOf(repo), syscall.SIGTERM) == nil
		}
		time.Sleep(pollInterval)
	}
	owner := ownerOf(repo)
	return true, fmt.Errorf("it did not stop; end pid %d on %s yourself", owner.PID, owner.Host)
}
