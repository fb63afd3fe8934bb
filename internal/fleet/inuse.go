package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// inUse is why a pane must not be closed, and what its owner can do.
type inUse refusal

func (u inUse) Error() string { return u.why + "; " + u.remedy }

// keeps returns a seat's entry, with this as its first hold.
func (u inUse) keeps(s *Seat) sweep.Entry {
	e := s.Entry
	e.State, e.Holds = sweep.Live, slices.Concat([]sweep.Hold{{Code: CodePaneInUse, Detail: u.why, Remedy: u.remedy}}, e.Holds)
	return e
}

// checkPane refuses a pane in which something has taken the agent's place, since no
// undo brings that back. With atRest it also refuses an agent that down would leave.
func (s *Seat) checkPane(ctx context.Context, atRest bool) error {
	if !s.HasPane() {
		return nil
	}
	pane, err := listPanes(ctx, s).agent(s)
	switch {
	case errors.Is(err, errExited) && !s.Agent.Pane.vacant() && s.Agent.Pane.Shell.State() != proc.Gone:
		return inUse{"its agent has exited, but something else runs in its pane", "end that, or close the pane: `git shepherd attach " + s.ID() + "` shows it"}
	case dead(err):
		return nil
	case err != nil || !atRest:
		return err
	}
	why, err := s.unrest(ctx, pane)
	if why == "" {
		return err
	}
	return inUse{"its agent " + why, "see `git shepherd attach " + s.ID() + "`, or name it: `git shepherd archive " + s.ID() + "`"}
}

// unrest says what speaks against stopping an agent that nobody named, or is "".
func (s *Seat) unrest(ctx context.Context, pane herdr.Pane) (string, error) {
	profile, err := s.profile()
	if err != nil {
		return "", err
	}
	screen, err := s.look(ctx, pane)
	switch holder := s.Session.Holder; {
	case err != nil && !errors.Is(err, errScrolled):
		return "", err
	case holder != nil && proc.Identity(*holder).State() == proc.Gone:
		return "has exited, and another runs in its pane", nil
	case pane.Status == herdr.Working || screen.Class == agent.Working:
		return "is working", nil
	case pane.Status == herdr.Blocked:
		return "is blocked at a prompt", nil
	case !profile.ReadsBox() && screen.Class == agent.Unrecognised:
		return "", nil // herdr's word is all there is
	}
	return refusalOf(screen, profile).why, nil
}

// checkWorktree refuses a worktree in which something would outlive the pane: a server, or what was started elsewhere.
func (s *Seat) checkWorktree(ctx context.Context) error {
	if s.Worktree == "" {
		return nil
	}
	servers, err := leftover.Listeners(ctx, s.Worktree)
	if err != nil {
		return err
	}
	processes, err := proc.Scan(func(dir string) bool { return files.Within(dir, s.Worktree) }, git.OwnCall)
	for _, p := range processes {
		serves := slices.ContainsFunc(servers, func(l leftover.Leftover) bool { return l.PID == p.PID })
		if !p.Own && (serves || !s.HasPane() || !s.Agent.Pane.started(p.PID)) && !proc.Absent(p.PID) {
			return inUse{fmt.Sprintf("%s (pid %d) runs in its worktree", p.Name, p.PID), "end that first"}
		}
	}
	return err
}

// started reports that a process is the pane's shell, or descends from it.
func (p *Pane) started(pid int) bool {
	return slices.Contains(proc.Lineage(pid), p.Shell.PID) && p.shellRuns()
}
