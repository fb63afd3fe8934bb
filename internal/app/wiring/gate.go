package wiring

import (
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
)

// Gated presents a session and its agent to the plan gate.
func Gated(s *fleet.Seat) gate.Session {
	return gate.Session{Lease: s.Session, Worktree: s.Worktree, Agent: planner{Seat: s}}
}

// planner is an agent in a pane, as the gate sees it.
type planner struct{ *fleet.Seat }

// Started counts a record that can't be read as an agent, so that a message to it fails and is not dropped.
func (p planner) Started() bool { return p.Agent != nil || p.Err != nil }
