package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// hashVar names the plan that the reviewer was given. If it calls plan approve or plan reject itself, that is the plan it means.
const hashVar = "GIT_SHEPHERD_PLAN_HASH"

// Review has shepherd.planReviewer judge a plan. Without force it leaves one that has a verdict, or has stalled.
func (g *Gate) Review(ctx context.Context, s *fleet.Seat, force bool) error {
	if g.reviewer == "" {
		return errors.New("no reviewer is set; name a command with `git config shepherd.planReviewer COMMAND`, or use `git shepherd plan approve`")
	}
	return s.Lock(ctx, "review", func() error {
		var plan Plan
		if err := g.planning(ctx, s, func(now Plan) error { plan = now; return now.check("") }); err != nil {
			return err
		}
		if !force && plan.Status != Unreviewed && plan.Status != Edited {
			return nil
		}
		before := s.Session.Flags.Plan
		approved, findings, err := g.runReviewer(ctx, s, plan)
		if err == nil {
			err = s.Reload(ctx)
		}
		now := s.Session.Flags.Plan
		switch {
		case err != nil:
			return fmt.Errorf("the plan of session %s was not reviewed: %w", s.ID(), err)
		case now.Phase != before.Phase || now.Approved != before.Approved && now.Approved != "" || now.Rejected != before.Rejected || !now.Reviewed.Equal(before.Reviewed):
			return nil // a person, or the command itself, has decided in the meantime
		case approved:
			return g.approve(ctx, s, plan.Hash)
		}
		return g.reject(ctx, s, plan.Hash, findings, true)
	})
}

// runReviewer gives the command the plan on its input. It approves by exiting with 0, and rejects with 1 and its findings.
func (g *Gate) runReviewer(ctx context.Context, s *fleet.Seat, plan Plan) (approved bool, findings string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, g.timeout, fmt.Errorf("shepherd.planReviewer did not end within %s; raise shepherd.planTimeout", g.timeout))
	defer cancel()
	// Files, unlike pipes, hold no memory, and keep nobody waiting for a process that the command leaves.
	var outputs [2]*os.File
	for i, name := range []string{"review.out", "review.err"} {
		if outputs[i], err = os.OpenFile(filepath.Join(g.fleet.Ledger.LocalDir(s.ID()), name), os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600); err != nil {
			return false, "", err
		}
		defer outputs[i].Close()
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", g.reviewer)
	cmd.Env = append(git.Environ(), "PWD="+s.Worktree, provision.SessionVar+"="+s.ID(), provision.RootVar+"="+s.Repository(),
		"GIT_SHEPHERD_PLAN="+plan.Path, hashVar+"="+plan.Hash, "GIT_SHEPHERD_PROMPT="+s.Prompt())
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.Worktree, strings.NewReader(plan.Text+"\n"), outputs[0], outputs[1]
	err = provision.RunContained(ctx, cmd)
	said, _ := io.ReadAll(io.NewSectionReader(outputs[0], 0, maxComment-1000))
	switch findings = tidy(strings.ToValidUTF8(string(said), "")); {
	case ctx.Err() != nil:
		return false, "", context.Cause(ctx)
	case err == nil || cmd.ProcessState.ExitCode() == 1 && findings != "":
		return err == nil, findings, nil
	}
	complaint, _ := io.ReadAll(io.NewSectionReader(outputs[1], 0, 200))
	return false, "", fmt.Errorf("shepherd.planReviewer ended with %w (%s); it must exit with 0, or print its findings and exit with 1",
		err, cmp.Or(tidy(string(complaint)), "no message"))
}

// Tend does for a planning session what waits for nobody: it records that an edit has
// withdrawn an approval, and delivers what is still owed. It reports whether a review is due.
func (g *Gate) Tend(ctx context.Context, s *fleet.Seat) (reviewDue bool, err error) {
	if s.Session.Flags.Plan.Phase != ledger.Planning || s.Worktree == "" {
		return false, nil
	}
	plan, err := g.Show(s)
	if err == nil && g.chore(ctx, s, plan) != nil {
		err = g.planning(ctx, s, func(plan Plan) error {
			if chore := g.chore(ctx, s, plan); chore != nil {
				return chore()
			}
			return nil
		})
	}
	return err == nil && g.reviewer != "" && (plan.Status == Unreviewed || plan.Status == Edited), err
}

func (g *Gate) chore(ctx context.Context, s *fleet.Seat, plan Plan) func() error {
	switch gate := s.Session.Flags.Plan; {
	case gate.Approved != "" && gate.Approved != plan.Hash:
		return func() error {
			return change(ctx, s, "approval withdrawn", func(gate *ledger.PlanGate) { gate.Approved = "" })
		}
	case s.Session.Flags.Stopped: // nobody is there to be told
	case plan.Status == Approved && gate.Auto:
		return func() error { return release(ctx, s) }
	case gate.Untold && gate.Rejected == plan.Hash:
		return func() error { return g.tellComment(ctx, s) }
	}
	return nil
}
