package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	// maxComment leaves room for reviseMessage in the longest message that an agent can be sent.
	maxComment = 94_000
	// commentFile holds the comment of the last rejection.
	commentFile = "plan-comment"

	goMessage = "Your plan, in %s, is approved. " +
		"Carry it out, run the checks, commit, push, and open a pull request."
	reviseMessage = "Your plan is not approved. Revise %s, then stop and wait again. The review:\n\n%s"
)

// Approve approves the plan as it is now, if its hash starts with the one given.
// The agent of an automatic session is then told to carry it out.
func (g *Gate) Approve(ctx context.Context, s Session, hash string) error {
	if s.Agent.IsCaller() {
		return errors.New("a session cannot approve its own plan; wait for its review")
	}
	return g.approve(ctx, s, cmp.Or(hash, os.Getenv(hashVar)))
}

func (g *Gate) approve(ctx context.Context, s Session, hash string) error {
	return g.whilePlanning(ctx, s, func(plan Plan) error {
		if err := plan.check(hash); err != nil {
			return err
		}
		err := g.change(ctx, s, "approved", func(state *ledger.PlanGate) {
			state.Approved = plan.Hash
			state.Rejected = ""
			state.Untold = false
		})
		if err != nil || !s.state().Auto {
			return err
		}
		return g.startExecuting(ctx, s)
	})
}

// rejection is a verdict against a plan.
type rejection struct {
	// hash is the start of the hash of the plan that was read. It may be empty.
	hash       string
	comment    string
	byReviewer bool
}

// Reject takes back any approval, and sends the comment to the agent.
func (g *Gate) Reject(ctx context.Context, s Session, hash, comment string) error {
	reviewed := os.Getenv(hashVar)
	return g.reject(ctx, s, rejection{hash: cmp.Or(hash, reviewed), comment: comment, byReviewer: reviewed != ""})
}

func (g *Gate) reject(ctx context.Context, s Session, verdict rejection) error {
	comment := tidy(verdict.comment)
	if comment == "" {
		return display.Errorf("the comment is empty; say what is to change with %s TEXT", display.Option("comment"))
	}
	if len(comment) > maxComment {
		return fmt.Errorf("the comment has %d bytes, and the limit is %d; put it in a file, and name that",
			len(comment), maxComment)
	}
	return g.whilePlanning(ctx, s, func(plan Plan) error {
		if err := plan.check(verdict.hash); err != nil {
			return err
		}
		if err := files.Write(g.privateFile(s, commentFile), []byte(comment), 0o600); err != nil {
			return err
		}
		if err := g.recordRejection(ctx, s, plan, verdict.byReviewer); err != nil {
			return err
		}
		if !s.state().Untold {
			return nil
		}
		return g.deliverComment(ctx, s)
	})
}

func (g *Gate) recordRejection(ctx context.Context, s Session, plan Plan, byReviewer bool) error {
	stalls := byReviewer && s.state().Rounds >= g.rounds
	detail := "rejected"
	if stalls {
		detail = "stalled"
	}
	return g.change(ctx, s, detail, func(state *ledger.PlanGate) {
		state.Approved = ""
		state.Rejected = plan.Hash
		state.Untold = !stalls && s.Agent.Started()
		if byReviewer {
			state.Rounds++
			state.Reviewed = g.ledger.Now().UTC()
		} else {
			// A person has stepped in, so the reviewer starts afresh.
			state.Rounds = 0
		}
	})
}

// deliverComment sends the last rejection's comment, and records that the agent has it.
func (g *Gate) deliverComment(ctx context.Context, s Session) error {
	comment, err := os.ReadFile(g.privateFile(s, commentFile))
	if err != nil {
		return err
	}
	if err := tell(ctx, s, fmt.Sprintf(reviseMessage, s.Agent.PlanFile(), comment)); err != nil {
		return err
	}
	latest, err := g.ledger.Update(context.WithoutCancel(ctx), s.Lease.ID, "tell", func(lease *ledger.Lease) bool {
		lease.Flags.Plan.Untold = false
		return true
	})
	if err != nil {
		return err
	}
	*s.Lease = latest
	return nil
}

// Go tells the agent to carry out its plan, if that is approved as it is now.
func (g *Gate) Go(ctx context.Context, s Session) error {
	return g.whilePlanning(ctx, s, func(plan Plan) error {
		if err := plan.check(""); err != nil {
			return err
		}
		show := "`git shepherd plan show " + s.Lease.ID + "`"
		switch plan.Status {
		case report.PlanApproved:
			return g.startExecuting(ctx, s)
		case report.PlanEdited:
			return fmt.Errorf("the plan of session %s was edited after its approval; read it again with %s",
				s.Lease.ID, show)
		default:
			return fmt.Errorf("the plan of session %s is not approved; read it with %s", s.Lease.ID, show)
		}
	})
}

// startExecuting tells the agent first, so that a lost message leaves the session planning, to be told again.
func (g *Gate) startExecuting(ctx context.Context, s Session) error {
	if s.state().Phase != ledger.Planning {
		return nil
	}
	if err := tell(ctx, s, fmt.Sprintf(goMessage, s.Agent.PlanFile())); err != nil {
		return err
	}
	return g.change(context.WithoutCancel(ctx), s, "executing", func(state *ledger.PlanGate) {
		state.Phase = ledger.Executing
	})
}
