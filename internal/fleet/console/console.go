// Package console talks to one agent in one pane. It types only into an empty
// input box that it has just read, and it never answers a question.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

const (
	// drawDelay is long enough for an agent to show a paste that it has not taken.
	drawDelay = 350 * time.Millisecond
	exitPause = 100 * time.Millisecond
	boxPause  = 200 * time.Millisecond
)

// Why a pane takes no text.
var (
	ErrExited       = errors.New("its agent has exited")
	ErrDialog       = errors.New("it is blocked at a prompt, which only you can answer")
	ErrUnsent       = errors.New("it holds unsent text in its input box")
	ErrUnrecognised = errors.New("it shows a screen that its profile does not recognise")
)

// Console is an agent's pane. Hold the session's lock while typing into it.
type Console struct {
	Server  pane.Server
	Pane    pane.Pane
	Profile *agent.Profile
	// Timeout limits the agent's start or exit. Shorter waits are fractions of it.
	Timeout time.Duration

	typed bool
}

// Typed reports that text from this Console may have reached the agent.
func (c *Console) Typed() bool { return c.typed }

// Read classifies the screen.
func (c *Console) Read(ctx context.Context) (agent.Screen, error) {
	screen, err := c.Server.Screen(ctx, c.Pane)
	if err != nil {
		return agent.Screen{}, err
	}
	return c.Profile.Read(screen.Styled, screen.Title), nil
}

// Send pastes a message from agent.Message, and sees it leave the box.
func (c *Console) Send(ctx context.Context, message string) error {
	if err := c.paste(ctx, message); err != nil {
		return err
	}
	sent, err := c.awaitEmptyBox(ctx, drawDelay)
	if err != nil {
		return fmt.Errorf("it was typed, but could not be seen to leave the input box: %w", err)
	}
	if !sent {
		return errors.New("it was typed, but is still in the input box")
	}
	return nil
}

// paste types text and Enter, if the agent runs and its box is empty.
func (c *Console) paste(ctx context.Context, text string) error {
	// Both checks are made at once, so that neither is stale at the write.
	var foreground pane.Foreground
	var foregroundErr error
	var checks sync.WaitGroup
	checks.Go(func() { foreground, foregroundErr = c.Server.Foreground(ctx, c.Pane) })
	screen, screenErr := c.Read(ctx)
	checks.Wait()
	if err := cmp.Or(screenErr, foregroundErr); err != nil {
		return err
	}
	switch {
	case foreground.GroupPID == foreground.ShellPID:
		// The agent's last screen may still show, and the shell would run the text.
		return ErrExited
	case !screen.TakesText():
		return obstacle(screen)
	case c.Pane.Status == pane.Blocked:
		return ErrDialog
	}

	err := c.Server.Paste(ctx, c.Pane, text)
	if errors.Is(err, pane.ErrGone) {
		return err
	}
	c.typed = true
	if errors.Is(err, pane.ErrNoAnswer) {
		return fmt.Errorf("%w; the text may have arrived all the same", err)
	}
	if err != nil || !c.Profile.SecondEnter {
		return err
	}
	return c.pressEnterOnText(ctx)
}

// pressEnterOnText presses Enter while the box shows a paste: an agent that is slow to draw
// may take more than one for a new line. A dialog that has opened meanwhile gets no key.
func (c *Console) pressEnterOnText(ctx context.Context) error {
	pressed := false
	sent, err := pane.Poll(ctx, drawDelay, c.Timeout/3, func() (bool, error) {
		screen, err := c.Read(ctx)
		switch {
		case err != nil:
			return false, err
		case screen.Typed == "" && pressed:
			return true, nil
		case screen.Asks():
			return false, fmt.Errorf("it was typed, but not sent: %w", ErrDialog)
		case screen.Typed == "":
			return false, nil
		}
		pressed = true
		return false, c.Server.Press(ctx, c.Pane, "enter")
	})
	if err == nil && !sent {
		return errors.New("it was typed, but was not seen to leave the input box")
	}
	return err
}

