package archive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// inUse is why a pane must not be closed, and what its owner can do.
type inUse struct{ why, remedy string }

func (u inUse) Error() string { return u.why + "; " + u.remedy }

// keeping returns a session's entry, with this as its first hold.
func (u inUse) keeping(entry sweep.Entry) sweep.Entry {
	hold := sweep.Hold{Code: sweep.CodePaneInUse, Detail: u.why, Remedy: u.remedy}
	entry.State = sweep.Live
	entry.Holds = slices.Concat([]sweep.Hold{hold}, entry.Holds)
	return entry
}

// checkPane refuses a pane in which something has taken the agent's place, since no undo
// brings that back. With onlyAtRest it also refuses an agent that down would leave.
func checkPane(ctx context.Context, s *fleet.Session, onlyAtRest bool) error {
	if !s.HasPane() {
		return nil
	}
	found, err := fleet.List(ctx, s).AgentPane(ctx, s)
	known := s.Agent.Pane
	switch {
	case errors.Is(err, console.ErrExited) && !known.Vacant() && known.Shell.State() != proc.Gone:
		return inUse{
			why:    "its agent has exited, but something else runs in its pane",
			remedy: "end that, or close the pane: `git shepherd attach " + s.ID() + "` shows it",
		}
	case fleet.AgentGone(err):
		return nil
	case err != nil || !onlyAtRest:
		return err
	}
	why, err := whyNotAtRest(ctx, s, found)
	if why == "" {
		return err
	}
	return inUse{
		why:    "its agent " + why,
		remedy: fmt.Sprintf("see `git shepherd attach %s`, or name it: `git shepherd archive %[1]s`", s.ID()),
	}
}

// whyNotAtRest says what speaks against stopping an agent that nobody named, or is "".
func whyNotAtRest(ctx context.Context, s *fleet.Session, p pane.Pane) (string, error) {
	terminal, err := s.ConsoleAt(p)
	if err != nil {
		return "", err
	}
	screen, err := terminal.Read(ctx)
	holder := s.Session.Holder
	holderGone := holder != nil && proc.Identity(*holder).State() == proc.Gone
	switch {
	case err != nil && !errors.Is(err, pane.ErrScrolled):
		return "", err
	case holderGone && !s.Agent.Pane.AgentRuns():
		return "has exited, and another runs in its pane", nil
	case p.Status == pane.Working || screen.Class == agent.Working:
		return "is working", nil
	case p.Status == pane.Blocked:
		return "is blocked at a prompt", nil
	case !terminal.Profile.ReadsBox() && screen.Class == agent.Unrecognised:
		// No rule shows it busy, and there is nothing more to know.
		return "", nil
	}
	return terminal.RefusalAt(screen).Why, nil
}

// checkWorktree refuses a worktree in which something would outlive the pane: a server, or what was started elsewhere.
func checkWorktree(ctx context.Context, s *fleet.Session) error {
	if s.Worktree == "" {
		return nil
	}
	servers, err := leftover.Listeners(ctx, s.Worktree)
	if err != nil {
		return err
	}
	processes, err := proc.ScanIn([]string{s.Worktree}, git.OwnCall)
	for _, process := range processes {
		serves := slices.ContainsFunc(servers, func(server leftover.Leftover) bool { return server.PID == process.PID })
		endsWithPane := !serves && s.HasPane() && s.Agent.Pane.Started(process.PID)
		if !process.Own && !endsWithPane && !proc.Absent(process.PID) {
			why := fmt.Sprintf("%s (pid %d) runs in its worktree", process.Name, process.PID)
			return inUse{why: why, remedy: "end that first"}
		}
	}
	return err
}
