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
	// Stop takes the lock for an instant, to see whether it is free.
	waiting, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	lock := lockOf(repo)
	if _, err := lock.TryLockContext(waiting, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("a watch already runs for this repository, as pid %d; end that, or run `git shepherd down`", ownerOf(repo).PID)
	} else if err != nil {
		return nil, err
	}
	self, _ := proc.Identify(os.Getpid()) // without it, down says that it cannot stop the watch
	data, err := json.Marshal(self)
	if err = errors.Join(err, files.Write(ownerFile(repo), data, 0o600)); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _, _ = os.Remove(ownerFile(repo)), lock.Close() }, nil
}

// Stop asks the repository's watch to end, sees it go, and reports whether there was one.
func Stop(ctx context.Context, repo *git.Repo, dryRun bool) (ran bool, err error) {
	const patience = 15 * time.Second
	if !files.Exists(repo.StateDir("watch.lock")) {
		return false, nil
	}
	lock, asked := lockOf(repo), false
	defer lock.Close()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if free, err := lock.TryLock(); free || err != nil {
			return ran, err
		}
		if ran = true; dryRun {
			return true, nil
		}
		// One that is only starting has not said who it is yet.
		asked = asked || leftover.Signal(ownerOf(repo), syscall.SIGTERM) == nil
	}
	owner := ownerOf(repo)
	return true, fmt.Errorf("it did not stop; end pid %d on %s yourself", owner.PID, owner.Host)
}
