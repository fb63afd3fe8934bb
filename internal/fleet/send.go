package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
)

// drawDelay is long enough for an agent to show a paste that it has not taken.
const drawDelay = 350 * time.Millisecond

// Why a screen takes no text.
var (
	errDialog       = errors.New("it is blocked at a prompt, which only you can answer")
	errUnsent       = errors.New("it holds unsent text in its input box")
	errUnrecognised = errors.New("it shows a screen that its profile does not recognise")
	errScrolled     = errors.New("its pane is scrolled back, so its input box cannot be seen")
)

// look reads an agent's screen.
func (s *Seat) look(ctx context.Context, pane herdr.Pane) (agent.Screen, error) {
	profile, err := s.profile()
	if err != nil {
		return agent.Screen{}, err
	}
	if pane.Scroll != nil && pane.Scroll.Offset > 0 {
		return agent.Screen{}, errScrolled
	}
	styled, err := s.client().ReadPane(ctx, pane.ID, herdr.ReadOptions{ANSI: true})
	if errors.Is(err, herdr.ErrPaneNotFound) {
		err = errNoPane
	}
	return profile.Read(styled, pane.TerminalTitle), err
}

func plainScreen(styled string) string {
	var lines []string
	for line := range strings.Lines(ansi.Strip(styled)) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// obstacle says why a screen takes no text, or is nil.
func obstacle(screen agent.Screen) error {
	switch {
	case screen.TakesText():
		return nil
	case screen.Class == agent.Dialog || screen.Class == agent.ExitQuestion:
		return errDialog
	case screen.Typed != "":
		return errUnsent
	}
	return errUnrecognised
}

// paste types text and Enter, if the agent runs and its box is empty. They go in one
// write: herdr's `agent prompt` presses Enter 300 ms later, into any dialog that has opened by then.
func (s *Seat) paste(ctx context.Context, pane herdr.Pane, text string) error {
	var running herdr.Processes
	var unseen error
	var checks sync.WaitGroup // at once, so that neither is stale at the write
	checks.Go(func() { running, unseen = s.client().PaneProcesses(ctx, pane.ID) })
	screen, err := s.look(ctx, pane)
	checks.Wait()
	switch err = cmp.Or(err, unseen); {
	case errors.Is(err, herdr.ErrPaneNotFound):
		return errNoPane
	case err != nil:
		return err
	case running.ForegroundGroup == running.ShellPID:
		return errExited // its last screen may still show, and the shell would run the text
	case !screen.TakesText():
		return obstacle(screen)
	case pane.Status == herdr.Blocked:
		return errDialog
	}
	err = s.client().RunInPane(ctx, pane.ID, text)
	if errors.Is(err, herdr.ErrPaneNotFound) {
		return errNoPane
	}
	if s.prompted = true; errors.Is(err, herdr.ErrNoAnswer) {
		return fmt.Errorf("%w; the text may have arrived all the same", err)
	}
	return err
}

// deliver pastes a message from agent.Message, and sees it leave the box.
func (s *Seat) deliver(ctx context.Context, pane herdr.Pane, message string) error {
	if err := s.paste(ctx, pane, message); err != nil {
		return err
	}
	sent, err := poll(ctx, drawDelay, s.fleet.agentTimeout/3, func() (bool, error) {
		screen, err := s.look(ctx, pane)
		return screen.Typed == "", err
	})
	switch {
	case err != nil:
		return fmt.Errorf("it was typed, but could not be seen to leave the input box: %w", err)
	case !sent:
		return errors.New("it was typed, but is still in the input box")
	}
	return nil
}

// Broadcast sends text to each seat's agent as one message, from one listing of
// herdr's panes. The error is for text that cannot be sent to anyone.
func Broadcast(ctx context.Context, seats []*Seat, text string) ([]Outcome, error) {
	message, err := agent.Message(text)
	if err != nil {
		return nil, err
	}
	l, outcomes := listPanes(ctx, seats...), make([]Outcome, len(seats))
	each(len(seats), func(i int) {
		s := seats[i]
		outcomes[i] = s.outcome("sent", s.locked(ctx, func() error {
			pane, err := l.agent(s)
			if err == nil {
				err = s.deliver(ctx, pane, message)
			}
			if errors.Is(err, errDialog) || errors.Is(err, errUnsent) || errors.Is(err, errUnrecognised) {
				return fmt.Errorf("%w; see `git shepherd attach %s`", err, s.ID())
			}
			return s.withRemedy(err)
		}))
	})
	return outcomes, nil
}

// Reply sends text to the session's agent, and says why not if it does not arrive.
func (s *Seat) Reply(ctx context.Context, text string) error {
	outcomes, err := Broadcast(ctx, []*Seat{s}, text)
	if err != nil {
		return err
	}
	return outcomes[0].Err
}

// Audience returns the seats that have a pane, but for the caller's own.
func Audience(seats []*Seat) []*Seat {
	var audience []*Seat
	for _, s := range seats {
		if (s.HasPane() || s.Err != nil) && !s.IsCaller() {
			audience = append(audience, s)
		}
	}
	return audience
}

func (s *Seat) outcome(result string, err error) Outcome {
	if err != nil {
		return Outcome{Seat: s, Err: err}
	}
	return Outcome{Seat: s, Result: result}
}
