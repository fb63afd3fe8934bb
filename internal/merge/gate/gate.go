// Package gate keeps a session in planning until its plan is approved. It is an
// instruction to the agent, and no sandbox.
package gate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/settings"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// eventType marks the ledger's events that are about a plan.
const eventType = "plan-gate"

// ErrNotDelivered marks a verdict or a go-ahead that did not reach the agent.
var ErrNotDelivered = errors.New("not delivered")

// Agent is what the gate needs to know of whoever works in a session.
type Agent interface {
	// Started reports false for a session that was started without an agent. Nobody is told anything there.
	Started() bool
	// IsCaller reports that the agent itself ran this command.
	IsCaller() bool
	// Prompt returns the task that the agent was given.
	Prompt() string
	// PlanFile returns where the agent was told to write its plan.
	PlanFile() string
	// Reply sends the agent a message.
	Reply(ctx context.Context, text string) error
	// Lock runs do while holding the session's lock of that name.
	Lock(ctx context.Context, name string, do func() error) error
}

// Session is a session that has a gate.
type Session struct {
	// Lease is kept up to date as the gate changes it.
	Lease *ledger.Session
	// Worktree is empty if the session's worktree is missing.
	Worktree string
	Agent    Agent
}

// state returns the gate as the lease last had it.
func (s Session) state() ledger.PlanGate { return s.Lease.Flags.Plan }

// Gate reviews the plans of one repository.
type Gate struct {
	ledger *ledger.Ledger
	// root is the main checkout.
	root string
	// reviewer is the command that judges plans, if there is one.
	reviewer string
	// rounds is how often the reviewer may reject a plan before a person must decide.
	rounds  int
	timeout time.Duration
}

// New reads the settings.
func New(ctx context.Context, manager *session.Manager) (*Gate, error) {
	config, err := manager.Repo.Config(ctx)
	if err != nil {
		return nil, err
	}
	rounds, err := settings.PlanRounds.Read(config)
	if err != nil {
		return nil, err
	}
	timeout, err := settings.PlanTimeout.Read(config)
	if err != nil {
		return nil, err
	}
	return &Gate{
		ledger:   manager.Ledger,
		root:     manager.Repo.Root,
		reviewer: tidy(settings.PlanReviewer.Value(config)),
		rounds:   rounds,
		timeout:  timeout,
	}, nil
}

// whilePlanning runs do on the latest lease and plan, while no other command decides on them.
func (g *Gate) whilePlanning(ctx context.Context, s Session, do func(Plan) error) error {
	return s.Agent.Lock(ctx, "plan", func() error {
		if err := g.reload(ctx, s); err != nil {
			return err
		}
		plan, err := g.Show(s)
		if err != nil {
			return err
		}
		if plan.Status == report.PlanExecuting {
			return fmt.Errorf("session %s is past its plan; steer it with `git shepherd reply %[1]s TEXT`", s.Lease.ID)
		}
		return do(plan)
	})
}

func (g *Gate) reload(ctx context.Context, s Session) error {
	latest, err := g.ledger.Session(ctx, s.Lease.ID)
	if err != nil {
		return err
	}
	if latest.Err != nil {
		return latest.Err
	}
	*s.Lease = latest
	return nil
}

// change edits the gate, and records an event. It does nothing once the session has stopped
// planning, which its pull request may bring about at any time.
func (g *Gate) change(ctx context.Context, s Session, detail string, edit func(*ledger.PlanGate)) error {
	latest, _, err := g.ledger.Announce(ctx, s.Lease.ID, eventType, detail, func(lease *ledger.Lease) bool {
		before := lease.Flags.Plan
		if before.Phase == ledger.Planning {
			edit(&lease.Flags.Plan)
		}
		return lease.Flags.Plan != before
	})
	if err != nil {
		return err
	}
	*s.Lease = latest
	return nil
}

// privateFile returns a path among the session's own files, which are never pushed as a lease may be.
func (g *Gate) privateFile(s Session, name string) string {
	return filepath.Join(g.ledger.LocalDir(s.Lease.ID), name)
}

func tell(ctx context.Context, s Session, text string) error {
	if !s.Agent.Started() {
		return nil
	}
	if err := s.Agent.Reply(ctx, text); err != nil {
		return fmt.Errorf("%w: %w", ErrNotDelivered, err)
	}
	return nil
}
