package gate

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	maxPlan = 1 << 20
	// lastRound is how long an agent has to answer the reviewer's last findings.
	lastRound = 15 * time.Minute
)

// Plan is a session's plan as it is now.
type Plan struct {
	Status report.PlanStatus
	Path   string
	// Text and Hash are empty until there is a plan.
	Text string
	Hash string
	// Comment is that of the last rejection.
	Comment string
}

// Show reads a session's plan. It changes nothing.
func (g *Gate) Show(s Session) (Plan, error) {
	state := s.state()
	if state.Phase == "" {
		return Plan{}, fmt.Errorf("session %s has no plan gate; `git shepherd start --plan` makes one that has",
			s.Lease.ID)
	}
	if s.Worktree == "" {
		return Plan{}, fmt.Errorf("the worktree of session %s is missing; see `git shepherd why %[1]s`", s.Lease.ID)
	}
	plan, err := readPlan(s.Agent.PlanFile())
	if err != nil {
		return Plan{}, err
	}
	if state.Rejected != "" {
		comment, _ := os.ReadFile(g.privateFile(s, commentFile)) // the rejection stands without it
		plan.Comment = string(comment)
	}
	plan.Status = statusOf(state, plan.Hash, g.rounds, g.ledger.Now())
	return plan, nil
}

// statusOf says where the plan with a hash stands, if the reviewer may reject it so many times.
func statusOf(state ledger.PlanGate, hash string, rounds int, now time.Time) report.PlanStatus {
	lastRoundUnanswered := state.Rounds == rounds && hash == state.Rejected && now.Sub(state.Reviewed) > lastRound
	switch {
	case state.Phase == ledger.Executing:
		return report.PlanExecuting
	case hash == "":
		return report.PlanMissing
	case hash == state.Approved:
		return report.PlanApproved
	case state.Approved != "":
		return report.PlanEdited
	case state.Rounds > rounds || lastRoundUnanswered:
		return report.PlanStalled
	case hash == state.Rejected:
		return report.PlanRejected
	}
	return report.PlanUnreviewed
}

func readPlan(path string) (Plan, error) {
	plan := Plan{Path: path}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return plan, nil
	case err != nil:
		return plan, err
	case !info.Mode().IsRegular():
		return plan, fmt.Errorf("%s is not a plain file; replace it with one", path)
	case info.Size() > maxPlan:
		return plan, fmt.Errorf("%s is over the limit of %d MiB; have it shortened", path, maxPlan>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return plan, err
	}
	plan.Text = tidy(string(data))
	if plan.Text != "" {
		plan.Hash = fmt.Sprintf("%x", sha256.Sum256([]byte(plan.Text)))
	}
	return plan, nil
}

func (p Plan) awaitsReview() bool {
	return p.Status == report.PlanUnreviewed || p.Status == report.PlanEdited
}

// tidy takes out what an editor may change in a text by only saving it.
func tidy(text string) string {
	text = string(files.TrimBOM([]byte(text)))
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

// check refuses a plan that is missing, or is not the one that was read.
func (p Plan) check(hash string) error {
	switch {
	case p.Hash == "":
		return fmt.Errorf("there is no plan yet; wait until it is written to %s", p.Path)
	case !strings.HasPrefix(p.Hash, hash):
		return fmt.Errorf("the plan has changed: it is now %.12s, not %.12s; "+
			"read it again with `git shepherd plan show`",
			p.Hash, hash)
	}
	return nil
}
