package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// A pane is ours while it has the terminal that we opened. herdr gives a pane
// another terminal in two ways, and then other evidence takes the pane back:
//
//   - A live handoff keeps every process. The pane is ours if its shell is the very
//     process that we recorded: the same pid, start time and boot.
//   - A restart gives the pane a new shell. The pane is ours if it has our mark, which is
//     random, or if it has its old ID and herdr says that it holds our conversation.
//     An agent in it is ours only if it has our conversation.
//
// A pane's ID or folder alone is never enough: herdr gives IDs out again.

// ErrOutOfReach is in the error for an agent that may be running where no command can reach it.
var ErrOutOfReach = errors.New("its agent may be running out of reach")

// findPane returns the session's pane among those of its server.
func (s *Session) findPane(ctx context.Context, panes []pane.Pane) (pane.Pane, error) {
	known := s.Agent.Pane
	for _, p := range panes {
		if p.Terminal != known.TerminalID {
			continue
		}
		if known.Restored {
			return s.reclaimRestored(ctx, p)
		}
		return p, nil
	}
	if known.ShellRuns() {
		return s.reclaimHandedOff(ctx, panes)
	}
	if i := slices.IndexFunc(panes, s.wasOurs); i >= 0 {
		return s.reclaimRestored(ctx, panes[i])
	}
	return pane.Pane{}, s.lostPane(ctx)
}

// reclaimHandedOff looks for the pane that has the recorded shell.
func (s *Session) reclaimHandedOff(ctx context.Context, panes []pane.Pane) (pane.Pane, error) {
	known := s.Agent.Pane
	candidates := slices.Clone(panes)
	if likely := slices.IndexFunc(panes, s.wasOurs); likely >= 0 {
		candidates = slices.Insert(candidates, 0, panes[likely])
	}
	for _, p := range candidates {
		foreground, err := s.Server().Foreground(ctx, p)
		if err != nil && !errors.Is(err, pane.ErrGone) {
			return pane.Pane{}, err
		}
		if foreground.ShellPID == known.Shell.PID {
			known.TerminalID = p.Terminal
			known.ID = p.ID
			known.ServerProcess, _ = proc.Identify(proc.Parent(known.Shell.PID))
			// herdr has forgotten the state that it was given to show.
			known.State = ""
			return p, nil
		}
	}
	return pane.Pane{}, s.lostPane(ctx)
}

// wasOurs reports that a pane is the one that we opened, whatever has happened in it since.
func (s *Session) wasOurs(p pane.Pane) bool {
	known := s.Agent.Pane
	if known.Mark != "" && p.Mark == known.Mark {
		return true
	}
	// An earlier release recorded no ID. A user may resume the conversation in any pane of their own.
	samePlace := p.ID == known.ID || (known.ID == "" && s.worksIn(p.Dir))
	return samePlace && s.hasConversation(p)
}

func (s *Session) hasConversation(p pane.Pane) bool {
	return p.Conversation != "" && p.Conversation == s.Agent.Conversation
}

// worksIn reports that a folder lies in a worktree which is the session's alone.
func (s *Session) worksIn(dir string) bool {
	return dir != "" && !s.InMainCheckout() && files.Within(files.RealPath(dir), s.Worktree)
}

// reclaimRestored takes back a pane that herdr has restored, unless another agent has moved into it.
func (s *Session) reclaimRestored(ctx context.Context, p pane.Pane) (pane.Pane, error) {
	known := s.Agent.Pane
	hasAgent := p.Agent != ""
	var resumed proc.Process
	if hasAgent && !s.hasConversation(p) {
		// Without herdr's integration, only the agent's arguments tell its conversation.
		var found bool
		resumed, found = s.processWithConversation()
		//safety:false another agent in a restored pane is not ours
		if !found {
			return pane.Pane{}, pane.ErrGone
		}
	}
	if known.TerminalID == p.Terminal && !hasAgent && !known.AwaitsShell() {
		return p, nil
	}
	// A pane whose agent herdr means to resume is listed with that agent before it has any process.
	foreground, err := s.Server().Foreground(ctx, p)
	resumePending := errors.Is(err, pane.ErrGone) && s.hasConversation(p)
	if err != nil && !resumePending {
		return pane.Pane{}, err
	}
	if resumed.PID != 0 && !slices.Contains(proc.Lineage(resumed.PID), foreground.ShellPID) {
		return pane.Pane{}, pane.ErrGone
	}
	known.TerminalID = p.Terminal
	known.ID = p.ID
	known.State = ""
	known.Restored = true
	known.SetShell(foreground.ShellPID)
	if hasAgent && !resumePending && !foreground.ShellAlone {
		known.SetAgent(foreground.GroupPID)
	}
	return p, nil
}

