// Package steer tells agents that run what to do: it sends them messages, halts them, and has them carry on.
package steer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
)

// Sent is the word for a message that left the agent's input box.
const Sent = "sent"

// Audience returns the sessions that have a pane, but for the caller's own.
func Audience(sessions []*fleet.Session) []*fleet.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s *fleet.Session) bool {
		return !s.MayHavePane() || s.IsCaller()
	})
}

// Broadcast sends text to each session's agent as one message, from one listing
// of the panes. The error is for text that cannot be sent to anyone.
func Broadcast(ctx context.Context, sessions []*fleet.Session, text string) ([]fleet.Result, error) {
	message, err := agent.Message(text)
	if err != nil {
		return nil, err
	}
	listing := fleet.List(ctx, sessions...)
	return fleet.Each(sessions, func(s *fleet.Session) fleet.Result {
		err := s.WithRecord(ctx, func() error { return send(ctx, listing, s, message) })
		return fleet.NewResult(s, Sent, err)
	}), nil
}

func send(ctx context.Context, listing fleet.Listing, s *fleet.Session, message string) error {
	terminal, err := listing.Console(ctx, s)
	if err == nil {
		err = terminal.Send(ctx, message)
	}
	for _, onScreen := range []error{console.ErrDialog, console.ErrUnsent, console.ErrUnrecognised} {
		if errors.Is(err, onScreen) {
			return fmt.Errorf("%w; see `git shepherd attach %s`", err, s.ID())
		}
	}
	return s.WithRemedy(err)
}

// Reply sends text to one session's agent, and says why not if it does not arrive.
func Reply(ctx context.Context, s *fleet.Session, text string) error {
	results, err := Broadcast(ctx, []*fleet.Session{s}, text)
	if err != nil {
		return err
	}
	return results[0].Err
}
