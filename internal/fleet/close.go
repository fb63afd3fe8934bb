package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// ErrClosesCaller returns the refusal to close the pane that a command runs in.
func (s *Session) ErrClosesCaller() error {
	return fmt.Errorf("this would close the pane that it runs in; run it from outside session %s", s.ID())
}

// ClosePane closes the pane if it is still ours, and forgets it. Hold the session's lock.
func (s *Session) ClosePane(ctx context.Context) error {
	found, err := List(ctx, s).Pane(ctx, s)
	if err == nil {
		err = s.Server().Close(ctx, found)
	}
	if err != nil && !errors.Is(err, pane.ErrGone) {
		return fmt.Errorf("its pane cannot be closed: %w", err)
	}
	if err == nil {
		// The pane's processes keep the session live, so give them time to end. A survivor rightly holds it.
		closed := s.Agent.Pane
		_, _ = pane.Poll(ctx, 5*time.Millisecond, 2*time.Second, func() (bool, error) {
			return !closed.ShellRuns() && !closed.AgentRuns(), nil
		})
	}
	s.Agent.Pane = nil
	return s.Save()
}

// EndAgent closes the pane, after letting the agent exit if it can be asked. It
// returns any unsent text, so that even that is not lost. Hold the session's lock.
func (s *Session) EndAgent(ctx context.Context) (unsent string, err error) {
	if !s.HasPane() {
		return "", nil
	}
	if s.IsCaller() {
		return "", s.ErrClosesCaller()
	}
	found, err := List(ctx, s).AgentPane(ctx, s)
	if err != nil && !AgentGone(err) {
		return "", err
	}
	if err == nil {
		unsent = s.letExit(ctx, found)
	}
	return unsent, s.ClosePane(ctx)
}

// letExit asks an agent that is free to exit, and returns the text in its box.
// Its failures do not matter, since closing the pane ends the agent in any case.
func (s *Session) letExit(ctx context.Context, p pane.Pane) (unsent string) {
	terminal, err := s.ConsoleAt(p)
	if err != nil {
		return ""
	}
	screen, _ := terminal.Read(ctx)
	if screen.TakesText() && screen.Class != agent.Working {
		_ = terminal.AskToExit(ctx, false)
	}
	return screen.Typed
}

// UnsentNote tells the user of the text that EndAgent returned, or is "".
func UnsentNote(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("its input box held %q", text)
}
