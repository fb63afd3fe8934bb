// Package gate keeps a session in planning until its plan is approved. It is an
// instruction to the agent, and no sandbox.
package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const (
	event      = "plan-gate"
	maxComment = agent.MaxMessage - 5000
	goAhead    = "Your plan, in %s, is approved. Carry it out, run the checks, commit, push, and open a pull request."
	revise     = "Your plan is not approved. Revise %s, then stop and wait again. The review:\n\n%s"
)

// ErrNotDelivered marks a verdict or a go-ahead that did not reach the agent.
var ErrNotDelivered = errors.New("not delivered")

// Gate reviews the plans of one repository.
type Gate struct {
	fleet    *fleet.Fleet
	reviewer string
	rounds   int
	timeout  time.Duration
}

// New reads the settings.
func New(ctx context.Context, f *fleet.Fleet) (*Gate, error) {
	config, err := f.Repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	g := &Gate{fleet: f, reviewer: strings.TrimSpace(config.Get("shepherd.planReviewer")), rounds: 5}
	if text := config.Get("shepherd.planRounds"); text != "" {
		if g.rounds, err = strconv.Atoi(text); err != nil || g.rounds < 1 || g.rounds > 12 {
			return nil, fmt.Errorf("shepherd.planRounds is %q; set it to a number from 1 to 12", text)
		}
	}
	g.timeout, err = fleet.Duration(config, "shepherd.planTimeout", 10*time.Minute)
	return g, err
}

// planning runs do on the latest lease and plan, while no other command decides on them.
func (g *Gate) planning(ctx context.Context, s *fleet.Seat, do func(Plan) error) error {
	return s.Lock(ctx, "plan", func() error {
		if err := s.Reload(ctx); err != nil {
			return err
		}
		plan, err := g.Show(s)
		if err == nil && plan.Status == Executing {
			err = fmt.Errorf("session %s is past its plan; steer it with `git shepherd reply %[1]s TEXT`", s.ID())
		}
		if err != nil {
			return err
		}
		return do(plan)
	})
}

// change edits the gate of a session that is still planning: its pull request may appear at any time.
func change(ctx context.Context, s *fleet.Seat, detail string, edit func(*ledger.PlanGate)) error {
	_, err := s.Flag(ctx, event, detail, func(flags *ledger.Flags) {
		if flags.Plan.Phase == ledger.Planning {
			edit(&flags.Plan)
		}
	})
	return err
}

// Approve approves the plan as it is now, if its hash starts with the one given.
// An automatic session is then released.
func (g *Gate) Approve(ctx context.Context, s *fleet.Seat, hash string) error {
	if s.IsCaller() {
		return errors.New("a session cannot approve its own plan; wait for its review")
	}
	return g.approve(ctx, s, cmp.Or(hash, os.Getenv(hashVar)))
}

func (g *Gate) approve(ctx context.Context, s *fleet.Seat, hash string) error {
	return g.planning(ctx, s, func(plan Plan) error {
		if err := plan.check(hash); err != nil {
			return err
		}
		err := change(ctx, s, "approved", func(gate *ledger.PlanGate) { gate.Approved, gate.Rejected, gate.Untold = plan.Hash, "", false })
		if err != nil || !s.Session.Flags.Plan.Auto {
			return err
		}
		return release(ctx, s)
	})
}

// Reject takes back any approval, and sends the comment to the agent.
func (g *Gate) Reject(ctx context.Context, s *fleet.Seat, hash, comment string) error {
	return g.reject(ctx, s, cmp.Or(hash, os.Getenv(hashVar)), comment, os.Getenv(hashVar) != "")
}

func (g *Gate) reject(ctx context.Context, s *fleet.Seat, hash, comment string, byReviewer bool) error {
	switch comment = tidy(comment); {
	case comment == "":
		return errors.New("the comment is empty; say what is to change with --comment TEXT")
	case len(comment) > maxComment:
		return fmt.Errorf("the comment has %d bytes, and the limit is %d; put it in a file, and name that", len(comment), maxComment)
	}
	return g.planning(ctx, s, func(plan Plan) error {
		if err := plan.check(hash); err != nil {
			return err
		}
		if err := files.Write(g.commentFile(s), []byte(comment), 0o600); err != nil {
			return err
		}
		detail, stalls := "rejected", byReviewer && s.Session.Flags.Plan.Rounds >= g.rounds
		if stalls {
			detail = "stalled"
		}
		err := change(ctx, s, detail, func(gate *ledger.PlanGate) {
			if gate.Approved, gate.Rejected, gate.Untold = "", plan.Hash, !stalls && hasAgent(s); byReviewer {
				gate.Rounds, gate.Reviewed = gate.Rounds+1, g.fleet.Ledger.Now().UTC()
			} else {
				gate.Rounds = 0 // a person has stepped in, so the reviewer starts afresh
			}
		})
		if err != nil || !s.Session.Flags.Plan.Untold {
			return err
		}
		return g.tellComment(ctx, s)
	})
}

// commentFile is private, like the plan: a lease may be pushed.
func (g *Gate) commentFile(s *fleet.Seat) string {
	return filepath.Join(g.fleet.Ledger.LocalDir(s.ID()), "plan-comment")
}

func (g *Gate) tellComment(ctx context.Context, s *fleet.Seat) error {
	comment, err := os.ReadFile(g.commentFile(s))
	if err == nil {
		err = tell(ctx, s, fmt.Sprintf(revise, s.PlanFile(), comment))
	}
	if err != nil {
		return err
	}
	told, err := g.fleet.Ledger.Update(context.WithoutCancel(ctx), s.ID(), "tell", func(lease *ledger.Lease) bool {
		lease.Flags.Plan.Untold = false
		return true
	})
	if err == nil {
		*s.Session = told
	}
	return err
}

// Go releases a planning session whose plan, as it is now, is approved.
func (g *Gate) Go(ctx context.Context, s *fleet.Seat) error {
	return g.planning(ctx, s, func(plan Plan) error {
		if err := plan.check(""); err != nil {
			return err
		}
		switch plan.Status {
		case Approved:
			return release(ctx, s)
		case Edited:
			return fmt.Errorf("the plan of session %s was edited after its approval; read it again with `git shepherd plan show %[1]s`", s.ID())
		}
		return fmt.Errorf("the plan of session %s is not approved; read it with `git shepherd plan show %[1]s`", s.ID())
	})
}

// release tells the agent first, so that a session whose message is lost can be released again.
func release(ctx context.Context, s *fleet.Seat) error {
	if s.Session.Flags.Plan.Phase != ledger.Planning {
		return nil
	}
	if err := tell(ctx, s, fmt.Sprintf(goAhead, s.PlanFile())); err != nil {
		return err
	}
	return change(context.WithoutCancel(ctx), s, "executing", func(gate *ledger.PlanGate) { gate.Phase = ledger.Executing })
}

func hasAgent(s *fleet.Seat) bool { return s.Agent != nil || s.Err != nil }

func tell(ctx context.Context, s *fleet.Seat, text string) error {
	if !hasAgent(s) {
		return nil
	}
	if err := s.Reply(ctx, text); err != nil {
		return fmt.Errorf("%w: %w", ErrNotDelivered, err)
	}
	return nil
}
