package proc

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// Process is a running process and where it works.
type Process struct {
	PID  int
	Name string
	Dir  string
	// Own marks this process and the ones that it descends from.
	Own bool
}

// sighting is one look at a process. Its name is read before its environment.
type sighting struct {
	Process
	parent  int
	environ []string
}

// settleTime is how long a scan waits, in all, for processes to show what they are.
const settleTime = 500 * time.Millisecond

// Scan lists the processes whose working directory satisfies wanted, but for
// the gits that have the variable skipVar in their environment.
func Scan(wanted func(dir string) bool, skipVar string) ([]Process, error) {
	pids, err := listPIDs()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	self, deadline := os.Getpid(), time.Now().Add(settleTime)
	ownName := name(self)
	var found []Process
	for _, pid := range pids {
		s, seen := look(pid, wanted)
		// Another git-shepherd's child may be about to show that it is such a git.
		for seen && s.inTransit(ownName) && s.parent != self && name(s.parent) == ownName && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
			s, seen = look(pid, wanted)
		}
		if ours := s.isGitWith(skipVar) || s.parent == self && s.inTransit(ownName); seen && !ours {
			found = append(found, s.Process)
		}
	}
	if len(found) == 0 {
		return nil, nil
	}
	own := Lineage(self)
	for i := range found {
		found[i].Own = slices.Contains(own, found[i].PID)
	}
	return found, nil
}

// Lineage returns pid, and the processes that it descends from.
func Lineage(pid int) (pids []int) {
	for ; pid > 0 && !slices.Contains(pids, pid); pid = parent(pid) {
		pids = append(pids, pid)
	}
	return pids
}

// inTransit reports that s may be a git that is starting or ending: a child has
// its parent's name until it becomes git, and no environment while it does so
// and while it ends.
func (s sighting) inTransit(parentName string) bool {
	return s.Name == parentName || s.isGit() && len(s.environ) == 0
}

func (s sighting) isGit() bool { return strings.HasPrefix(s.Name, "git") }

// isGitWith asks for the name too, since whatever a git starts inherits its environment.
func (s sighting) isGitWith(variable string) bool {
	return s.isGit() && slices.ContainsFunc(s.environ, func(entry string) bool { return strings.HasPrefix(entry, variable+"=") })
}