// lostPane explains a pane that is not listed. It is gone only if its agent is.
func (s *Session) lostPane(ctx context.Context) error {
	known := s.Agent.Pane
	process := known.Agent
	if process.PID == 0 {
		process = known.Shell
	}
	ended := func() (bool, error) { return process.State() != proc.Running, nil }
	gone, err := ended()
	if !gone {
		// The processes of a pane that has just closed take a moment to end.
		gone, err = pane.Poll(ctx, 20*time.Millisecond, time.Second, ended)
	}
	if err != nil {
		return err
	}
	if gone {
		return pane.ErrGone
	}
	return fmt.Errorf("%w: pid %d still runs, but in none of the panes of %s's session %s; end it yourself",
		ErrOutOfReach, process.PID, known.Server.Program, known.Server)
}

// processWithConversation looks in the worktree for an agent that was given the session's conversation.
func (s *Session) processWithConversation() (proc.Process, bool) {
	if s.Agent.Conversation == "" || s.Worktree == "" {
		return proc.Process{}, false
	}
	// A scan that fails finds nothing, and then no pane is taken back.
	processes, _ := proc.ScanIn([]string{s.Worktree}, git.OwnCall)
	for _, process := range processes {
		arguments := proc.Arguments(process.PID)
		if agent.KindOf(arguments) != "" && slices.Contains(arguments, s.Agent.Conversation) {
			return process, true
		}
	}
	return proc.Process{}, false
}

// CheckNoStray returns an ErrOutOfReach if the agent of a session whose pane is gone seems to run elsewhere.
func (l Listing) CheckNoStray(s *Session) error {
	if !s.HasPane() {
		return nil
	}
	if process, found := s.processWithConversation(); found {
		return fmt.Errorf("%w: %s (pid %d) has its conversation, outside our pane; exit it there",
			ErrOutOfReach, process.Name, process.PID)
	}
	for _, p := range l[s.Agent.Pane.Server].panes {
		midTurn := p.Status == pane.Working || p.Status == pane.Blocked
		if p.Agent != "" && midTurn && (s.wasOurs(p) || s.worksIn(p.Dir)) {
			return fmt.Errorf("%w: %s is %s in herdr's pane %s, which cannot be shown to be ours; stop it there",
				ErrOutOfReach, p.Agent, p.Status, p.ID)
		}
	}
	return nil
}

// CheckAlone refuses to double an agent that has the session's conversation or worktree, in a pane that is not ours.
func (s *Session) CheckAlone(ctx context.Context, server pane.Server) error {
	panes, err := server.Panes(ctx)
	if errors.Is(err, pane.ErrNotRunning) {
		err = nil
	}
	for _, p := range panes {
		ours := s.HasPane() && p.Terminal == s.Agent.Pane.TerminalID && !s.Agent.Pane.Restored
		if !ours && p.Agent != "" && (s.hasConversation(p) || s.worksIn(p.Dir)) {
			return fmt.Errorf("%s already runs there, in %s's pane %s, which is not ours; exit it first",
				p.Agent, server.Address().Program, p.ID)
		}
	}
	process, found := s.processWithConversation()
	inOurPane := s.HasPane() && s.Agent.Pane.Started(process.PID)
	if found && !inOurPane {
		return fmt.Errorf("%s (pid %d) already has its conversation, outside our panes; exit it first",
			process.Name, process.PID)
	}
	return err
}

// CheckReach returns an error if the session's agent may be running where no command can reach it.
func (l Listing) CheckReach(ctx context.Context, s *Session) error {
	_, err := l.Pane(ctx, s)
	if errors.Is(err, pane.ErrGone) {
		return l.CheckNoStray(s)
	}
	return err
}
