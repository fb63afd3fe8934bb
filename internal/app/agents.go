package app

import (
	"context"
	"errors"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// What the use cases that drive agents have in common.

// SessionRequest names one session.
type SessionRequest struct {
	Caller
	// Session is an ID, a name or a branch. Empty means the current session.
	Session string
}

// find returns the session, with its agent.
func (r SessionRequest) find(ctx context.Context) (*fleet.Session, error) {
	sessions, err := r.findNamed(ctx, oneOrNone(r.Session))
	if err != nil {
		return nil, err
	}
	return sessions[0], nil
}

// findByPart is find for a request that removes nothing, for which a unique part of a name will do.
func (r SessionRequest) findByPart(ctx context.Context) (*fleet.Session, error) {
	s, err := r.find(ctx)
	if !IsUnknownName(err) || r.Session == "" {
		return s, err
	}
	manager, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	r.Session, err = manager.FullName(ctx, r.Session)
	if err != nil {
		return nil, err
	}
	return r.find(ctx)
}

// findNamed returns the sessions with these names, or with none, the current session.
func (c Caller) findNamed(ctx context.Context, names []string) ([]*fleet.Session, error) {
	agents, err := c.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	if err := adoptIfNamed(ctx, agents.Manager, names...); err != nil {
		return nil, err
	}
	return agents.Named(ctx, names...)
}

// Agents chooses the sessions that a request is for.
type Agents struct {
	Caller
	// Sessions are IDs, names or branches. None means all.
	Sessions []string
	// Everywhere takes all the sessions of every repository that has a pane of ours.
	Everywhere bool
}

// find returns the chosen sessions. With Everywhere, a repository that can't be
// read is named in the error and does not hide the rest, so both results may be set.
func (a Agents) find(ctx context.Context) ([]*fleet.Session, error) {
	switch {
	case a.Everywhere && len(a.Sessions) > 0:
		return nil, invalidf("%s takes no sessions, and %q was given as one; quote the message",
			display.Option("everywhere"), a.Sessions[0])
	case a.Everywhere:
		return a.findEverywhere(ctx)
	case len(a.Sessions) > 0:
		return a.findNamed(ctx, a.Sessions)
	}
	agents, err := a.openFleet(ctx, PlanOptions{})
	if err != nil {
		return nil, err
	}
	return agents.All(ctx)
}

func (a Agents) findEverywhere(ctx context.Context) ([]*fleet.Session, error) {
	managers, leftOut := a.openEverywhere(ctx, PlanOptions{})
	problems := []error{leftOut}
	var all []*fleet.Session
	for _, manager := range managers {
		agents, err := fleetOf(ctx, manager)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		sessions, err := agents.All(ctx)
		all = append(all, sessions...)
		problems = append(problems, err)
	}
	return all, errors.Join(problems...)
}

// agentOf returns nil for a session that has no agent on record.
func agentOf(s *fleet.Session) *report.Agent {
	if s.Agent == nil {
		return nil
	}
	return &report.Agent{
		Kind:         s.Agent.Kind,
		Model:        s.Agent.Model,
		Role:         s.Agent.Role,
		Conversation: s.Agent.Conversation,
	}
}

func agentSessionOf(s *fleet.Session, result string) report.AgentSession {
	return report.AgentSession{Session: sessionOf(s.Entry), Agent: agentOf(s), Result: result}
}

// enteredByAgent reports a session whose agent has just started.
func enteredByAgent(s *fleet.Session, result string) *report.Entered {
	return &report.Entered{
		AgentSession: agentSessionOf(s, result),
		SetUpFailure: errorText(s.Fleet.Provision.Unready(s.ID())),
	}
}

func agentResultsOf(command string, results []fleet.Result) *report.AgentResults {
	rows := convert(results, func(result fleet.Result) report.AgentResult {
		return report.AgentResult{
			Named:      namedOf(result.Session.Entry),
			Repository: result.Session.Fleet.Repo.Root,
			Result:     result.Word,
			Note:       result.Note,
			Error:      errorText(result.Err),
		}
	})
	return &report.AgentResults{Schema: report.Schema(command), Sessions: rows, Total: len(rows)}
}

func leftoverOf(l leftover.Leftover) report.Leftover {
	return report.Leftover{Key: l.Key, Kind: l.Kind, Name: l.Name, Ports: l.Ports, PID: l.PID, Command: l.Command}
}
