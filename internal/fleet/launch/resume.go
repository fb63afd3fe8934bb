package launch

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/proc"
)

// What Resume did.
const (
	// Reused means that the agent still ran, and holds the lease again.
	Reused = "reused"
	// Resumed means that a new agent has the conversation.
	Resumed = "resumed"
)

// Resume gives a session its agent back. With force it replaces an agent that still runs.
func Resume(ctx context.Context, s *fleet.Session, force bool) fleet.Result {
	word := Resumed
	var unsent string
	err := s.WithRecord(ctx, func() error {
		found, err := fleet.List(ctx, s).AgentPane(ctx, s)
		running := err == nil
		switch {
		case running && !force:
			word = Reused
			return holdByAgent(ctx, s, found)
		case !running && !fleet.AgentGone(err):
			return err
		case errors.Is(err, console.ErrExited) && !force && !s.Agent.Pane.Vacant():
			return display.Errorf("its agent has exited, but something else runs in its pane; end that, or pass %s",
				display.Option("force"))
		}
		unsent, err = restore(ctx, s, found, running)
		return err
	})
	result := fleet.NewResult(s, word, err)
	result.Note = fleet.UnsentNote(unsent)
	return result
}

// restore starts an agent that has the session's conversation, in place of whatever old holds.
// Old is zero if the pane is gone. It returns any text that the old agent's box held.
func restore(ctx context.Context, s *fleet.Session, old pane.Pane, running bool) (unsent string, err error) {
	profile, err := s.Profile()
	if err != nil {
		return "", err
	}
	if err := checkResumable(s, profile, running); err != nil {
		return "", err
	}
	l := &launcher{session: s, profile: profile}
	restored := old.Terminal != "" && s.Agent.Pane.Restored
	if restored && old.Agent != "" {
		// herdr is about to resume the agent there, and would type at the same time.
		if err := s.ClosePane(ctx); err != nil {
			return "", err
		}
	}
	reusable := restored && s.HasPane() && s.Agent.Pane.Vacant()
	if reusable {
		l.server = s.Server()
	} else {
		l.server, err = s.Fleet.ReadyServer(ctx)
	}
	if err != nil {
		return "", err
	}
	if err := s.CheckAlone(ctx, l.server); err != nil {
		return "", err
	}
	if reusable {
		reusable = l.prepareRestoredShell(ctx, old)
	}
	if !reusable {
		unsent, err = s.EndAgent(ctx)
		if err != nil {
			return unsent, err
		}
	}
	return unsent, l.resumeAgent(ctx, old)
}

// resumeAgent starts the agent in the restored pane if the session still has that, and else in a new pane.
func (l *launcher) resumeAgent(ctx context.Context, restored pane.Pane) error {
	s := l.session
	// From here on no sweep takes the worktree for a released one.
	if err := takeLease(ctx, s, nil); err != nil {
		return err
	}
	if _, err := s.UploadImages(); err != nil {
		return err
	}
	target := restored
	var err error
	if !s.HasPane() {
		target, err = l.openPane(ctx)
	}
	if err == nil {
		_, err = l.runAgent(ctx, target, agent.Launch{Resume: true})
	}
	if err != nil {
		dropPane(context.WithoutCancel(ctx), s)
	}
	return err
}

func checkResumable(s *fleet.Session, profile *agent.Profile, running bool) error {
	if s.Agent.Conversation == "" && !s.InMainCheckout() {
		s.Agent.Conversation = onlyNewRollout(s, profile, nil)
	}
	holder := s.Session.Holder
	switch {
	case s.Worktree == "" || !files.Exists(s.Worktree):
		return fmt.Errorf("its worktree is missing; bring it back, or see `git shepherd why %s`", s.ID())
	case s.Agent.Conversation == "" || len(profile.Resume) == 0:
		return fmt.Errorf("the ID of its conversation is not known; `git shepherd relaunch %s` starts the task afresh",
			s.ID())
	case !running && holder != nil && proc.Identity(*holder).State() == proc.Running:
		return fmt.Errorf("it is held by pid %d, which is running; end that first", holder.PID)
	}
	return nil
}
