package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// hashVar names the plan that the reviewer was given. If the reviewer runs
// `plan approve` or `plan reject` itself, it means that plan.
const hashVar = "GIT_SHEPHERD_PLAN_HASH"

// Review has shepherd.planReviewer judge a plan. Without force, it leaves a plan that has a verdict or has stalled.
func (g *Gate) Review(ctx context.Context, s Session, force bool) error {
	if g.reviewer == "" {
		return errors.New("no reviewer is set; name a command with `git config shepherd.planReviewer COMMAND`, " +
			"or use `git shepherd plan approve`")
	}
	return s.Agent.Lock(ctx, "review", func() error {
		var plan Plan
		err := g.whilePlanning(ctx, s, func(latest Plan) error {
			plan = latest
			return plan.check("")
		})
		if err != nil {
			return err
		}
		if !force && !plan.awaitsReview() {
			return nil
		}
		return g.review(ctx, s, plan)
	})
}

// review does not hold the plan's lock while the reviewer runs, so that a person can still decide.
func (g *Gate) review(ctx context.Context, s Session, plan Plan) error {
	before := s.state()
	approved, findings, err := g.runReviewer(ctx, s, plan)
	if err == nil {
		err = g.reload(ctx, s)
	}
	switch {
	case err != nil:
		return fmt.Errorf("the plan of session %s was not reviewed: %w", s.Lease.ID, err)
	case decidedBetween(before, s.state()):
		return nil
	case approved:
		return g.approve(ctx, s, plan.Hash)
	}
	return g.reject(ctx, s, rejection{hash: plan.Hash, comment: findings, byReviewer: true})
}

// decidedBetween reports that a person, or the reviewer's own command, gave a verdict in the meantime.
func decidedBetween(before, after ledger.PlanGate) bool {
	approved := after.Approved != before.Approved && after.Approved != ""
	rejected := after.Rejected != before.Rejected || !after.Reviewed.Equal(before.Reviewed)
	return approved || rejected || after.Phase != before.Phase
}

// runReviewer gives the command the plan on its input. The command approves by
// exiting with 0. It rejects by printing its findings and exiting with 1.
func (g *Gate) runReviewer(ctx context.Context, s Session, plan Plan) (approved bool, findings string, err error) {
	tooSlow := fmt.Errorf("shepherd.planReviewer did not end within %s; raise shepherd.planTimeout", g.timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, g.timeout, tooSlow)
	defer cancel()

	// Files, unlike pipes, hold no memory, and keep nobody waiting for a process that the command leaves.
	stdout, err := g.createOutput(s, "review.out")
	if err != nil {
		return false, "", err
	}
	defer stdout.Close()
	stderr, err := g.createOutput(s, "review.err")
	if err != nil {
		return false, "", err
	}
	defer stderr.Close()

	cmd := g.reviewerCommand(ctx, s, plan)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	err = provision.RunContained(ctx, cmd)
	findings = startOf(stdout, maxComment-1000)
	switch {
	case ctx.Err() != nil:
		return false, "", context.Cause(ctx)
	case err == nil:
		return true, findings, nil
	case cmd.ProcessState.ExitCode() == 1 && findings != "":
		return false, findings, nil
	}
	return false, "", fmt.Errorf(
		"shepherd.planReviewer ended with %w (%s); it must exit with 0, or print its findings and exit with 1",
		err, cmp.Or(startOf(stderr, 200), "no message"))
}

func (g *Gate) reviewerCommand(ctx context.Context, s Session, plan Plan) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "sh", "-c", g.reviewer)
	cmd.Dir = s.Worktree
	cmd.Stdin = strings.NewReader(plan.Text + "\n")
	cmd.Env = append(git.Environ(),
		"PWD="+s.Worktree,
		provision.SessionVar+"="+s.Lease.ID,
		provision.RootVar+"="+g.root,
		"GIT_SHEPHERD_PLAN="+plan.Path,
		hashVar+"="+plan.Hash,
		"GIT_SHEPHERD_PROMPT="+s.Agent.Prompt(),
	)
	return cmd
}

func (g *Gate) createOutput(s Session, name string) (*os.File, error) {
	return os.OpenFile(g.privateFile(s, name), os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600)
}

// startOf returns the text in a file's first bytes, or as much of it as can be read.
func startOf(file *os.File, bytes int64) string {
	text, _ := io.ReadAll(io.NewSectionReader(file, 0, bytes))
	return tidy(strings.ToValidUTF8(string(text), ""))
}
