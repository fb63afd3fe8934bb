package report

import (
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
)

// Init is the result of init.
type Init struct {
	Schema           string   `json:"schema"`
	Base             string   `json:"base"`
	Hooks            []Hook   `json:"hooks"`
	Adopted          []string `json:"adopted"`
	Sweep            Savings  `json:"sweep"`
	SweepWithHistory Savings  `json:"sweep_with_history"`
	History          bool     `json:"history"`
	// HistorySaved reports that init wrote shepherd.history.
	HistorySaved bool `json:"-"`
}

// Savings is what a sweep would free.
type Savings struct {
	Branches  int   `json:"branches"`
	Worktrees int   `json:"worktrees"`
	Bytes     int64 `json:"bytes"`
}

func (s Savings) String() string {
	if s == (Savings{}) {
		return "nothing"
	}
	if s.Worktrees == 0 {
		return display.Count(s.Branches, "branch")
	}
	return fmt.Sprintf("%s and %s (%s)",
		display.Count(s.Branches, "branch"), display.Count(s.Worktrees, "worktree"), display.Size(s.Bytes))
}
