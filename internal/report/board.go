package report

import "time"

// BoardRow is a session or a branch on the dashboard.
type BoardRow struct {
	Row
	Branch   string
	Tip      string
	BaseTip  string
	Worktree string
	// State is empty until the plan has been made.
	State string
	// Verdict is empty where it would say nothing, and "empty" for a session that made no commit.
	Verdict string
	// Work does not know the status of an agent in a pane, which the dashboard asks for separately.
	Work Work
	// ReportedStatus is what an agent in any terminal has said through its hooks.
	ReportedStatus string

	// The rest are for sessions.
	Created time.Time
	// Agent is the kind of the session's agent, if it has one in a pane.
	Agent            string
	Ready            bool
	Limited          bool
	PullRequest      int
	PullRequestState string
	SetUpFailure     string
}
