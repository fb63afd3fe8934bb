package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Resume takes the lease again for a live agent ("reused"), or else restores the
// conversation in a new pane ("resumed"). With force it replaces a live agent too.
func (s *Seat) Resume(ctx context.Context, force bool) Outcome {
	result, unsent := "resumed", ""
	outcome := s.outcome("", s.locked(ctx, func() error {
		pane, err := listPanes(ctx, s).agent(s)
		switch {
		case err == nil && !force:
			result = "reused"
			s.learnConversation(pane)
			pid, err := s.noteProcesses(ctx, pane)
			if err != nil {
				return err
			}
			return s.takeLease(ctx, pid)
		case err != nil && !dead(err):
			return err
		case errors.Is(err, errExited) && !force && !s.Agent.Pane.vacant():
			return errors.New("its agent has exited, but something else runs in its pane; end that, or pass --force")
		}
		s.learnConversation(pane)
		unsent, err = s.restore(ctx, err == nil)
		return err
	}))
	if outcome.Note = unsentNote(unsent); outcome.Err == nil {
		outcome.Result = result
	}
	return outcome
}

// restore replaces the pane with one that has the conversation.
func (s *Seat) restore(ctx context.Context, live bool) (unsent string, err error) {
	if err := s.checkResumable(live); err != nil {
		return "", err
	}
	server, err := s.fleet.runningServer(ctx)
	if err == nil {
		err = s.checkAlone(ctx, server)
	}
	if err == nil {
		unsent, err = s.end(ctx)
	}
	if err == nil {
		// From here on no sweep takes the worktree for a released one.
		err = s.takeLease(ctx, 0)
	}
	if err == nil {
		_, err = s.placeImages()
	}
	if err != nil {
		return unsent, err
	}
	if _, err = s.launch(ctx, server, agent.Launch{Resume: true}); err != nil {
		s.dropPane(context.WithoutCancel(ctx))
	}
	return unsent, err
}

func (s *Seat) checkResumable(live bool) error {
	profile, err := s.profile()
	if err != nil {
		return err
	}
	if s.Agent.Conversation == "" && !s.Here() {
		s.findRollout(profile, nil)
	}
	switch holder := s.Session.Holder; {
	case s.Worktree == "" || !files.Exists(s.Worktree):
		return fmt.Errorf("its worktree is missing; bring it back, or see `git shepherd why %s`", s.ID())
	case s.Agent.Conversation == "" || len(profile.Resume) == 0:
		return fmt.Errorf("the ID of its conversation is not known; `git shepherd relaunch %s` starts the task afresh", s.ID())
	case !live && holder != nil && proc.Identity(*holder).State() == proc.Running:
		return fmt.Errorf("it is held by pid %d, which is running; end that first", holder.PID)
	}
	return nil
}

// checkAlone refuses to double an agent that herdr restored after a restart, in a terminal that is not ours.
func (s *Seat) checkAlone(ctx context.Context, server Server) error {
	panes, err := s.fleet.client(server).Panes(ctx, "")
	for _, pane := range panes {
		ours := s.HasPane() && pane.TerminalID == s.Agent.Pane.TerminalID
		if !ours && pane.Kind != "" && s.isAtWorkIn(pane) {
			return fmt.Errorf("%s already runs there, in herdr's pane %s, which is not ours; exit it first", pane.Kind, pane.ID)
		}
	}
	return err
}

func (s *Seat) isAtWorkIn(pane herdr.Pane) bool {
	if pane.Conversation != nil && pane.Conversation.Value == s.Agent.Conversation {
		return true
	}
	return !s.Here() && pane.Dir != "" && files.Within(files.RealPath(pane.Dir), s.Worktree)
}

// takeLease makes the agent with that pid the holder. Pid 0 is nobody yet.
func (s *Seat) takeLease(ctx context.Context, pid int) error {
	f := s.fleet
	holder, _ := session.HolderOf(pid) // herdr may see other pids than we do; then its folder keeps it live
	err := f.Sweeper.Exclusively(ctx, func() error {
		held, err := f.Ledger.Update(ctx, s.ID(), "hold", func(lease *ledger.Lease) bool {
			lease.Holder, lease.Renewed = holder, f.Ledger.Now().UTC().Truncate(time.Second)
			return true
		})
		if err == nil && held.Released != nil {
			held, err = f.Ledger.Retake(ctx, s.ID(), holder)
		}
		if err == nil {
			*s.Session = held
		}
		return err
	})
	if err != nil || pid == 0 || !s.Session.Flags.Stopped {
		return err
	}
	return s.flag(ctx, "restarted", "", func(flags *ledger.Flags) { flags.Stopped = false })
}

// flag changes the session's flags, and reports an event if that changes anything.
func (s *Seat) flag(ctx context.Context, event, detail string, change func(*ledger.Flags)) error {
	_, err := s.Flag(ctx, event, detail, change)
	return err
}

// Flag changes the session's flags and, if that changes anything, records an event.
func (s *Seat) Flag(ctx context.Context, event, detail string, change func(*ledger.Flags)) (changed bool, err error) {
	now, changed, err := s.fleet.Ledger.Announce(ctx, s.ID(), event, detail, func(lease *ledger.Lease) bool {
		before := lease.Flags
		change(&lease.Flags)
		return lease.Flags != before
	})
	if err == nil {
		*s.Session = now
	}
	return changed, err
}
