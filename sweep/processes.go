package sweep

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

func startingHolds(sub *subject) []Hold {
	switch starter := sub.local.Starting; {
	case starter == nil:
		return nil
	case proc.Identity(*starter).State() == proc.Running:
		return []Hold{{CodeHolder, fmt.Sprintf("pid %d is still starting it", starter.PID), "wait for that to end"}}
	case sub.tree == nil:
		return nil // it has no files, so the usual rules can decide
	}
	return []Hold{{CodeHalfMade, "its start was cut short", "`git shepherd doctor --fix` finishes it"}}
}

// processHolds scans once, and returns the holds of each of the folders that is not "".
func (s *Sweeper) processHolds(folders []string) [][]Hold {
	holds := make([][]Hold, len(folders))
	if !slices.ContainsFunc(folders, func(folder string) bool { return folder != "" }) {
		return holds
	}
	processes, err := proc.Scan(func(dir string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(dir, folder) })
	}, git.OwnCall)
	for i, folder := range folders {
		if err != nil && folder != "" {
			holds[i] = []Hold{failedCheck("for processes in its worktree", err)}
			if errors.Is(err, errors.ErrUnsupported) {
				holds[i][0].Remedy = "when nothing runs there, `git worktree remove " + quote(folder) + "`, and reap again"
			}
		}
		var working []string
		standing := false
		for _, p := range processes {
			if !files.Within(p.Dir, folder) {
				continue
			}
			if standing = standing || p.Own; !p.Own && (s.Idle == nil || !s.Idle(p.PID)) {
				working = append(working, fmt.Sprintf("%s (pid %d)", p.Name, p.PID))
			}
		}
		if len(working) > 0 {
			holds[i] = append(holds[i], Hold{CodeProcess, "running in its worktree: " + some(working), "end that, or move it out of the worktree"})
		}
		if standing {
			holds[i] = append(holds[i], Hold{CodeCurrent, "you are standing in its worktree", "change to another folder"})
		}
	}
	return holds
}

var lockPID = regexp.MustCompile(`(?i)\bpid\W{0,3}(\d+)`)

// deadLocker returns the pid that a lock's reason names, if that process is gone.
func deadLocker(reason string) (int, bool) {
	match := lockPID.FindStringSubmatch(reason)
	if match == nil {
		return 0, false
	}
	pid, err := strconv.Atoi(match[1])
	return pid, err == nil && proc.Absent(pid)
}

func lockHold(tree git.Worktree) Hold {
	if pid, dead := deadLocker(tree.LockReason); dead {
		return Hold{CodeLocked, fmt.Sprintf("locked by pid %d, which has ended", pid), "`git shepherd adopt --unlock " + quote(tree.Path) + "`"}
	}
	return Hold{CodeLocked, strings.TrimSuffix("its worktree is locked: "+tree.LockReason, ": "), "`git worktree unlock " + quote(tree.Path) + "`"}
}