// obstacle says why a screen takes no text, or is nil.
func obstacle(screen agent.Screen) error {
	switch {
	case screen.TakesText():
		return nil
	case screen.Asks():
		return ErrDialog
	case screen.Typed != "":
		return ErrUnsent
	}
	return ErrUnrecognised
}

func (c *Console) awaitEmptyBox(ctx context.Context, pause time.Duration) (bool, error) {
	return pane.Poll(ctx, pause, c.Timeout/3, func() (bool, error) {
		screen, err := c.Read(ctx)
		return screen.Typed == "", err
	})
}

// AwaitBox waits until an agent that has just started takes a message, or says why it does not.
func (c *Console) AwaitBox(ctx context.Context) error {
	var screen agent.Screen
	drawn := func() (bool, error) {
		var err error
		screen, err = c.Read(ctx)
		if err != nil || screen.Class != agent.Unrecognised {
			return true, err
		}
		foreground, err := c.Server.Foreground(ctx, c.Pane)
		if foreground.ShellAlone {
			return false, ErrExited
		}
		return false, err
	}
	ready, err := drawn()
	if err == nil && !ready {
		_, err = pane.Poll(ctx, boxPause, c.Timeout, drawn)
	}
	if err != nil {
		return err
	}
	return obstacle(screen)
}

// AwaitConversation gives an agent that was resumed time to load its conversation. A message that came
// sooner would reach the model alone. A long last answer can hide the sign, so running out of time is no error.
func (c *Console) AwaitConversation(ctx context.Context) error {
	if len(c.Profile.Screen.Resumed) == 0 {
		return nil
	}
	_, err := pane.Poll(ctx, boxPause, c.Timeout/2, func() (bool, error) {
		screen, err := c.Server.Screen(ctx, c.Pane)
		return c.Profile.ShowsConversation(screen.Styled), err
	})
	if err != nil {
		return err
	}
	return c.AwaitBox(ctx)
}

// Interrupt presses the keys that end a turn. Call it only while the screen shows
// a turn: on an idle screen the same keys erase text, or open a dialog.
func (c *Console) Interrupt(ctx context.Context) error {
	return c.Server.Press(ctx, c.Pane, c.Profile.Interrupt...)
}

// AskToExit types the agent's exit command, and waits until the shell is back.
// With clearFirst, the box holds that command already, and is emptied first.
func (c *Console) AskToExit(ctx context.Context, clearFirst bool) error {
	if clearFirst {
		if err := c.clearBox(ctx); err != nil {
			return fmt.Errorf("its exit could not be typed: %w", err)
		}
	}
	if err := c.paste(ctx, c.Profile.Exit); err != nil {
		return fmt.Errorf("its exit could not be typed: %w", err)
	}
	asks := false
	left, err := pane.Poll(ctx, exitPause, c.Timeout, func() (bool, error) {
		foreground, err := c.Server.Foreground(ctx, c.Pane)
		if foreground.ShellAlone || errors.Is(err, pane.ErrGone) {
			return true, nil
		}
		screen, _ := c.Read(ctx)
		asks = screen.Class == agent.ExitQuestion
		return asks, err
	})
	switch {
	case err != nil:
		return fmt.Errorf("its exit could not be confirmed: %w", err)
	case asks:
		return errors.New("its exit was sent, and it asks whether to end its background work")
	case !left:
		return fmt.Errorf("its exit was sent, and it did not leave within %s", c.Timeout)
	}
	return nil
}

// clearBox presses the key once: on an empty box the same key makes an agent exit.
func (c *Console) clearBox(ctx context.Context) error {
	if err := c.Server.Press(ctx, c.Pane, c.Profile.Clear...); err != nil {
		return err
	}
	_, err := c.awaitEmptyBox(ctx, exitPause)
	return err
}
