package pull

import (
	"context"
	"errors"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Checkout is a local branch that has a request's commits.
type Checkout struct {
	Branch  string
	Request ledger.PullRequest

	repo *git.Repo
	made bool
}

// CheckOut finds or makes a branch for a session on a request. It moves no branch that exists.
func CheckOut(ctx context.Context, m *session.Manager, number int) (*Checkout, error) {
	v, err := Look(ctx, m, nil)
	if err != nil {
		return nil, err
	}
	request, err := v.Number(ctx, number)
	if err != nil {
		return nil, err
	}
	if request.State == ledger.PullMerged {
		return nil, display.Errorf("#%d is already merged; leave out %s to start from %s",
			number, display.Option("pr"), v.Base.Name())
	}
	c := &Checkout{Request: request, repo: m.Repo}
	for _, branch := range []string{request.Branch, fmt.Sprint("pr-", number)} {
		c.Branch = branch
		if !git.ValidBranchName(c.Branch) {
			continue
		}
		tip := v.refs.Get(git.Heads + c.Branch).ID
		if tip == "" {
			return c, c.create(ctx, v)
		}
		if has, err := m.Repo.IsAncestor(ctx, request.Head, tip); has || err != nil {
			return c, err
		}
	}
	return nil, fmt.Errorf("the branch %s exists, and lacks commits of #%d; update or rename it", c.Branch, number)
}

// create makes the branch at the request's head.
func (c *Checkout) create(ctx context.Context, v *View) error {
	if c.Request.Branch != "" && v.stale(c.Request.Branch) {
		if err := v.fetch(ctx); err != nil {
			return err
		}
	}
	creation := git.RefUpdate{Name: git.Heads + c.Branch, New: c.Request.Head}
	if err := c.repo.UpdateRefs(ctx, fmt.Sprint("check out #", c.Request.Number), creation); err != nil {
		return err
	}
	c.made = true
	if err := c.recordOrigin(ctx, v); err != nil {
		return errors.Join(err, c.Abandon(ctx))
	}
	return nil
}

// recordOrigin leaves a trace that the branch's commits came from the remote.
func (c *Checkout) recordOrigin(ctx context.Context, v *View) error {
	if c.Request.Branch == "" {
		// No remote-tracking branch will ever show that a fork's commits were pushed.
		return v.manager.Ledger.MarkPushed(ctx, c.Request.Head)
	}
	section := "branch." + c.Branch
	if err := c.repo.SetConfig(ctx, section+".remote", v.Base.Remote); err != nil {
		return err
	}
	return c.repo.SetConfig(ctx, section+".merge", git.Heads+c.Request.Branch)
}

// Abandon removes a branch that CheckOut made, unless it has moved or a worktree has it. A nil Checkout has none.
func (c *Checkout) Abandon(ctx context.Context) error {
	if c == nil || !c.made {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	if dir, err := c.repo.CheckedOutIn(ctx, c.Branch); err != nil || dir != "" {
		return err
	}
	if tip, err := c.repo.Resolve(ctx, git.Heads+c.Branch); err != nil || tip != c.Request.Head {
		return err
	}
	deletion := git.RefUpdate{Name: git.Heads + c.Branch, Old: c.Request.Head}
	if err := c.repo.UpdateRefs(ctx, "abandon start", deletion); err != nil {
		return err
	}
	return c.repo.RemoveBranchSections(ctx, map[string]bool{c.Branch: true})
}
