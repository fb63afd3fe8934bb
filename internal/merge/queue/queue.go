// Package queue merges sessions into their local base, one at a time.
//
// Each merge holds the repository's merge lock, and takes these steps:
//
//  1. It reads the branch, the base and the worktrees afresh.
//  2. It makes the result, a squashed commit or a rebased run, which no ref names yet.
//  3. It runs shepherd.check on that result, in a temporary checkout.
//  4. It pushes the result, if it was asked to.
//  5. It moves the base, if that is still where step 1 saw it. If not, it begins again.
//
// Nothing that a user has changes before step 4, and the session itself never does. So a
// stop or a crash needs no repair. Merging again finds work that has landed, and only
// does what is left. The caller then has the sweep remove the session, as [Reap] does.
package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"

	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Queue merges into one repository. Set its fields before the first call.
type Queue struct {
	Manager *session.Manager
	// Entries are the repository's sessions and branches, among which parents are found.
	Entries []sweep.Entry
	// Rebase keeps a session's commits apart, in place of squashing them.
	Rebase bool
	// Message is that of a squashed commit. If it is empty, the message comes from the commits.
	Message string
	// Push sends the result to the base's remote, before the local base moves.
	Push bool
	// Progress is told what a long merge is doing.
	Progress func(stage string)
}

// Merged is a session or a branch whose work is in its local base.
type Merged struct {
	// Entry has the Tip that was merged.
	sweep.Entry
	// Into is the local branch.
	Into string
	// Commit is the last commit of the base that has the work.
	Commit string
	// Already marks work that the base had before this merge.
	Already bool
	// ChangedByHooks lists the files that the commit hooks changed. The base then lacks the exact work.
	ChangedByHooks []string
	// Remote is the remote that has the base too, or "". Pushed reports that it has this work.
	Remote string
	Pushed bool
	// Home is a folder that outlasts the session: the base's checkout, or else the main one.
	Home string
}

// Merge waits for its turn, and merges one entry. If that cannot be done as
// things stand, the error is a [*Stop].
func (q *Queue) Merge(ctx context.Context, entry sweep.Entry) (Merged, error) {
	lock, err := q.waitForTurn(ctx)
	if err != nil {
		return Merged{}, err
	}
	defer lock.Close()

	// The lock keeps other merges out, but not a person who commits or pulls while the check runs.
	const tries = 5
	for range tries {
		merged, err := q.attempt(ctx, entry)
		if !errors.Is(err, errBaseMoved) {
			return merged, err
		}
	}
	return Merged{}, &Stop{
		Reason: BaseBusy,
		Detail: fmt.Sprintf("the base moved during each of %d tries", tries),
		Remedy: "merge again when nothing else writes to it",
	}
}

var errBaseMoved = errors.New("the base has moved")

// insideVar tells a command that it was started by a merge of the repository that it names.
const insideVar = "GIT_SHEPHERD_MERGING"

// waitForTurn takes a lock that cannot go stale: the kernel drops it when the process ends.
// It waits without a limit, since the checks ahead of it have none.
func (q *Queue) waitForTurn(ctx context.Context) (*flock.Flock, error) {
	repo := q.Manager.Repo
	if os.Getenv(insideVar) == repo.CommonDir {
		return nil, errors.New("a merge cannot be started by another merge's check or hook, which it would wait for")
	}
	if err := os.MkdirAll(repo.StateDir(), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(repo.StateDir("merge.lock"), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	taken, err := lock.TryLock()
	//safety:false one merge runs at a time
	if err == nil && !taken {
		q.Progress("waiting for another merge")
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return lock, nil
}

func (q *Queue) attempt(ctx context.Context, entry sweep.Entry) (Merged, error) {
	m, err := q.read(ctx, entry)
	if err != nil {
		return Merged{}, err
	}
	defer m.removeCheckout()
	if err := m.findOwnCommits(ctx); err != nil {
		return Merged{}, err
	}
	if err := m.refuseReverted(ctx); err != nil {
		return Merged{}, err
	}
	if err := m.makeResult(ctx); err != nil {
		return Merged{}, err
	}
	if err := m.check(ctx); err != nil {
		return Merged{}, err
	}
	if err := m.land(ctx); err != nil {
		return Merged{}, err
	}
	return m.merged(), nil
}
