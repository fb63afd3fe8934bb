package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
)

const exitPoll = 100 * time.Millisecond

// askToExit types the agent's exit command, and waits until the shell is back.
// With typed, the box holds that command already, and is emptied first.
func (s *Seat) askToExit(ctx context.Context, pane herdr.Pane, profile *agent.Profile, typed bool) error {
	if typed {
		if err := s.clearBox(ctx, pane, profile); err != nil {
			return fmt.Errorf("its exit could not be typed: %w", err)
		}
	}
	if err := s.paste(ctx, pane, profile.Exit); err != nil {
		return fmt.Errorf("its exit could not be typed: %w", err)
	}
	asks := false
	left, err := poll(ctx, exitPoll, s.fleet.agentTimeout, func() (bool, error) {
		running, err := s.client().PaneProcesses(ctx, pane.ID)
		if running.AtShell() || errors.Is(err, herdr.ErrPaneNotFound) {
			return true, nil
		}
		screen, _ := s.look(ctx, pane)
		asks = screen.Class == agent.ExitQuestion
		return asks, err
	})
	switch {
	case err != nil:
		return fmt.Errorf("its exit could not be confirmed: %w", err)
	case asks:
		return errors.New("its exit was sent, and it asks whether to end its background work")
	case !left:
		return fmt.Errorf("its exit was sent, and it did not leave within %s", s.fleet.agentTimeout)
	}
	return nil
}

// clearBox presses the key once: on an empty box the same key makes an agent exit.
func (s *Seat) clearBox(ctx context.Context, pane herdr.Pane, profile *agent.Profile) error {
	if err := s.client().SendKeys(ctx, pane.ID, profile.Clear...); err != nil {
		return err
	}
	_, err := poll(ctx, exitPoll, s.fleet.agentTimeout/3, func() (bool, error) {
		screen, err := s.look(ctx, pane)
		return screen.Typed == "", err
	})
	return err
}

// end closes the pane, after letting the agent exit if it can be asked. It
// returns any unsent text, so that even that is not lost. Hold the seat's lock.
func (s *Seat) end(ctx context.Context) (unsent string, err error) {
	if !s.HasPane() {
		return "", nil
	}
	if s.IsCaller() {
		return "", fmt.Errorf("this would close the pane that it runs in; run it from outside session %s", s.ID())
	}
	pane, err := listPanes(ctx, s).agent(s)
	if err != nil && !dead(err) {
		return "", err
	}
	if profile, unknown := s.profile(); err == nil && unknown == nil {
		s.learnConversation(pane)
		screen, _ := s.look(ctx, pane)
		if unsent = screen.Typed; screen.TakesText() && screen.Class != agent.Working {
			_ = s.askToExit(ctx, pane, profile, false) // closing the pane ends it in any case
		}
	}
	return unsent, s.closePane(ctx)
}

func unsentNote(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("its input box held %q", text)
}
