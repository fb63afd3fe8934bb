package fleet

import (
	"cmp"
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/fleet/console"
	"github.com/gitshepherd/git-shepherd/internal/fleet/pane"
	"github.com/gitshepherd/git-shepherd/internal/session/agentstatus"
)

// The statuses of an agent that does not run. Those of one that runs are in package pane.
const (
	Exited      pane.Status = "exited"      // the pane holds only its shell
	Gone        pane.Status = "gone"        // the pane was closed
	Stopped     pane.Status = "stopped"     // by down
	Interrupted pane.Status = "interrupted" // by a crash or a reboot
)

// Runs reports that an agent with this status is known to be alive.
func Runs(status pane.Status) bool {
	return status == pane.Idle || status == pane.Done || status == pane.Working || status == pane.Blocked
}

// Statuses returns the status of each session that was started with an agent.
// With an error, those that could not be told are "unknown".
func Statuses(ctx context.Context, sessions []*Session) (map[*Session]pane.Status, error) {
	type reading struct {
		status pane.Status
		err    error
	}
	listing := List(ctx, sessions...)
	words := hookWords(sessions)
	readings := Each(sessions, func(s *Session) reading {
		if !s.HasAgent() {
			return reading{}
		}
		status, err := listing.status(ctx, s, words[s].Status)
		return reading{status: status, err: err}
	})
	statuses := map[*Session]pane.Status{}
	var err error
	for i, reading := range readings {
		if reading.status != "" {
			statuses[sessions[i]] = reading.status
		}
		// When a server fails, it fails for all alike.
		err = cmp.Or(err, reading.err)
	}
	return statuses, err
}

// hookWords returns what each session's agent last said through its own hooks.
func hookWords(sessions []*Session) map[*Session]agentstatus.Agent {
	words := map[*Session]agentstatus.Agent{}
	agents := map[*Fleet]agentstatus.Agents{}
	for _, s := range sessions {
		if _, read := agents[s.Fleet]; !read {
			agents[s.Fleet] = agentstatus.Of(s.Fleet.Repo).Agents()
		}
		if s.InMainCheckout() {
			words[s], _ = agents[s.Fleet].InSharedCheckout(s.Worktree, s.ID())
		} else {
			words[s], _ = agents[s.Fleet].In(s.Worktree)
		}
	}
	return words
}

// HookWord returns what the agent in the session's worktree last said through its own hooks, or the zero value.
func (s *Session) HookWord() agentstatus.Agent { return hookWords([]*Session{s})[s] }

func (l Listing) status(ctx context.Context, s *Session, hook agentstatus.Status) (pane.Status, error) {
	found, err := l.AgentPane(ctx, s)
	switch {
	case err == nil:
		return s.statusIn(ctx, found, hook), nil
	case !AgentGone(err):
		return pane.Unknown, err
	case s.Flags().Stopped:
		return Stopped, nil
	case l.interrupted(s, hook):
		return Interrupted, nil
	case errors.Is(err, console.ErrExited):
		return Exited, nil
	}
	return Gone, nil
}

// interrupted reports that an agent which does not run did not end by anyone's choice.
func (l Listing) interrupted(s *Session, hook agentstatus.Status) bool {
	if !s.HasPane() || s.Session.Released != nil {
		return false
	}
	serverStopped := errors.Is(l.Failure(s), pane.ErrNotRunning) && !s.Agent.Pane.Exited
	return serverStopped || s.Agent.Pane.Interrupted() || hook == agentstatus.Interrupted
}

// statusIn tells what an agent that runs is doing. herdr's "idle" is also its answer to
// whatever it does not recognise, so the screen and the agent's own hooks outrank that.
func (s *Session) statusIn(ctx context.Context, p pane.Pane, hook agentstatus.Status) pane.Status {
	if p.Status == pane.Working || p.Status == pane.Blocked {
		return p.Status
	}
	var screen agent.Screen
	terminal, err := s.ConsoleAt(p)
	if err == nil {
		screen, err = terminal.Read(ctx)
	}
	switch {
	case screen.Class == agent.Working:
		return pane.Working
	case screen.Asks():
		return pane.Blocked
	case screen.Class == agent.Idle && hook != agentstatus.Done:
		// No hook fires when a turn is interrupted or a question dismissed, so an empty box outranks them.
		return atRest(p)
	case hook != "" && hook != agentstatus.Interrupted && hook != agentstatus.Idle:
		return pane.Status(hook)
	case err == nil && (screen.HasBox || !terminal.Profile.ReadsBox()):
		return atRest(p)
	}
	return cmp.Or(p.Status, pane.Unknown)
}

// atRest keeps herdr's word that nobody has looked at a finished turn.
func atRest(p pane.Pane) pane.Status {
	if p.Status == pane.Done {
		return pane.Done
	}
	return pane.Idle
}

// WasInterrupted reports that a session's agent, which does not run, was ended by a crash or a reboot.
func (l Listing) WasInterrupted(s *Session) bool { return l.interrupted(s, s.HookWord().Status) }
