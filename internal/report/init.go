package report

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Init is the result of init.
type Init struct {
	Schema           string       `json:"schema"`
	Base             string       `json:"base"`
	Hooks            []hooks.Hook `json:"hooks"`
	Adopted          []string     `json:"adopted"`
	Sweep            Savings      `json:"sweep"`
	SweepWithHistory Savings      `json:"sweep_with_history"`
	History          bool         `json:"history"`
}

// NewInit starts the report of init.
func NewInit() Init { return Init{Schema: schema("init"), Adopted: []string{}} }

// Savings is what a sweep would free.
type Savings struct {
	Branches  int   `json:"branches"`
	Worktrees int   `json:"worktrees"`
	Bytes     int64 `json:"bytes"`
}

// NewSavings plans a sweep, and measures what it would remove.
func NewSavings(ctx context.Context, m *session.Manager) (Savings, error) {
	plan, err := m.Sweeper.Plan(ctx)
	var savings Savings
	var withWorktree []sweep.Entry
	for _, e := range plan.Outcome().Reaped {
		if e.Tip != "" {
			savings.Branches++
		}
		if e.Worktree != "" && e.Worktree != m.Repo.Root {
			withWorktree = append(withWorktree, e)
		}
	}
	for _, bytes := range session.DiskUse(ctx, sweep.Plan{Entries: withWorktree}) {
		savings.Worktrees, savings.Bytes = savings.Worktrees+1, savings.Bytes+bytes
	}
	return savings, err
}

func (s Savings) String() string {
	if s == (Savings{}) {
		return "nothing"
	}
	if s.Worktrees == 0 {
		return display.Count(s.Branches, "branch")
	}
	return fmt.Sprintf("%s and %s (%s)", display.Count(s.Branches, "branch"), display.Count(s.Worktrees, "worktree"), display.Size(s.Bytes))
}
