package ledger

import "time"

// Flags says how far a session has come between its start and its merge.
type Flags struct {
	// Ready marks work that is finished, and waits to be merged.
	Ready bool `json:"ready,omitempty"`
	// Stopped marks a session whose agent was stopped, to be resumed later.
	Stopped bool `json:"stopped,omitempty"`
	// Limited marks a session whose agent a usage limit halted.
	Limited bool `json:"limited,omitempty"`
	// NamedAfter is the branch that a derived name goes with. A chosen name has none.
	NamedAfter string `json:"named_after,omitempty"`
	// AutoMerge makes the session Ready when its pull request appears.
	AutoMerge bool        `json:"auto_merge,omitempty"`
	Plan      PlanGate    `json:"plan,omitzero"`
	Pull      PullRequest `json:"pull,omitzero"`
	// Last is the latest change that Announce made.
	Last Event `json:"last,omitzero"`
}

// Phase is where a session stands with its plan. Without a gate it is empty.
type Phase string

// The phases.
const (
	Planning  Phase = "planning"
	Executing Phase = "executing"
)

// PlanGate is the state of a session's plan. Plans are named by their SHA-256.
type PlanGate struct {
	Phase Phase `json:"phase,omitempty"`
	// Auto releases the session as soon as its plan is approved.
	Auto     bool   `json:"auto,omitempty"`
	Approved string `json:"approved,omitempty"`
	Rejected string `json:"rejected,omitempty"`
	// Untold marks a rejection whose comment has not reached the agent.
	Untold bool `json:"untold,omitempty"`
	// Rounds counts the reviewer's rejections, and Reviewed is when it made the last.
	Rounds   int       `json:"rounds,omitempty"`
	Reviewed time.Time `json:"reviewed,omitzero"`
}

// PullState is what has become of a pull request.
type PullState string

// The states of a pull request.
const (
	PullOpen   PullState = "open"
	PullMerged PullState = "merged"
	PullClosed PullState = "closed"
)

// PullRequest is a pull or merge request, as the remote's refs show it.
type PullRequest struct {
	Number int       `json:"number"`
	State  PullState `json:"state"`
	Head   string    `json:"head"`
	// Branch is its branch on the remote. That of a fork's request is not known.
	Branch string `json:"branch,omitempty"`
	// Draft and Checks are known only where a forge is asked.
	Draft  bool   `json:"draft,omitempty"`
	Checks Checks `json:"checks,omitempty"`
}
