package proc

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// Process is a running process and where it works.
type Process struct {
	PID  int
	Name string
	Dir  string
	// Pane names the pane of herdr or tmux that it was started in, or is "".
	Pane string
	// Own marks this process and the ones that it descends from.
	Own bool
}

// sighting is one look at a process. Its name is read before its environment.
type sighting struct {
	Process
	parent  int
	environ []string
}

// transitPatience is how long a scan waits, in all, for processes to show what they are.
const transitPatience = 500 * time.Millisecond

// ScanIn is Scan for the processes that work in any of the folders, or below. It compares files and
// not their names, and spells each Dir as its folder is spelt here, so that files.Within holds for the two.
func ScanIn(folders []string, skipVar string) ([]Process, error) {
	wanted := files.NewFolders(folders...)
	found, err := Scan(func(dir string) bool {
		_, _, inside := wanted.Find(dir)
		return inside
	}, skipVar)
	for i, process := range found {
		if _, dir, inside := wanted.Find(process.Dir); inside {
			found[i].Dir = dir
		}
	}
	return found, err
}

// Scan lists the processes whose working directory satisfies wanted, but for
// the gits that have the variable skipVar in their environment.
func Scan(wanted func(dir string) bool, skipVar string) ([]Process, error) {
	pids, err := listPIDs()
	if err != nil {
		return nil, fmt.Errorf("list processes: %w", err)
	}
	self := os.Getpid()
	ownName := name(self)
	deadline := time.Now().Add(transitPatience)
	// The child of a git, or of another git-shepherd, may be about to show that it is such a git.
	undecided := func(s sighting) bool {
		if s.parent == self {
			return false
		}
		return s.isGitWithoutEnviron() || (s.Name == ownName && name(s.parent) == ownName)
	}
	var found []Process
	for _, pid := range pids {
		s, seen := look(pid, wanted)
		for seen && undecided(s) && time.Now().Before(deadline) {
			time.Sleep(time.Millisecond)
			s, seen = look(pid, wanted)
		}
		ours := s.isGitWith(skipVar) || (s.parent == self && s.inTransit(ownName))
		if seen && !ours {
			s.Pane = paneIn(s.environ)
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
	return s.Name == parentName || s.isGitWithoutEnviron()
}

func (s sighting) isGit() bool { return strings.HasPrefix(s.Name, "git") }

func (s sighting) isGitWithoutEnviron() bool { return s.isGit() && len(s.environ) == 0 }

// isGitWith asks for the name too, since whatever a git starts inherits its environment.
func (s sighting) isGitWith(variable string) bool {
	sets := func(entry string) bool { return strings.HasPrefix(entry, variable+"=") }
	return s.isGit() && slices.ContainsFunc(s.environ, sets)
}
