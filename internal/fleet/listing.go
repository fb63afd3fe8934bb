package fleet

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
)

// AgentGone reports that err says that the agent certainly does not run in the session's pane.
func AgentGone(err error) bool {
	return errors.Is(err, pane.ErrGone) || errors.Is(err, console.ErrExited)
}

// Listing is the panes of the servers that some sessions are on, at one moment.
type Listing map[pane.Address]serverPanes

type serverPanes struct {
	panes []pane.Pane
	err   error
}

// List asks each server once, and none at all if no session has a pane.
func List(ctx context.Context, sessions ...*Session) Listing {
	listing := Listing{}
	for _, s := range sessions {
		if !s.HasPane() {
			continue
		}
		address := s.Agent.Pane.Server
		if _, listed := listing[address]; listed {
			continue
		}
		server := s.Server()
		panes, err := server.Panes(ctx)
		if _, isDaemon := server.(pane.Daemon); !isDaemon && errors.Is(err, pane.ErrNotRunning) {
			// Such a server ends with its last pane.
			err = nil
		}
		listing[address] = serverPanes{panes: panes, err: err}
	}
	return listing
}

// Failure returns why the server of a session's pane could not be listed, or nil.
func (l Listing) Failure(s *Session) error {
	if !s.HasPane() {
		return nil
	}
	return l[s.Agent.Pane.Server].err
}

// Pane returns a session's pane, whatever runs in it. It brings the session's record up to date with what it finds.
func (l Listing) Pane(ctx context.Context, s *Session) (pane.Pane, error) {
	if err := s.NeedAgent(); err != nil {
		return pane.Pane{}, err
	}
	if !s.HasPane() {
		return pane.Pane{}, pane.ErrGone
	}
	server, listed := l[s.Agent.Pane.Server]
	if !listed {
		// Another command has moved the session to another server since the listing.
		return List(ctx, s).Pane(ctx, s)
	}
	// A socket can vanish under a server whose panes still run.
	endedWithServer := errors.Is(server.err, pane.ErrNotRunning) && !s.Agent.Pane.ShellRuns()
	if server.err != nil && !endedWithServer {
		return pane.Pane{}, fmt.Errorf("%s's panes cannot be listed: %w", s.Agent.Pane.Server.Program, server.err)
	}

	paneBefore := *s.Agent.Pane
	conversationBefore := s.Agent.Conversation
	found, err := s.findPane(ctx, server.panes)
	if err != nil {
		return pane.Pane{}, err
	}
	s.noteSighting(found)
	if *s.Agent.Pane != paneBefore || s.Agent.Conversation != conversationBefore {
		s.saveSighting(paneBefore)
	}
	return found, nil
}

// AgentPane is Pane, but returns console.ErrExited with the pane if the session's agent does not run there.
func (l Listing) AgentPane(ctx context.Context, s *Session) (pane.Pane, error) {
	found, err := l.Pane(ctx, s)
	if err == nil && !s.agentRunsIn(found) {
		return found, console.ErrExited
	}
	return found, err
}

// Console returns the console of a session's agent, if that runs.
func (l Listing) Console(ctx context.Context, s *Session) (*console.Console, error) {
	found, err := l.AgentPane(ctx, s)
	if err != nil {
		return nil, err
	}
	return s.ConsoleAt(found)
}

// ConsoleAt returns the console of the session's agent in its pane.
func (s *Session) ConsoleAt(p pane.Pane) (*console.Console, error) {
	profile, err := s.Profile()
	if err != nil {
		return nil, err
	}
	return &console.Console{Server: s.Server(), Pane: p, Profile: profile, Timeout: s.Fleet.Settings.AgentTimeout}, nil
}

// agentRunsIn reports that a pane which is ours holds an agent of the session's kind.
func (s *Session) agentRunsIn(p pane.Pane) bool {
	known := s.Agent.Pane
	if known.Restored {
		return false
	}
	if p.Agent != "" {
		return s.Agent.Kind == "" || p.Agent == s.Agent.Kind
	}
	// herdr names no agent just after a handoff, and tmux none that a wrapper or a user's profile starts.
	return known.AgentInForeground()
}

// noteSighting records what a listing says of a pane that is ours.
func (s *Session) noteSighting(p pane.Pane) {
	known := s.Agent.Pane
	if s.agentRunsIn(p) {
		known.Exited = false
		// The server's word follows a /clear, which begins a new conversation.
		if p.Conversation != "" && p.ConversationAgent == s.Agent.Kind {
			s.Agent.Conversation = p.Conversation
		}
	} else if !known.Restored && known.Agent.PID != 0 && !known.AgentRuns() {
		known.Exited = true
	}
}

// WithRemedy adds what to do to an error for which AgentGone is true.
func (s *Session) WithRemedy(err error) error {
	if AgentGone(err) {
		return fmt.Errorf("%w; bring it back with `git shepherd resume %s`", err, s.ID())
	}
	return err
}
