package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// readLiveness looks at each session's holder and at whether its folder is
// there, and returns the holds that processes give each subject.
func (s *Sweeper) readLiveness(ctx context.Context, subjects []*subject, unleased []git.Worktree) [][]Hold {
	folders := make([]string, len(subjects))
	for i, sub := range subjects {
		for _, tree := range unleased {
			if !sub.isSession() && tree.Branch == sub.Branch {
				folders[i] = tree.Path
			}
		}
		if sub.linked() {
			folders[i] = sub.Worktree
			sub.FolderMissing = !files.Exists(sub.Worktree)
		}
	}
	holds := s.processHolds(ctx, folders)
	for i, sub := range subjects {
		if !sub.isSession() {
			// Another tool's worktree holds its branch already. All that is new is that a program runs there.
			holds[i] = filter(holds[i], func(hold Hold) bool { return hold.Code == CodeProcess })
			continue
		}
		if sub.Session.Holder != nil {
			sub.holder = proc.Identity(*sub.Session.Holder).State()
		}
		holds[i] = append(holds[i], startingHolds(sub)...)
	}
	return holds
}

func holderRuns(session *ledger.Session) bool {
	return session.Holder != nil && proc.Identity(*session.Holder).State() == proc.Running
}

// startingHolds keeps a session whose start has not ended.
func startingHolds(sub *subject) []Hold {
	starter := sub.local.Starting
	switch {
	case starter == nil:
		return nil
	case proc.Identity(*starter).State() == proc.Running:
		return []Hold{{
			Code:   CodeHolder,
			Detail: fmt.Sprintf("pid %d is still starting it", starter.PID),
			Remedy: "wait for that to end",
		}}
	case sub.tree == nil:
		return nil // it has no files, so the usual rules can decide
	}
	return []Hold{{
		Code:   CodeHalfMade,
		Detail: "its start was cut short",
		Remedy: "`git shepherd doctor --fix` finishes it",
	}}
}

// processHolds scans once, and returns the holds of each of the folders that is not "".
func (s *Sweeper) processHolds(ctx context.Context, folders []string) [][]Hold {
	holds := make([][]Hold, len(folders))
	wanted := filter(folders, func(folder string) bool { return folder != "" })
	if len(wanted) == 0 {
		return holds
	}
	processes, err := s.busyProcesses(ctx, wanted)
	for i, folder := range folders {
		if folder == "" {
			continue
		}
		if err != nil {
			holds[i] = []Hold{failedScan(folder, err)}
		}
		inside := filter(processes, func(p proc.Process) bool { return files.Within(p.Dir, folder) })
		holds[i] = append(holds[i], holdsOfProcesses(inside)...)
	}
	return holds
}

// busyProcesses lists the processes that work in any of the folders, but for those that a rule calls idle.
func (s *Sweeper) busyProcesses(ctx context.Context, folders []string) ([]proc.Process, error) {
	processes, err := proc.ScanIn(folders, git.OwnCall)
	var others []int
	for _, p := range processes {
		if !p.Own {
			others = append(others, p.PID)
		}
	}
	idle := s.idleAmong(ctx, others)
	processes = s.withoutLeaving(processes)
	return filter(processes, func(p proc.Process) bool { return p.Own || !slices.Contains(idle, p.PID) }), err
}

func failedScan(folder string, err error) Hold {
	hold := failedCheck("for processes in its worktree", err)
	if errors.Is(err, errors.ErrUnsupported) {
		hold.Remedy = "when nothing runs there, `git worktree remove " + quote(folder) + "`, and reap again"
	}
	return hold
}

// holdsOfProcesses takes the processes in one worktree. Those that are Own led to this command.
func holdsOfProcesses(processes []proc.Process) []Hold {
	var working []string
	standing := false
	for _, p := range processes {
		switch {
		case p.Own:
			standing = true
		case p.Pane != "":
			working = append(working, fmt.Sprintf("%s (pid %d) in %s", p.Name, p.PID, p.Pane))
		default:
			working = append(working, fmt.Sprintf("%s (pid %d)", p.Name, p.PID))
		}
	}
	var holds []Hold
	//safety:false a process makes it live
	if len(working) > 0 {
		holds = append(holds, Hold{
			Code:   CodeProcess,
			Detail: "running in its worktree: " + some(working),
			Remedy: "end that, or move it out of the worktree",
		})
	}
	//safety:false standing in it holds it
	if standing {
		holds = append(holds, Hold{
			Code:   CodeCurrent,
			Detail: "you are standing in its worktree",
			Remedy: "change to another folder",
		})
	}
	return holds
}
