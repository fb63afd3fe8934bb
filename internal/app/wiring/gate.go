package wiring

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/steer"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
)

// Gated presents a session and its agent to the plan gate.
func Gated(s *fleet.Session) gate.Session {
	return gate.Session{Lease: s.Session, Worktree: s.Worktree, Agent: planner{session: s}}
}

// planner is an agent in a pane, as the gate sees it.
type planner struct{ session *fleet.Session }

// Started counts a record that can't be read as an agent, so that a message to it fails and is not dropped.
func (p planner) Started() bool { return p.session.HasAgent() }

func (p planner) PlanFile() string { return p.session.Fleet.PlanFile(p.session.Entry) }

func (p planner) Reply(ctx context.Context, text string) error {
	return steer.Reply(ctx, p.session, text)
}

func (p planner) Prompt() string {
	if p.session.Agent == nil {
		return ""
	}
	return p.session.Agent.Prompt
}

func (p planner) IsCaller() bool { return p.session.IsCaller() }

func (p planner) Lock(ctx context.Context, name string, do func() error) error {
	return p.session.LockNamed(ctx, name, do)
}
