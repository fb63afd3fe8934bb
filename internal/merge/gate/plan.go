package gate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	maxPlan = 1 << 20
	// lastRound is how long an agent has to answer the reviewer's last findings.
	lastRound = 15 * time.Minute
)

// Status is where a plan stands.
type Status string

// The statuses.
const (
	Missing    Status = "missing" // there is no plan yet
	Unreviewed Status = "unreviewed"
	Approved   Status = "approved"
	Edited     Status = "edited" // since its approval
	Rejected   Status = "rejected"
	Stalled    Status = "stalled" // the reviewer has had its rounds, and a person must decide
	Executing  Status = "executing"
)

// Plan is a session's plan as it is now.
type Plan struct {
	Status           Status
	Path, Text, Hash string
	// Comment is that of the last rejection.
	Comment string
}

// Show reads a session's plan. It changes nothing.
func (g *Gate) Show(s *fleet.Seat) (Plan, error) {
	gate := s.Session.Flags.Plan
	if gate.Phase == "" {
		return Plan{}, fmt.Errorf("session %s has no plan gate; `git shepherd start --plan` makes one that has", s.ID())
	}
	plan, err := read(s)
	if comment, missing := os.ReadFile(g.commentFile(s)); missing == nil && gate.Rejected != "" {
		plan.Comment = string(comment)
	}
	plan.Status = g.status(gate, plan.Hash)
	return plan, err
}

func (g *Gate) status(gate ledger.PlanGate, hash string) Status {
	switch {
	case gate.Phase == ledger.Executing:
		return Executing
	case hash == "":
		return Missing
	case hash == gate.Approved:
		return Approved
	case gate.Approved != "":
		return Edited
	case gate.Rounds > g.rounds, gate.Rounds == g.rounds && hash == gate.Rejected && g.fleet.Ledger.Now().Sub(gate.Reviewed) > lastRound:
		return Stalled
	case hash == gate.Rejected:
		return Rejected
	}
	return Unreviewed
}

func read(s *fleet.Seat) (Plan, error) {
	if s.Worktree == "" {
		return Plan{}, fmt.Errorf("the worktree of session %s is missing; see `git shepherd why %[1]s`", s.ID())
	}
	plan := Plan{Path: s.PlanFile()}
	info, err := os.Lstat(plan.Path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return plan, nil
	case err != nil:
		return plan, err
	case !info.Mode().IsRegular():
		return plan, fmt.Errorf("%s is not a plain file; replace it with one", plan.Path)
	case info.Size() > maxPlan:
		return plan, fmt.Errorf("%s is over the limit of %d MiB; have it shortened", plan.Path, maxPlan>>20)
	}
	data, err := os.ReadFile(plan.Path)
	if plan.Text = tidy(string(data)); plan.Text != "" {
		plan.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(plan.Text)))
	}
	return plan, err
}

// tidy takes out what an editor may change in a text by only saving it.
func tidy(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n"))
}

// check refuses a plan that is missing, or is not the one that was read.
func (p Plan) check(hash string) error {
	switch {
	case p.Hash == "":
		return fmt.Errorf("there is no plan yet; wait until it is written to %s", p.Path)
	case !strings.HasPrefix(p.Hash, hash):
		return fmt.Errorf("the plan has changed: it is now %.12s, not %.12s; read it again with `git shepherd plan show`", p.Hash, hash)
	}
	return nil
}
