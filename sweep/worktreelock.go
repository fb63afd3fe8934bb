package sweep

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// lockPID finds the pid that agents put in the reason of a worktree's lock.
var lockPID = regexp.MustCompile(`(?i)\bpid\W{0,3}(\d+)`)

// deadLocker returns the pid that a lock's reason names, if that process is gone.
func deadLocker(reason string) (pid int, dead bool) {
	match := lockPID.FindStringSubmatch(reason)
	if match == nil {
		return 0, false
	}
	pid, err := strconv.Atoi(match[1])
	return pid, err == nil && proc.Absent(pid)
}

func lockHold(tree git.Worktree) Hold {
	if pid, dead := deadLocker(tree.LockReason); dead {
		return Hold{
			Code:   CodeLocked,
			Detail: fmt.Sprintf("locked by pid %d, which has ended", pid),
			Remedy: "`git shepherd adopt --unlock " + quote(tree.Path) + "`",
		}
	}
	return Hold{
		Code:   CodeLocked,
		Detail: strings.TrimSuffix("its worktree is locked: "+tree.LockReason, ": "),
		Remedy: "`git worktree unlock " + quote(tree.Path) + "`",
	}
}

// unlock clears a worktree's lock, provided that the process that took it has ended.
func (s *Sweeper) unlock(ctx context.Context, tree git.Worktree) error {
	if _, dead := deadLocker(tree.LockReason); !dead {
		return fmt.Errorf("its lock names no process that has ended; if you are sure, `git worktree unlock %s`",
			quote(tree.Path))
	}
	return s.repo.Git("worktree", "unlock", "--", tree.Path).Run(ctx)
}
